import { worthKeeping } from "../logic/component-runs.ts";
import type { Changes, Instance } from "../runtime/records.ts";
import { lockStartable } from "./definitions.ts";
import { appendEvents } from "./history.ts";
import { removeSubscriptions } from "./subscriptions.ts";
import { type Connection, isUnmet, query, type Statement, type Table } from "./table.ts";
import * as tables from "./tables.ts";
import { storedVersion } from "./version.ts";

// The statements that store what commands have changed. Each is for one table, and for the rows of all the commands.

/**
 * What keeps other commands out: that the request has no row yet, the lock in this connection's transaction, or that it
 * still has this version. Without the lock, the connection is the pool, where a batch is a transaction of its own.
 */
export type Guard = "new" | "lock" | { version: string };

/** A command that has run. `state` is its request's state as it is stored. */
export interface Finished {
  changes: Changes;
  state: string;
  actor: string | null;
  guard: Guard;
}

/** Lets the host store, with commands, what it has to tell others. `committed` must not throw. */
export type Outbox = (
  connection: Connection,
  commits: Commit[],
) => { statement: Statement; committed(rows: object[]): void } | undefined;

/** What the host hears of a command. */
export interface Commit extends Pick<Changes, "events" | "tasks" | "gotEveryApproval"> {
  instance: Omit<Instance, "state">;
}

interface Writing {
  outbox?: Outbox;
  /** Statements that go ahead of the commands' own, and after them. If one fails, so do all. */
  before?: Statement[];
  after?: Statement[];
}

/** Commits commands on different requests in one round trip, and answers with the number of their transaction. */
export async function write(connection: Connection, commands: Finished[], writing: Writing): Promise<string> {
  const { outbox, before = [], after = [] } = writing;
  const news = outbox?.(
    connection,
    commands.map(({ changes }) => changes),
  );
  const starts = commands.filter(({ guard }) => guard === "new");
  const started = new Set(starts.map(({ changes }) => changes.instance.definitionId));
  const locked = commands.filter(({ guard }) => guard === "lock");
  const remembered = commands.filter(({ guard }) => typeof guard === "object");
  const instances = [
    ...locked.map((command) => updateLocked(connection, command)),
    ...(remembered.length ? [updateUnchanged(connection, remembered)] : []),
    ...(starts.length ? [insertInstances(connection, starts)] : []),
  ];
  await connection.batch([
    ...before,
    ...(locked.length ? [] : [query(connection, commands.length > 1 ? `${byIndex}, ${briefly}` : byIndex)]),
    ...[...started].map((id) => lockStartable(connection, id)),
    ...instances,
    ...writeRows(connection, commands),
    ...(news ? [news.statement] : []),
    ...after,
    ...(locked.length ? [query(connection, "commit")] : []),
  ]);
  news?.committed(await news.statement);
  return String((await instances[0])?.[0]?.transaction);
}

/** The planner takes every list in JSON for a hundred rows, and would rather read a small table whole, however it then grows. */
const byIndex = `select set_config('enable_seqscan', 'off', true), set_config('enable_hashjoin', 'off', true),
  set_config('enable_mergejoin', 'off', true), set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)`;

/** What one command of several has to wait for must not keep the others waiting. */
const briefly = "set_config('lock_timeout', '100ms', true)";

/** A JSON array of each request's `fields` with its state, which is JSON already. */
const withStates = (commands: Finished[], fields: (command: Finished) => object) =>
  `[${commands.map((command) => `${JSON.stringify(fields(command)).slice(0, -1)},"state":${command.state}}`)}]`;

function insertInstances(connection: Connection, starts: Finished[]): Statement {
  const text = `insert into instance (id, tenant, definition_id, requester, recused, business_key, status, started_at, ended_at, state)
    select * from json_to_recordset($1::text::json) as started(id text, tenant text, "definitionId" text, requester text,
      recused text, "businessKey" text, status text, "startedAt" timestamptz, "endedAt" timestamptz, state jsonb)
    returning xmin::text as transaction`;
  return query(
    connection,
    text,
    withStates(starts, ({ changes }) => ({ ...changes.instance, state: undefined })),
  );
}

