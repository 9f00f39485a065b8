import { setTimeout } from "node:timers/promises";
import { later } from "../../base/clock.ts";
import { defaultLeaseMs } from "../../runtime/new-job.ts";
import { hasDueCall } from "../../store/jobs.ts";
import type { Dependencies } from "../dependencies.ts";
import type { Jobs } from "./jobs.ts";
import { jobsChannel } from "./wakeups.ts";

/** Long enough for a system that is well, so that the caller sees what followed. Nobody waits for one that is not. */
const patienceMs = 2000;
const lookAgainMs = 20;

/** Does a request's calls after the command that led to them has committed, so nothing here can fail that command. */
export class CallFollower {
  readonly #dependencies: Dependencies;
  readonly #jobs: Jobs;
  readonly #following = new Set<Promise<void>>();

  constructor(dependencies: Dependencies, jobs: Jobs) {
    this.#dependencies = dependencies;
    this.#jobs = jobs;
  }

  /** When its patience ends, the call in hand goes on and the rest are left to the workers. */
  async follow(requestId: string): Promise<void> {
    const { clock, onError } = this.#dependencies;
    const patience = new AbortController();
    const callOff = clock.alarm(later(clock.now(), patienceMs), () => patience.abort());
    const following = this.#attemptAll(requestId, patience.signal)
      .catch((error) => onError(error, "A call could not be made; a worker does it when its lease ends"))
      .finally(() => this.#following.delete(following));
    this.#following.add(following);
    await Promise.race([following, new Promise((resolve) => patience.signal.addEventListener("abort", resolve))]);
    callOff();
  }

  async idle(): Promise<void> {
    await Promise.all(this.#following);
  }

  async #attemptAll(requestId: string, patience: AbortSignal): Promise<void> {
    const { sql, clock, wakeups } = this.#dependencies;
    while (!patience.aborted) {
      const [job] = await this.#jobs.claim(1, defaultLeaseMs, { requestId, calls: "only" });
      if (job) await this.#jobs.attemptAlone(job);
      // A worker was quicker.
      else if (await hasDueCall(sql, requestId, clock.now())) await setTimeout(lookAgainMs);
      else return;
    }
    // The next call was not in turn when the workers last looked.
    wakeups.announce(jobsChannel);
  }
}
