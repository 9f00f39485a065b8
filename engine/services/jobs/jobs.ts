import type { Actor } from "../../approvals/actor.ts";
import { reachesTenant } from "../../approvals/actor.ts";
import { checkMayChangeWork } from "../../approvals/recusal.ts";
import { later } from "../../base/clock.ts";
import { newId } from "../../base/ids.ts";
import { isRefusal, Refusal, refusalKinds } from "../../base/refusal.ts";
import { continueFrom } from "../../commands/continue-job.ts";
import { start } from "../../commands/start.ts";
import { nextOccurrence } from "../../expressions/schedule.ts";
import { withMoney } from "../../forms/decimals.ts";
import { reportsOf } from "../../logic/component-runs.ts";
import { defaultLeaseMs, newJob, occurrenceOf, timerBody } from "../../runtime/new-job.ts";
import { checkMayMoveTimer } from "../../runtime/overruling.ts";
import { fromNamed } from "../../runtime/parameters.ts";
import type { Job } from "../../runtime/records.ts";
import type { Run } from "../../runtime/run.ts";
import { checkActive } from "../../runtime/run.ts";
import { shareProcessLock } from "../../store/definitions.ts";
import * as store from "../../store/jobs.ts";
import { isOutage } from "../../store/outage.ts";
import { type Connection, isUnmet } from "../../store/table.ts";
import { componentRuns, jobs } from "../../store/tables.ts";
import { UnfinishedAttempts } from "../../store/unfinished.ts";
import type { Definitions } from "../definitions.ts";
import type { Dependencies } from "../dependencies.ts";
import type { Reader } from "../reader.ts";
import type { Call, Runner } from "../runner.ts";
import { performCalls } from "./call-job.ts";
import { failed, givenUp, retryCycleOf } from "./failure.ts";
import { CallFollower } from "./follow-calls.ts";
import { mostUnfinished } from "./isolation.ts";
import { keepLeases, Superseded } from "./leases.ts";
import { fireSchedule } from "./schedules.ts";
import { jobsChannel } from "./wakeups.ts";

/** Told of a request that a job has started, and that has left calls to jobs of its own. */
type OnHeld = (requestId: string) => void;

/** The least time after which a transaction that sends nothing is ended. */
const slowMs = 4000;

const noSuchJob = () => new Refusal("not-found", "There is no such job.");

const isSuperseded = (error: unknown) => error instanceof Superseded || isUnmet(error, "lease");

/** The jobs that a time limit stopped are among these, and get their new chance with it. */
function waitsUnder({ tokens }: Run, tokenId: string | null): string[] {
  const under = [tokens.root, ...tokens.all()].filter((token) => tokens.lineOf(token).some(({ id }) => id === tokenId));
  return under.flatMap(({ waits = [] }) => waits.map(({ id }) => id));
}

/** Does jobs, and keeps count of their failures. `Worker` decides when. */
export class Jobs {
  readonly follower: CallFollower;
  readonly unfinished: UnfinishedAttempts;
  /** Jobs that held a lock for so long that it may be taken from them. That looks like an outage, and is their own doing. */
  readonly #slow = new WeakSet<store.StoredJob>();
  readonly #dependencies: Dependencies;
  readonly #runner: Runner;
  readonly #reader: Reader;
  readonly #definitions: Definitions;

  constructor(dependencies: Dependencies, runner: Runner, reader: Reader, definitions: Definitions) {
    this.follower = new CallFollower(dependencies, this);
    this.unfinished = new UnfinishedAttempts(dependencies.sql, "job");
    this.#dependencies = dependencies;
    this.#runner = runner;
    this.#reader = reader;
    this.#definitions = definitions;
  }

  async claim(most: number, leaseMs: number, wanted?: store.Wanted): Promise<store.StoredJob[]> {
    await this.unfinished.writeExcuses();
    const now = this.#dependencies.clock.now();
    return store.claim(this.#dependencies.sql, most, now, { id: newId(), until: later(now, leaseMs) }, wanted);
  }

  /** A failure is recorded on the job, so this throws only if the database does. */
  async attempt(job: store.StoredJob, onHeld?: OnHeld): Promise<void> {
    try {
      await this.#dependencies.isolation.run(job.unfinished, async () => {
        await this.unfinished.begin([job]);
        if (job.unfinished >= mostUnfinished) await this.#giveUp(job);
        else await this.#perform(job, undefined, onHeld).catch((error) => this.#afterError(job, error));
      });
    } catch (error) {
      if (!this.#slow.has(job)) this.unfinished.excuse([job]);
      throw error;
    }
  }