function updateLocked(connection: Connection, { changes: { instance }, state }: Finished): Statement {
  const text = `update instance set status = $2, suspended = $3, ended_at = $4, state = $5::text::jsonb where id = $1
    returning xmin::text as transaction`;
  return query(connection, text, instance.id, instance.status, instance.suspended, instance.endedAt, state);
}

/** A request that is locked counts as changed, because its holder may be stuck and this would keep a connection waiting. */
function updateUnchanged(connection: Connection, commands: Finished[]): Statement {
  const text = `with updated as (
      update instance set status = changed.status, suspended = changed.suspended, ended_at = "endedAt", state = changed.state
      from json_to_recordset($1::text::json) as changed(id text, version text, status text, suspended bool, "endedAt" timestamptz, state jsonb)
      where instance.id = (select id from instance own where id = changed.id and ${storedVersion} = version for no key update skip locked)
      returning instance.xmin::text as transaction)
    select min(transaction) as transaction, require_that(count(*) = $2::int, 'unchanged') from updated`;
  const rows = withStates(commands, ({ changes, guard }) => {
    const { id, status, suspended, endedAt } = changes.instance;
    return { id, version: typeof guard === "object" && guard.version, status, suspended, endedAt };
  });
  return query(connection, text, rows, commands.length);
}

/** Whether a commit failed its check of the version. Under a stricter isolation than ours, the server makes that check. */
export const isOutdated = (error: unknown) =>
  isUnmet(error, "unchanged") || (error instanceof Error && "code" in error && error.code === "40001");

function writeRows(connection: Connection, commands: Finished[]): Statement[] {
  const all = commands.map(({ changes }) => changes);
  const each = <Row extends object>(table: Table<Row>, rowsOf: (changes: Changes) => Row[]) =>
    table.writeEach(
      connection,
      all.map((changes) => [changes.instance, rowsOf(changes)]),
    );
  return [
    ...each(tables.calledInstances, (changes) => changes.calledInstances),
    ...each(tables.rounds, (changes) => changes.rounds),
    ...each(tables.seats, (changes) => changes.seats),
    ...each(tables.tasks, (changes) => changes.tasks),
    ...each(tables.variables, (changes) => changes.variables),
    ...each(tables.revisions, (changes) => changes.revisions),
    ...appendEvents(connection, commands),
    ...each(tables.componentRuns, (changes) => worthKeeping(changes.componentRuns)),
    ...admit(connection, all),
    ...tables.jobs.remove(
      connection,
      all.flatMap(({ removed }) => removed.jobs),
    ),
    ...each(tables.jobs, (changes) => changes.jobs),
    ...tables.externalTasks.remove(
      connection,
      all.flatMap(({ removed }) => removed.externalTasks),
    ),
    ...each(tables.externalTasks, (changes) => changes.externalTasks),
    ...each(tables.subscriptions, (changes) => changes.subscriptions),
    ...all.flatMap(({ instance, removed }) => removeSubscriptions(connection, instance.id, removed.subscriptions)),
  ];
}

function admit(connection: Connection, all: Changes[]): Statement[] {
  const rows = all.flatMap(({ instance: { tenant, id }, participants }) =>
    participants.length ? { tenant, id, names: participants.map(({ kind, name }) => kind[0] + name) } : [],
  );
  const text = `insert into admission (tenant, root_id, names) select tenant, id, added
    from json_to_recordset($1::text::json) as given(tenant text, id text, names text[]), lateral (
      select array_agg(name) as added from (
        select unnest(given.names) except select unnest(names) from admission where root_id = id) name (name)) names
    where added is not null`;
  return rows.length ? [query(connection, text, JSON.stringify(rows))] : [];
}
