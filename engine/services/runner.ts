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
import { GroupCommit } from "../store/group-commit.ts";
import { loadedFrom, type Memory, rowsFrom } from "../store/remembered.ts";
import type * as store from "../store/requests.ts";
import { type Connection, isUnmet, query, type Statement } from "../store/table.ts";
import { type Guard, isOutdated } from "../store/write.ts";
import type { Dependencies } from "./dependencies.ts";
import { channelsFor } from "./jobs/wakeups.ts";
import { Locks } from "./locks.ts";
import type { RunCall } from "./runs.ts";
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
  /** @internal A start is stored ahead of its first component, as a vote is. One that fails then holds the request up. */
  isStoredFirst?: boolean;
}

export interface InnerCall<Result> extends Call<Result> {
  /** Statements that go ahead of the command's own. */
  guards?: (connection: Connection) => Statement[];
  jobId?: string;
  isCamundaCall?: boolean;
  /** Whether an admin may make it on a request from which they are recused. */
  allowsRecused?: boolean;
  /** Set if the command changes nothing but its run and uses no connection, so that it may be run twice. */
  isRepeatable?: boolean;
  /** Set if it decides its task, which needs no other instance of a wide loop. */
  isDecision?: boolean;
}

type Command<Result> = (run: Run, connection: Connection) => Promise<Result>;

type Committed = Awaited<ReturnType<typeof commit>>;

async function play<Result>(run: Run, connection: Connection, command: Command<Result>) {
  const wasSuspended = run.instance.suspended;
  const result = await command(run, connection);
  // Any listener can set a variable that a conditional event or a join waits for.
  await settle(run);
  return { run, result, isResumed: wasSuspended && !run.instance.suspended };
}

