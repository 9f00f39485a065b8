import type { Sql } from "postgres";
import { v7 as newId } from "uuid";
import type { Actor } from "./commands/actor.ts";
import type { Registry } from "./plugins.ts";
import { Refusal } from "./refusal.ts";
import type { Alongside, Repository } from "./repository.ts";
import type { RowSource } from "./runtime/ledger.ts";
import type { Instance, Variable } from "./runtime/records.ts";
import { Run } from "./runtime/run.ts";
import { initialState } from "./runtime/state.ts";
import { latestDefinition } from "./store/definitions.ts";
import * as store from "./store/requests.ts";
import { type Connection, query } from "./store/table.ts";
import { withConnection } from "./store/transaction.ts";

/** Who is in a group and who manages whom. Reads must use the connection given, which may be in a transaction. */
export interface Directory {
  /** In a stable order. */
  membersOf(connection: Connection, tenant: string, group: string): Promise<string[]>;
  managerOf(connection: Connection, tenant: string, person: string): Promise<string | null>;
}

export interface RunnerParts {
  sql: Sql;
  registry: Registry;
  repository: Repository;
  now(): Date;
  directory?: Directory;
  onCommit?(requestId: string): void;
}

export interface Call<Result> {
  actor?: Actor;
  alongside?: Alongside<Result>;
}

/** Makes a command one transaction: lock and load, run in memory, write once. */
export class Runner {
  readonly #parts: RunnerParts;

  constructor(parts: RunnerParts) {
    this.#parts = parts;
  }

  /** Holds no lock and no connection until it writes. */
  async create<Result>(
    tenant: string,
    key: string,
    { actor, alongside }: Call<Result>,
    command: (run: Run) => Promise<Result>,
  ) {
    const { sql, now, onCommit } = this.#parts;
    const latest = isWithin(actor, tenant) ? await latestDefinition(sql, tenant, key) : undefined;
    if (!latest) throw new Refusal("not-found", `There is no process "${key}".`);
    const requester = actor?.id ?? null;
    const instance: Instance = {
      id: newId(),
      tenant,
      definitionId: latest.definitionId,
      requester,
      recused: latest.recuseRequester ? requester : null,
      status: "running",
      startedAt: now(),
      endedAt: null,
      state: initialState(),
    };
    const run = await this.#runOf(sql, instance, [], store.noRows, actor);
    const result = await command(run);
    const changes = run.changes();
    // A batch outside a transaction is one.
    await sql.batch([
      store.insertInstance(sql, changes.instance),
      ...store.writeRows(sql, changes),
      ...(alongside?.(sql, result) ?? []),
    ]);
    onCommit?.(instance.id);
    return result;
  }

  /** Commands on one request queue at its lock, so simultaneous votes neither conflict nor miss each other. */
  async change<Result>(
    target: store.Target,
    { actor, alongside }: Call<Result>,
    command: (run: Run, loaded: store.Loaded) => Promise<Result>,
  ) {
    const { result, id } = await withConnection(this.#parts.sql, async (connection) => {
      const loaded = await store.lockAndLoad(connection, target);
      if (!loaded || !isWithin(actor, loaded.instance.tenant)) throw notFound(target);
      const { instance, variables, tasks, rounds, seats } = loaded;
      const run = await this.#runOf(connection, instance, variables, store.rowSource(connection, instance.id), actor);
      run.ledger.tasks.adopt(tasks);
      run.ledger.rounds.adopt(rounds);
      run.ledger.seats.adopt(seats);
      const result = await command(run, loaded);
      const changes = run.changes();
      await connection.batch([
        store.updateInstance(connection, changes.instance),
        ...store.writeRows(connection, changes),
        ...(alongside?.(connection, result) ?? []),
        query(connection, "commit"),
      ]);
      return { result, id: instance.id };
    });
    this.#parts.onCommit?.(id);
    return result;
  }

  /** The request as of one moment, with a run that is for looking and is never written. */
  async inspect(requestId: string) {
    const { sql } = this.#parts;
    const loaded = await withConnection(sql, (connection) => store.snapshot(connection, requestId));
    if (!loaded) throw notFound({ requestId });
    return { ...loaded, run: await this.#runOf(sql, loaded.instance, loaded.variables, store.noRows) };
  }

  async #runOf(connection: Connection, instance: Instance, variables: Variable[], rows: RowSource, actor?: Actor) {
    const { repository, registry, directory, now } = this.#parts;
    const { model } = await repository.compiled(instance.definitionId, connection);
    return new Run(model, instance, variables, {
      now: now(),
      newId,
      actor: actor?.id ?? null,
      registry,
      rows,
      membersOf: async (group) => (await directory?.membersOf(connection, instance.tenant, group)) ?? [],
      managerOf: async (person) => (await directory?.managerOf(connection, instance.tenant, person)) ?? null,
    });
  }
}

const isWithin = (actor: Actor | undefined, tenant: string) => actor?.tenant === undefined || actor.tenant === tenant;

export function notFound(target: store.Target): Refusal {
  return new Refusal("not-found", "taskId" in target ? "There is no such task." : "There is no such request.");
}
