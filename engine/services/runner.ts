import type { Actor } from "../approvals/actor.ts";
import { newId } from "../base/ids.ts";
import { Refusal } from "../base/refusal.ts";
import { checkMaySteer } from "../commands/own-request.ts";
import { Calls } from "../logic/calls.ts";
import { withCalls } from "../logic/transactions.ts";
import type { RowSource } from "../runtime/ledger.ts";
import type { Changes, Instance, Variable } from "../runtime/records.ts";
import { Run } from "../runtime/run.ts";
import { settle } from "../runtime/settle.ts";
import { initialState } from "../runtime/state.ts";
import { type DefinitionRef, findCallee, findDefinition, requireStartable } from "../store/definitions.ts";
import * as store from "../store/requests.ts";
import { broadcast } from "../store/subscriptions.ts";
import { type Connection, isUnmet, query, type Statement } from "../store/table.ts";
import { withConnection } from "../store/transaction.ts";
import { attachFiles, refuseUnattachable } from "../store/uploads.ts";
import type { Dependencies } from "./dependencies.ts";
import { directoryPorts } from "./directory.ts";
import { channelsFor } from "./jobs/wakeups.ts";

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
  /** Whether an admin may make it on a request from which they are recused. */
  allowsRecused?: boolean;
}

type Command<Result> = (run: Run, loaded: store.Loaded & { connection: Connection }) => Promise<Result>;

