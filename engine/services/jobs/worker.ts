import { later } from "../../base/clock.ts";
import { defaultLeaseMs } from "../../runtime/new-job.ts";
import { nextChance, type StoredJob, type Wanted } from "../../store/jobs.ts";
import type { Dependencies } from "../dependencies.ts";
import type { Jobs } from "./jobs.ts";
import { keepLeases } from "./leases.ts";
import { keepRecovering } from "./recovery.ts";
import { jobsChannel, type Watch } from "./wakeups.ts";

export interface WorkerOptions {
  /** Jobs at once. Each holds a database connection. */
  concurrency?: number;
  /** How long a dead worker's jobs wait for another. A live one renews it. */
  leaseMs?: number;
}

const afterErrorMs = 1000;
/** Calls to other systems hold no connection of ours while they wait, so they have places of their own. */
const callsAtOnce = 32;

const isCall = ({ kind }: StoredJob) => kind === "call";

/** Does due jobs until it is stopped. Any number of workers may share a database. */
export class Worker {
  readonly #dependencies: Dependencies;
  readonly #jobs: Jobs;
  readonly #concurrency: number;
  readonly #leaseMs: number;
  readonly #running = new Map<StoredJob, Promise<void>>();
  readonly #watch: Watch;
  readonly #claiming: Promise<void>;
  readonly #callOffRenewal: () => void;
  readonly #stopRecovering: () => Promise<void>;
  #isStopping = false;

  constructor(
    dependencies: Dependencies,
    jobs: Jobs,
    { concurrency = 4, leaseMs = defaultLeaseMs }: WorkerOptions = {},
  ) {
    this.#dependencies = dependencies;
    this.#jobs = jobs;
    this.#concurrency = concurrency;
    this.#leaseMs = leaseMs;
    this.#watch = dependencies.wakeups.watch(jobsChannel);
    this.#stopRecovering = keepRecovering(dependencies);
    this.#claiming = this.#claimUntilStopped();
    this.#callOffRenewal = keepLeases(dependencies, leaseMs, () => [...this.#running.keys()]);
  }

  /** Takes no more jobs, and waits for those it has. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    this.#watch.wake();
    await this.#claiming;
    // The process may be ended before they are done, which is not their doing.
    this.#jobs.unfinished.excuse([...this.#running.keys()]);
    await this.#jobs.unfinished.writeExcuses().catch((error) => {
      this.#dependencies.onError(error, "The jobs in hand may count this stop as an attempt");
    });
    await Promise.all([...this.#running.values(), this.#jobs.follower.idle(), this.#stopRecovering()]);
    this.#watch.end();
    this.#callOffRenewal();
  }

  async #claimUntilStopped(): Promise<void> {
    const { clock, onError } = this.#dependencies;
    while (!this.#isStopping) {
      const next = await this.#claim().catch((error) => {
        onError(error, "Jobs could not be claimed; it will be tried again");
        return later(clock.now(), afterErrorMs);
      });
      await this.#watch.sleepUntil(next);
    }
  }

  /** Returns when to look again, if nothing wakes it before. A job that ends does. */
  async #claim(): Promise<Date | null> {
    const { sql, clock, onError } = this.#dependencies;
    await clock.check?.();
    const now = clock.now();
    const calling = [...this.#running.keys()].filter(isCall).length;
    const free = this.#concurrency - (this.#running.size - calling);
    const wanted: Wanted = { calls: calling < callsAtOnce ? undefined : "none" };
    const room = wanted.calls ? free : Math.min(free, callsAtOnce - calling);
    const claimed = room ? await this.#jobs.claim(room, this.#leaseMs, wanted) : [];
    for (const job of claimed) {
      const attempt = this.#jobs
        .attempt(job)
        .catch((error) => onError(error, "A job's failure could not be recorded; it runs again when its lease ends"))
        .finally(() => {
          this.#running.delete(job);
          this.#watch.wake();
        });
      this.#running.set(job, attempt);
    }
    if (claimed.length < room) return nextChance(sql, now, wanted);
    // There may be room still.
    if (claimed.length < free || claimed.some(isCall)) this.#watch.wake();
    return null;
  }
}

/** A model that loops through an `async` element always has another job. */
const mostAtOnce = 100_000;

/** Does jobs one after another until none is due, and returns how many attempts that took. */
export async function runDueJobs(dependencies: Dependencies, jobs: Jobs): Promise<number> {
  await keepRecovering(dependencies)();
  let attempts = 0;
  for (; attempts < mostAtOnce; attempts++) {
    const [job] = await jobs.claim(1, defaultLeaseMs);
    if (!job) break;
    await jobs.attemptAlone(job);
  }
  return attempts;
}
