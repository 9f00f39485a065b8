import type { Actor } from "../approvals/actor.ts";
import { reachesTenant } from "../approvals/actor.ts";
import { checkMaySteer } from "../approvals/recusal.ts";
import { notFound } from "../base/not-found.ts";
import { Calls } from "../logic/calls.ts";
import { withCalls } from "../logic/transactions.ts";
import type { Run } from "../runtime/run.ts";
import { settle } from "../runtime/settle.ts";
import { commit } from "../store/commit.ts";
import type { DefinitionRef } from "../store/definitions.ts";
import * as store from "../store/requests.ts";
import { type Connection, isUnmet, query, type Statement } from "../store/table.ts";
import { withConnection } from "../store/transaction.ts";
import type { Dependencies } from "./dependencies.ts";
import { channelsFor } from "./jobs/wakeups.ts";
import type { Caller } from "./runs.ts";
import { newRun, processSuspended, runOver } from "./runs.ts";

/** More statements to commit with a command, made from its result. If one fails, so does the command. */
export type Alongside<Result> = (connection: Connection, result: Result) => Statement[];

export interface Call<Result> {
  actor?: Actor;
  alongside?: Alongside<Result>;
  /** Give a start that is tried again the same one, and its components send the same keys as before. */
  idempotencyKey?: string;
  /** @internal Awaited by a start ahead of its first component. It may throw to stop it. */
  beforeCalls?(): Promise<void>;
}

export interface InnerCall<Result> extends Call<Result> {
  /** Statements that go ahead of the command's own. */
  guards?: (connection: Connection) => Statement[];
  jobId?: string;
  isCamundaCall?: boolean;
  /** Whether an admin may make it on a request from which they are recused. */
  allowsRecused?: boolean;
}

type Command<Result> = (run: Run, connection: Connection) => Promise<Result>;

/** Makes a command one transaction: lock and load, run in memory, write once. */
export class Runner {
  /** Does the jobs that deliver a command's signals. `assemble` sets both of these, because jobs run commands in turn. */
  deliver?: (jobIds: string[]) => Promise<void>;
  /** Makes the outside calls that a command has left to jobs. */
  follow?: (requestId: string) => Promise<void>;
  readonly #dependencies: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** Holds no lock and no connection until it writes, so it can call other systems on its way. */
  async create<Result>(ref: DefinitionRef, call: InnerCall<Result>, command: (run: Run) => Promise<Result>) {
    const run = await newRun(this.#dependencies, ref, call);
    const calls = new Calls(this.#dependencies, call.jobId ?? call.idempotencyKey ?? run.instance.id, {
      start: { isRetried: call.jobId !== undefined, before: call.beforeCalls },
    });
    const result = await withCalls(run, calls, () => command(run));
    const committed = await this.#commit(this.#dependencies.sql, run, call, result, { isNew: true }).catch((error) => {
      throw isUnmet(error, "startable") ? processSuspended(run.model.id) : error;
    });
    await this.#announce(committed, { isResumed: false });
    return result;
  }

  /** Commands on one request queue at its lock, so simultaneous votes neither conflict nor miss each other. */
  async change<Result>(target: store.Target, call: InnerCall<Result>, command: Command<Result>) {
    const { result, committed, isResumed } = await withConnection(this.#dependencies.sql, async (connection) => {
      const run = await this.#lockAndLoad(connection, target, call);
      const wasSuspended = run.instance.suspended;
      const result = await command(run, connection);
      // Any listener can set a variable that a conditional event or a join waits for.
      await settle(run);
      const committed = await this.#commit(connection, run, call, result, { isNew: false });
      return { result, committed, isResumed: wasSuspended && !run.instance.suspended };
    });
    await this.#announce(committed, { isResumed });
    const { jobs, instance } = committed.changes;
    // Nobody waits for a worker's answer.
    const isAwaited = !call.jobId || call.actor;
    if (isAwaited && jobs.some(({ kind }) => kind === "call")) await this.follow?.(instance.id);
    return result;
  }

  /** Runs a command to show what it would do. Nothing is written, no listener is told, and no token moves on. */
  preview<Result>(target: store.Target, call: InnerCall<never>, command: Command<Result>): Promise<Result> {
    return withConnection(this.#dependencies.sql, async (connection) => {
      const run = await this.#lockAndLoad(connection, target, call);
      run.skipsListeners = true;
      const result = await command(run, connection);
      await query(connection, "rollback");
      return result;
    });
  }

  async #lockAndLoad(connection: Connection, target: store.Target, call: Caller & { allowsRecused?: boolean }) {
    const loaded = await store.lockAndLoad(connection, target);
    if (!loaded || !reachesTenant(call.actor, loaded.instance.tenant)) throw notFound(target);
    const run = await runOver(this.#dependencies, loaded, { ...call, connection });
    if (!call.allowsRecused) checkMaySteer(run, call.actor);
    return run;
  }

  #commit<Result>(
    connection: Connection,
    run: Run,
    call: InnerCall<Result>,
    result: Result,
    { isNew }: { isNew: boolean },
  ) {
    const { outbox, signingKey, clock } = this.#dependencies;
    const before = call.guards?.(connection) ?? [];
    const after = call.alongside?.(connection, result) ?? [];
    return commit(connection, run, { isNew, now: clock.now(), before, after, outbox, signingKey });
  }

  async #announce(
    { changes, signalJobIds }: Awaited<ReturnType<typeof commit>>,
    { isResumed }: { isResumed: boolean },
  ) {
    const { onCommit, onEvents, wakeups } = this.#dependencies;
    onCommit?.(changes.instance.id);
    onEvents?.(changes.events);
    for (const channel of channelsFor(changes, isResumed)) wakeups.announce(channel);
    if (signalJobIds.length) await this.deliver?.(signalJobIds);
  }
}