  /** Attempts a job outside a worker, and so renews its lease itself. */
  attemptAlone(job: store.StoredJob, onHeld?: OnHeld): Promise<void> {
    const callOff = keepLeases(this.#dependencies, defaultLeaseMs, () => [job]);
    return this.attempt(job, onHeld).finally(callOff);
  }

  /** Does the jobs that a command has just made and leased for itself. It has committed, so nothing here can fail it. */
  async attemptLeased(ids: string[]): Promise<void> {
    const { sql, onError } = this.#dependencies;
    const following: Promise<void>[] = [];
    try {
      for (const id of ids) {
        const job = await store.find(sql, id);
        if (job) await this.attemptAlone(job, (requestId) => following.push(this.follower.follow(requestId)));
      }
    } catch (error) {
      onError(error, "A signal could not be delivered; a worker does it when its lease ends");
    }
    await Promise.all(following);
  }

  /** Does a job now, due or not. A failure counts as an attempt, and is thrown too. */
  async execute({ jobId, actor }: { jobId: string; actor?: Actor }): Promise<void> {
    const job = await this.#find(jobId, actor);
    try {
      await this.#perform(job, actor);
    } catch (error) {
      // The caller's lack of a right is not the job's failure.
      if (isRefusal(error) && refusalKinds[error.code] === "forbidden") throw error;
      await this.#afterError(job, error);
      throw isSuperseded(error) ? noSuchJob() : error;
    }
  }

  /** Retries above 0 end an incident, and the job runs again. */
  async change(call: Call<void> & store.JobChange & { jobId: string; comment?: string }): Promise<void> {
    const { jobId, actor, alongside, comment, ...change } = call;
    const { sql, clock, wakeups } = this.#dependencies;
    const job = await this.#find(jobId, actor);
    const { retries, dueAt } = change;
    const write = (connection: Connection) => [
      store.writeChange(connection, jobId, change, clock.now()),
      ...(alongside?.(connection) ?? []),
    ];
    if (job.rootId === null) await sql.batch(write(sql));
    else {
      const inner = { actor, alongside: write, allowsRecused: true };
      await this.#runner.change({ requestId: job.rootId }, inner, async (run, connection) => {
        const current = await store.find(connection, jobId);
        if (!current) throw noSuchJob();
        checkMayChangeWork(run, actor, current, change);
        if (dueAt && job.kind === "timer") checkMayMoveTimer(run);
        if (retries !== undefined)
          run.record({ type: "retries-set", element: job.elementId ?? "", work: jobId, retries, comment }, job);
      });
    }
    wakeups.announce(jobsChannel);
  }

  /** Gives up a job that has no request, such as a start that keeps failing. A request's job goes only with its token. */
  async discard({ jobId, actor }: { jobId: string; actor?: Actor }): Promise<void> {
    const { sql } = this.#dependencies;
    const job = await this.#find(jobId, actor);
    if (job.rootId !== null) throw noSuchJob();
    await sql.batch(jobs.remove(sql, [jobId]));
  }

  async #find(jobId: string, actor: Actor | undefined): Promise<store.StoredJob> {
    const job = await store.find(this.#dependencies.sql, jobId);
    if (!job || !reachesTenant(actor, job.tenant)) throw noSuchJob();
    // A call by hand needs no lease: it takes the job from whoever holds one.
    return { ...job, leaseId: null };
  }

  async #perform(job: store.StoredJob, actor?: Actor, onHeld?: OnHeld): Promise<void> {
    const { sql, clock, timeZone, wakeups } = this.#dependencies;
    const { id: jobId, tenant, definitionId, elementId } = job;
    if (job.rootId !== null && job.kind === "call") {
      const { rootId } = job;
      return performCalls(this.#dependencies, this.#reader, job, actor, (command) =>
        this.#inRequest(job, rootId, { actor }, command),
      );
    }
    if (job.rootId !== null) {
      const alongside = (connection: Connection, stopped: string[]) =>
        stopped.length ? [store.retryFailed(connection, stopped, clock.now())] : [];
      await this.#inRequest(job, job.rootId, { actor, alongside }, async (run, { dueAt }) => {
        checkActive(run);
        if (actor && job.kind === "timer" && dueAt > run.ports.now) checkMayMoveTimer(run);
        await continueFrom(run, job);
        return job.kind === "timer" && job.data.isLimit && job.failedAt ? waitsUnder(run, job.tokenId) : [];
      });
      return;
    }
    const finish = (connection: Connection) => [
      store.requireLease(connection, job),
      ...jobs.remove(connection, [jobId]),
    ];
    if (job.kind === "schedule") return fireSchedule(this.#dependencies, job);
    if (job.kind === "start-timer") {
      const now = clock.now();
      const next = nextOccurrence(occurrenceOf(job), { now, timeZone });
      const due = next ? [newJob(timerBody(job.kind, next), now, { definitionId, elementId, dueAt: next.dueAt })] : [];
      const guards = (connection: Connection) => [
        shareProcessLock(connection, definitionId),
        ...finish(connection),
        ...jobs.write(connection, { tenant, id: null }, due),
      ];
      await this.#runner.create({ definitionId }, { jobId, guards }, (run) =>
        start(run, { at: elementId ?? undefined }),
      );
      if (next) wakeups.announce(jobsChannel);
      return;
    }
    if (job.kind === "event") {
      const { instance, tokens } = await this.#runner.create(
        { definitionId },
        { jobId, guards: finish },
        async (run) => {
          run.hops = job.data.hops;
          const { businessKey, values } = job.data;
          const typed = withMoney(run.model.start?.form ?? [], fromNamed(values));
          await start(run, { at: elementId ?? undefined, businessKey, typed });
          return run;
        },
      );
      if (tokens.all().some(({ held }) => held)) onHeld?.(instance.id);
      return;
    }
    // These span many transactions, and are safe to repeat.
    if (job.kind === "suspension") await this.#definitions.setSuspended({ definitionId, ...job.data });
    else await this.#definitions.cancelRequests(definitionId);
    await sql.batch(finish(sql));
  }

  /** The lease is checked under the request's lock, to spare a handler's side effects, and again with the commit. */
  async #inRequest<Result>(
    job: store.StoredJob,
    requestId: string,
    call: Call<Result>,
    command: (run: Run, current: store.StoredJob) => Promise<Result>,
  ) {
    let began: number | undefined;
    let ended: number | undefined;
    const guards = (connection: Connection) => {
      ended = performance.now();
      return [store.requireLease(connection, job)];
    };
    try {
      return await this.#runner.change({ requestId }, { ...call, jobId: job.id, guards }, async (run, connection) => {
        const current = await store.find(connection, job.id);
        if (!current || (job.leaseId !== null && current.leaseId !== job.leaseId)) throw new Superseded();
        began = performance.now();
        return command(run, current);
      });
    } finally {
      if (began !== undefined && (ended ?? performance.now()) - began >= slowMs) this.#slow.add(job);
    }
  }

  async #afterError(job: store.StoredJob, error: unknown): Promise<void> {
    const { sql, clock, timeZone, onError } = this.#dependencies;
    if (isSuperseded(error)) {
      // A request that was cancelled in mid-call still shows what was sent or written for it.
      await Promise.all(componentRuns.write(sql, { tenant: job.tenant, id: job.rootId }, reportsOf(error)));
      // A call blocks nothing, so it is not why its lease ran out. A start's plugin can be.
      if (job.kind === "call") this.unfinished.excuse([job]);
      return;
    }
    // That is no fault of the job's, so it costs no attempt. It runs again when its lease ends.
    if (isOutage(error)) throw error;
    if (isRefusal(error) && error.code === "suspended") return store.release(sql, job);
    if (!isRefusal(error)) onError(error, "A job failed");
    await this.#recordFailure(job, (current, run) => {
      if (!run) return failed(current, error, { waits: ["PT10S"] }, { now: clock.now(), timeZone });
      run.componentRuns.push(...reportsOf(error));
      return failed(current, error, retryCycleOf(run, current), run.ports);
    });
  }

  /** One attempt stays short of the limit, so that a retry by hand is made, and is made once. */
  async #giveUp(job: store.StoredJob): Promise<void> {
    const { clock, onError } = this.#dependencies;
    const after = givenUp(job, clock.now());
    onError(new Error(`Job ${job.id}: ${after.error}`), "A job is now an incident");
    // If a node has died even of this, it cannot load the request.
    const place = job.unfinished > mostUnfinished ? { ...job, rootId: null } : job;
    await this.#recordFailure(place, () => after, mostUnfinished - 1);
  }

  async #recordFailure(job: store.StoredJob, failing: (current: Job, run?: Run) => Job, unfinished = 0): Promise<void> {
    const { sql, wakeups } = this.#dependencies;
    const alongside = (connection: Connection, after: Job) => [store.writeFailure(connection, after, unfinished)];
    try {
      if (job.rootId === null) await sql.batch([store.requireLease(sql, job), ...alongside(sql, failing(job))]);
      else
        await this.#inRequest(job, job.rootId, { alongside }, async (run, current) => {
          const after = failing(current, run);
          if (current.retries && !after.retries)
            run.record({ type: "incident-opened", element: job.elementId ?? "", work: job.id }, job);
          return after;
        });
    } catch (error) {
      if (!isSuperseded(error)) throw error;
    }
    wakeups.announce(jobsChannel);
  }
}