/** Makes a command one transaction: lock and load, run in memory, write once. */
export class Runner {
  /** Does the jobs that deliver a command's signals. `assemble` sets both of these, because jobs run commands in turn. */
  deliver?: (jobIds: string[]) => Promise<void>;
  /** Makes the outside calls that a command has left to jobs. */
  follow?: (requestId: string) => Promise<void>;
  readonly #dependencies: Dependencies;
  readonly #locks: Locks;
  readonly #groupCommit: GroupCommit;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
    this.#locks = new Locks(dependencies);
    this.#groupCommit = new GroupCommit(dependencies.sql, dependencies.outbox);
  }

  /** Holds no lock and no connection until it writes, so it can call other systems on its way. */
  async create<Result>(ref: DefinitionRef, call: InnerCall<Result>, command: (run: Run) => Promise<Result>) {
    const run = await newRun(this.#dependencies, ref, call);
    const calls = new Calls(this.#dependencies, call.jobId ?? call.idempotencyKey ?? run.instance.id, {
      start: { isRetried: call.jobId !== undefined, before: call.beforeCalls },
    });
    const result = await (call.isStoredFirst ? command(run) : withCalls(run, calls, () => command(run)));
    const committed = await this.#commit(this.#dependencies.sql, run, call, result, { guard: "new" }).catch((error) => {
      throw isUnmet(error, "startable") ? processSuspended(run.model.id) : error;
    });
    await this.#announce(committed, { isResumed: false });
    if (call.isStoredFirst && committed.changes.jobs.some(({ kind }) => kind === "call"))
      await this.follow?.(run.instance.id);
    return result;
  }

  /** Commands on one request take turns, so simultaneous votes neither conflict nor miss each other. */
  async change<Result>(target: store.Target, call: InnerCall<Result>, command: Command<Result>) {
    const { result, committed, isResumed } = await this.#locks.holding(
      target,
      async (connection, loaded) => {
        const played = await play(await this.#runOver(target, loaded, { ...call, connection }), connection, command);
        const guard = { guard: "lock", from: loaded.version } as const;
        return { ...played, committed: await this.#commit(connection, played.run, call, played.result, guard) };
      },
      (memory) => this.#changeRemembered(memory, target, call, command),
    );
    await this.#announce(committed, { isResumed });
    const { jobs, instance } = committed.changes;
    // Nobody waits for a worker's answer.
    const isAwaited = !call.jobId || call.actor;
    if (isAwaited && jobs.some(({ kind }) => kind === "call")) await this.follow?.(instance.id);
    return result;
  }

  /** Runs a command to show what it would do. Nothing is written, no listener is told, and no token moves on. */
  preview<Result>(
    target: store.Target,
    call: InnerCall<never> & Pick<RunCall, "language">,
    command: Command<Result>,
  ): Promise<Result> {
    return this.#locks.holding(target, async (connection, loaded) => {
      const run = await this.#runOver(target, loaded, { ...call, connection });
      run.skipsListeners = true;
      const result = await command(run, connection);
      await query(connection, "rollback");
      return result;
    });
  }

  /**
   * Reads nothing, and commits in one round trip if the request is still as it is remembered. Answers with nothing if
   * the command must be run under the lock: only there does a refusal count, and only there is a plugin called.
   */
  async #changeRemembered<Result>(
    memory: Memory,
    target: store.Target,
    call: InnerCall<Result>,
    command: Command<Result>,
  ) {
    const { sql, remembered } = this.#dependencies;
    // What these callers may do depends on the process's settings, which are not remembered.
    if (!call.isRepeatable || call.actor?.mayOverride || call.actor?.operates) return undefined;
    let needsLock = false;
    const registry = this.#dependencies.registry.withheld(() => {
      needsLock = true;
      throw new Error("A plugin is called only under the lock.");
    });
    const played = await this.#runOver(target, loadedFrom(memory, target), {
      ...call,
      registry,
      rows: rowsFrom(memory),
    })
      .then((run) => play(run, sql, command))
      .catch(() => undefined);
    // A command may have changed what its rows share with the memory, so only a commit brings the memory back.
    let committed: Committed | undefined;
    try {
      if (!played || needsLock) return undefined;
      const { version } = memory;
      committed = await this.#commit(sql, played.run, call, played.result, { guard: { version }, from: version });
      return { ...played, committed };
    } catch (error) {
      if (isOutdated(error)) return undefined;
      throw error;
    } finally {
      if (!committed) remembered.forget(memory.instance.id);
    }
  }

  async #runOver(
    target: store.Target,
    loaded: store.Loaded,
    call: RunCall & Pick<InnerCall<never>, "allowsRecused" | "isDecision">,
  ) {
    if (!reachesTenant(call.actor, loaded.instance.tenant)) throw notFound(target);
    const onlyToken = call.isDecision ? loaded.tasks[0]?.tokenId : undefined;
    const run = await runOver(this.#dependencies, loaded, { ...call, onlyToken });
    if (!call.allowsRecused) checkMaySteer(run, call.actor);
    return run;
  }

  /** `from` is the version that the run began with. */
  async #commit<Result>(
    connection: Connection,
    run: Run,
    call: InnerCall<Result>,
    result: Result,
    { guard, from }: { guard: Guard; from?: string },
  ) {
    const { outbox, signingKey, clock, remembered } = this.#dependencies;
    const before = call.guards?.(connection) ?? [];
    const after = call.alongside?.(connection, result) ?? [];
    const committed = await commit(connection, run, {
      guard,
      now: clock.now(),
      before,
      after,
      groupCommit: this.#groupCommit,
      outbox,
      signingKey,
    });
    remembered.note({ ...committed, before: from });
    return committed;
  }

  async #announce({ changes, signalJobIds }: Committed, { isResumed }: { isResumed: boolean }) {
    const { onCommit, onEvents, wakeups } = this.#dependencies;
    onCommit?.(changes.instance.id);
    onEvents?.(changes.events);
    for (const channel of channelsFor(changes, isResumed)) wakeups.announce(channel);
    if (signalJobIds.length) await this.deliver?.(signalJobIds);
  }
}