/** Makes a command one transaction: lock and load, run in memory, write once. */
export class Runner {
  /** Set by whoever does jobs. It is given those that deliver a command's signals. */
  deliver?: (jobIds: string[]) => Promise<void>;
  /** Set by them too. It is given a request whose command has left calls to jobs. */
  follow?: (requestId: string) => Promise<void>;
  readonly #dependencies: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** Holds no lock and no connection until it writes, so it can call other systems on its way. */
  async create<Result>(ref: DefinitionRef, call: InnerCall<Result>, command: (run: Run) => Promise<Result>) {
    const { sql } = this.#dependencies;
    const run = await this.#fresh(ref, call);
    const { instance } = run;
    const calls = new Calls(this.#dependencies, call.jobId ?? call.idempotencyKey ?? instance.id, {
      start: { isRetried: call.jobId !== undefined, before: call.beforeCalls },
    });
    const result = await withCalls(run, calls, () => command(run));
    const changes = run.changes();
    const signals = this.#broadcasts(sql, changes);
    const news = this.#dependencies.outbox?.(sql, changes);
    // A batch outside a transaction is one.
    await sql
      .batch([
        ...(call.guards?.(sql) ?? []),
        requireStartable(sql, instance.definitionId),
        store.insertInstance(sql, changes.instance),
        ...store.writeRows(sql, changes),
        ...attachFiles(sql, run),
        ...signals,
        ...(news ? [news.statement] : []),
        ...(call.alongside?.(sql, result) ?? []),
      ])
      .catch(refuseUnattachable)
      .catch((error) => {
        throw isUnmet(error, "startable") ? suspended(run.model.id) : error;
      });
    news?.committed(await news.statement);
    await this.#committed(changes, signals, false);
    return result;
  }

  /** Commands on one request queue at its lock, so simultaneous votes neither conflict nor miss each other. */
  async change<Result>(target: store.Target, call: InnerCall<Result>, command: Command<Result>) {
    const { result, changes, signals, wasSuspended } = await withConnection(
      this.#dependencies.sql,
      async (connection) => {
        const { run, loaded } = await this.#load(connection, target, call);
        if (!call.allowsRecused) checkMaySteer(run, call.actor);
        const wasSuspended = loaded.instance.suspended;
        const result = await command(run, { ...loaded, connection });
        // Any listener can set a variable that a conditional event or a join waits for.
        await settle(run);
        const changes = run.changes();
        const signals = this.#broadcasts(connection, changes);
        const news = this.#dependencies.outbox?.(connection, changes);
        await connection
          .batch([
            ...(call.guards?.(connection) ?? []),
            store.updateInstance(connection, changes.instance),
            ...store.writeRows(connection, changes),
            ...attachFiles(connection, run),
            ...signals,
            ...(news ? [news.statement] : []),
            ...(call.alongside?.(connection, result) ?? []),
            query(connection, "commit"),
          ])
          .catch(refuseUnattachable);
        news?.committed(await news.statement);
        return { result, changes, signals, wasSuspended };
      },
    );
    await this.#committed(changes, signals, wasSuspended && !changes.instance.suspended);
    // Nobody waits for a worker's answer.
    const isAwaited = !call.jobId || call.actor;
    if (isAwaited && changes.jobs.some(({ kind }) => kind === "call")) await this.follow?.(changes.instance.id);
    return result;
  }

  /** Runs a command to show what it would do. Nothing is written, no listener is told, and no token moves on. */
  rehearse<Result>(target: store.Target, call: Call<never>, command: Command<Result>): Promise<Result> {
    return withConnection(this.#dependencies.sql, async (connection) => {
      const { run, loaded } = await this.#load(connection, target, call);
      run.skipsListeners = true;
      const result = await command(run, { ...loaded, connection });
      await query(connection, "rollback");
      return result;
    });
  }

  /** A request that has not started, with a run that is for looking and is never written. */
  async sketch(ref: DefinitionRef, actor: Actor): Promise<Run> {
    const run = await this.#fresh(ref, { actor });
    run.skipsListeners = true;
    return run;
  }

  /** The request as of one moment, with a run that is for looking and is never written. */
  async inspect(requestId: string) {
    const { sql } = this.#dependencies;
    const loaded = await withConnection(sql, (connection) => store.snapshot(connection, requestId));
    if (!loaded) throw notFound({ requestId });
    const run = await this.#runOf(sql, loaded, store.noRows);
    run.ledger.rounds.adopt(loaded.rounds);
    run.ledger.seats.adopt(loaded.seats);
    for (const event of loaded.events) if (event.type === "call-started") await run.load(event.definition);
    return { ...loaded, run };
  }

  /** Like `inspect`, with its tasks but none of its rounds, seats or events. */
  async outline(requestId: string) {
    const { sql } = this.#dependencies;
    const loaded = await withConnection(sql, (connection) => store.outline(connection, requestId));
    if (!loaded) throw notFound({ requestId });
    const run = await this.#runOf(sql, loaded, store.noRows);
    for (const { definitionId } of loaded.called) await run.load(definitionId);
    return { run, tasks: loaded.tasks };
  }

  /** The request as of now, with no lock, for a job to rehearse on. It is never written. */
  async copy(requestId: string, call: Pick<InnerCall<never>, "actor" | "jobId">): Promise<Run> {
    const { sql } = this.#dependencies;
    const [loaded] = await withConnection(sql, (connection) => store.liveState(connection, [requestId]));
    if (!loaded) throw notFound({ requestId });
    const run = await this.#runOf(sql, loaded, store.rowSource(sql, requestId), call);
    checkMaySteer(run, call.actor);
    return run;
  }

  /** Like `inspect`, for several requests and with their tokens and variables alone. */
  async glance(requestIds: string[]): Promise<Map<string, Run>> {
    const { sql } = this.#dependencies;
    const runs = new Map<string, Run>();
    for (const loaded of await withConnection(sql, (connection) => store.liveState(connection, requestIds))) {
      runs.set(loaded.instance.id, await this.#runOf(sql, loaded, store.noRows));
    }
    return runs;
  }

  async #fresh(ref: DefinitionRef, call: Pick<InnerCall<never>, "actor" | "jobId">): Promise<Run> {
    const { sql, clock } = this.#dependencies;
    const definition = await findDefinition(sql, ref);
    if (!definition || !reachesTenant(call.actor, definition.tenant)) {
      throw new Refusal("not-found", "key" in ref ? `There is no process "${ref.key}".` : "There is no such version.");
    }
    if (definition.suspended) throw suspended(definition.key);
    const requester = call.actor?.id ?? null;
    const instance: Instance = {
      id: newId(),
      tenant: definition.tenant,
      definitionId: definition.definitionId,
      requester,
      recused: definition.recuseRequester ? requester : null,
      businessKey: null,
      status: "running",
      suspended: false,
      startedAt: clock.now(),
      endedAt: null,
      state: initialState(),
    };
    return this.#runOf(sql, { instance, variables: [] }, store.noRows, call);
  }

  async #load(connection: Connection, target: store.Target, call: Pick<InnerCall<never>, "actor" | "jobId">) {
    const loaded = await store.lockAndLoad(connection, target);
    if (!loaded || !reachesTenant(call.actor, loaded.instance.tenant)) throw notFound(target);
    const run = await this.#runOf(connection, loaded, store.rowSource(connection, loaded.instance.id), call);
    run.ledger.tasks.adopt(loaded.tasks);
    run.ledger.rounds.adopt(loaded.rounds);
    run.ledger.seats.adopt(loaded.seats);
    run.ledger.externalTasks.adopt(loaded.externalTasks);
    return { run, loaded };
  }

  #broadcasts(connection: Connection, { broadcasts, instance }: Changes) {
    return broadcasts.map((signal) => broadcast(connection, signal, instance, this.#dependencies.clock.now()));
  }

  async #committed(changes: Changes, signals: PromiseLike<{ id: string }[]>[], resumed: boolean): Promise<void> {
    const { onCommit, onEvents, wakeups } = this.#dependencies;
    onCommit?.(changes.instance.id);
    onEvents?.(changes.events);
    for (const channel of channelsFor(changes, resumed)) wakeups.announce(channel);
    const due = (await Promise.all(signals.filter((_, index) => !changes.broadcasts[index]?.isAsync))).flat();
    if (due.length) await this.deliver?.(due.map(({ id }) => id));
  }

  async #runOf(
    connection: Connection,
    { instance, variables, allowOverride }: { instance: Instance; variables: Variable[]; allowOverride?: boolean },
    rows: RowSource,
    { actor, jobId }: Pick<InnerCall<never>, "actor" | "jobId"> = {},
  ) {
    const { repository, registry, directory, clock, timeZone } = this.#dependencies;
    const now = clock.now();
    return Run.over(instance, variables, {
      now,
      timeZone,
      newId,
      actor: actor?.id ?? null,
      mayOverrule: actor?.operates
        ? Boolean(actor.mayOverride && allowOverride && actor.id !== instance.recused)
        : !jobId,
      jobId: jobId ?? null,
      signingKey: this.#dependencies.signingKey,
      registry,
      rows,
      modelOf: async (definitionId) => (await repository.compiled(definitionId, connection)).model,
      findCallee: (callee) => findCallee(connection, instance.tenant, callee),
      ...directoryPorts(directory, connection, instance, now),
    });
  }
}

const suspended = (key: string) => new Refusal("suspended", `The process "${key}" is suspended.`);

export const reachesTenant = (actor: Actor | undefined, tenant: string) =>
  actor?.tenant === undefined || actor.tenant === tenant;

export function notFound(target: store.Target): Refusal {
  const what = "taskId" in target ? "task" : "externalTaskId" in target ? "external task" : "request";
  return new Refusal("not-found", `There is no such ${what}.`);
}
