import type { ComponentRun } from "../model/component-settings.ts";
import { instanceIdIn, widePrefix } from "../runtime/alike.ts";
import type { HistoryEvent } from "../runtime/events.ts";
import type { RowSource } from "../runtime/ledger.ts";
import type { ExternalTask, Instance, Round, Seat, Task, Variable } from "../runtime/records.ts";
import { readState } from "./state-document.ts";
import { type Connection, query, requireRow, type Statement } from "./table.ts";
import * as tables from "./tables.ts";
import { storedVersion, versionFrom } from "./version.ts";
import * as views from "./views.ts";

export type Target = { taskId: string } | { externalTaskId: string } | { requestId: string };

export interface Loaded {
  /** Changes with every command. */
  version: string;
  instance: Instance;
  allowOverride: boolean;
  trustsCallers: boolean;
  variables: Variable[];
  /** The target task with its round and seat, or, in a snapshot, all tasks. */
  tasks: Task[];
  rounds: Round[];
  seats: Seat[];
  externalTasks: ExternalTask[];
}

/** While a request is in a process that it has called, both must allow overrides. */
const allowsOverride = `allow_override and not exists (select from called_instance called
  join definition version on version.id = called.definition_id join process callee on callee.id = version.process_id
  where called.root_id = instance.id and called.status = 'running' and not callee.allow_override)`;

const instanceColumns = `instance.id, instance.tenant, definition_id as "definitionId", requester, recused,
  business_key as "businessKey", status, instance.suspended,  started_at as "startedAt", ended_at as "endedAt", state, ${allowsOverride} as "allowOverride",
  trusts_callers as "trustsCallers", instance.xmin::text as xmin`;

const instanceTables =
  "instance join definition on definition.id = definition_id join process on process.id = process_id";

type InstanceRow = Instance & Pick<Loaded, "allowOverride" | "trustsCallers"> & { xmin: string };

export const rootIn = ({ xmin, allowOverride, trustsCallers, state, ...row }: InstanceRow) => ({
  version: versionFrom(xmin, state),
  allowOverride,
  trustsCallers,
  instance: { ...row, state: readState(state) },
});

const readInstance = (connection: Connection, root: string, id: string) =>
  query<InstanceRow>(connection, `select ${instanceColumns} from ${instanceTables} where instance.id = ${root}`, id);

const liveVariables = (root: string) =>
  `select ${tables.variables.columns} from variable where root_id = ${root} and live`;

export function readRoot(connection: Connection, root: string, id: string) {
  return [readInstance(connection, root, id), query<Variable>(connection, liveVariables(root), id)] as const;
}

/**
 * Begins a transaction, locks the request and reads it, in one round trip. The reads are statements of their own: one
 * that also took the lock would, after waiting for it, return other tables' rows from before the wait. Unless it
 * `waits`, it answers with the id of a request that is locked. Of the instances of wide loops, it reads only the target's variables.
 */
export async function lockAndLoad(
  connection: Connection,
  target: Target,
  { waits }: { waits: boolean },
): Promise<Loaded | { lockedId: string } | undefined> {
  const orSkip = waits ? "" : "skip locked";
  const [id, root] =
    "taskId" in target
      ? [target.taskId, "(select root_id from task where id = $1)"]
      : "externalTaskId" in target
        ? [target.externalTaskId, "(select root_id from external_task where id = $1)"]
        : [target.requestId, "$1"];
  const own = {
    tasks: "taskId" in target && `select ${tables.tasks.columns} from task where id = $1`,
    rounds:
      "taskId" in target &&
      `select ${tables.rounds.columns} from round where id = (select round_id from task where id = $1)`,
    seats:
      "taskId" in target &&
      `select ${tables.seats.columns} from seat where id = (select seat_id from task where id = $1)`,
    // Fetching takes no request's lock, so this row needs its own.
    externalTasks:
      "externalTaskId" in target &&
      `select ${tables.externalTasks.columns} from external_task where id = $1 for update ${orSkip}`,
  };
  const wanted = Object.entries(own).flatMap(([name, text]) => (text ? { name, text } : []));
  const [, locked, [row], variables, ...rows] = await connection.batch([
    // Stated, because under a stricter default the reads would not see what the lock's last holder wrote.
    query(connection, "begin isolation level read committed"),
    query(connection, `select from instance where id = ${root} for no key update ${orSkip}`, id),
    readInstance(connection, root, id),
    query<Variable>(
      connection,
      `${liveVariables(root)} and scope_id < '${widePrefix}'` +
        ("taskId" in target
          ? ` union all ${liveVariables(root)} and scope_id = (select token_id from task where id = $1 and token_id >= '${widePrefix}')`
          : ""),
      id,
    ),
    ...wanted.map(({ text }) => query(connection, text, id)),
  ]);
  if (!row) return undefined;
  const found = Object.fromEntries(wanted.map(({ name }, index) => [name, rows[index]]));
  if (!waits && (!locked.length || found.externalTasks?.length === 0)) return { lockedId: row.id };
  return { ...rootIn(row), variables, tasks: [], rounds: [], seats: [], externalTasks: [], ...found };
}

export const versionOf = (connection: Connection, id: string) =>
  query<{ version: string }>(connection, `select ${storedVersion} as version from instance where id = $1`, id);

/** Several requests' live state as of one moment, with no lock. `connection` must not be in a transaction. */
export async function liveState(
  connection: Connection,
  ids: string[],
): Promise<{ instance: Instance; variables: Variable[] }[]> {
  const [, instances, variables] = await connection.batch([
    query(connection, "begin isolation level repeatable read, read only"),
    query<InstanceRow>(
      connection,
      `select ${instanceColumns} from ${instanceTables} where instance.id = any($1::text[])`,
      ids,
    ),
    query<Variable & { rootId: string }>(
      connection,
      `select root_id as "rootId", ${tables.variables.columns} from variable where root_id = any($1::text[]) and live`,
      ids,
    ),
    query(connection, "commit"),
  ]);
  return instances.map((instance) => ({
    ...rootIn(instance),
    variables: variables.filter(({ rootId }) => rootId === instance.id),
  }));
}

/** A request with its tasks and the versions that it has called, as of one moment. */
export async function withTasks(connection: Connection, id: string) {
  const [, [instance], variables, tasks, called] = await connection.batch([
    query(connection, "begin isolation level repeatable read, read only"),
    ...readRoot(connection, "$1", id),
    query<Task>(connection, `select ${tables.tasks.columns} from task where root_id = $1 order by sequence`, id),
    query<{ definitionId: string }>(
      connection,
      `select definition_id as "definitionId" from called_instance where root_id = $1 order by started_at, id`,
      id,
    ),
    query(connection, "commit"),
  ]);
  return (
    instance && { ...rootIn(instance), variables, tasks: [...tasks], called: called.map((each) => each.definitionId) }
  );
}

/** A whole request as of one moment, with no lock. `connection` must not be in a transaction. */
export async function snapshot(
  connection: Connection,
  id: string,
): Promise<(Loaded & { events: HistoryEvent[] }) | undefined> {
  const [, [row], variables, tasks, rounds, seats, events] = await connection.batch([
    query(connection, "begin isolation level repeatable read, read only"),
    ...readRoot(connection, "$1", id),
    query<Task>(connection, `select ${tables.tasks.columns} from task where root_id = $1 order by sequence`, id),
    query<Round>(
      connection,
      `select ${tables.rounds.columns} from round where root_id = $1 order by opened_at, id`,
      id,
    ),
    query<Seat>(
      connection,
      `select ${tables.seats.columns} from seat
       where round_id = any(array(select id from round where root_id = $1)) order by position`,
      id,
    ),
    query<{ text: string }>(connection, "select text from event where root_id = $1 order by sequence", id),
    query(connection, "commit"),
  ]);
  if (!row) return undefined;
  const parsed = events.map(({ text }): HistoryEvent => JSON.parse(text));
  return {
    ...rootIn(row),
    variables,
    tasks: [...tasks],
    rounds: [...rounds],
    seats: [...seats],
    externalTasks: [],
    events: parsed,
  };
}

export function rowSource(connection: Connection, rootId: string): RowSource {
  const seats = `select ${tables.seats.columns} from seat where round_id = $1`;
  return {
    openTasks: () =>
      query<Task>(
        connection,
        `select ${tables.tasks.columns} from task where root_id = $1 and state in ('open', 'waiting')`,
        rootId,
      ),
    tasksAt: (tokenId) =>
      query<Task>(
        connection,
        `select ${tables.tasks.columns} from task where root_id = $1 and token_id = $2`,
        rootId,
        tokenId,
      ),
    tasksInLoop: (loopId, person) =>
      query<Task>(
        connection,
        `select ${tables.tasks.columns} from task where root_id = $1 and starts_with(token_id, $2) and $3 in (assignee, owner)`,
        ...[rootId, instanceIdIn(loopId, ""), person],
      ),
    instanceVariables: () =>
      query<Variable>(connection, `${liveVariables("$1")} and scope_id >= '${widePrefix}'`, rootId),
    round: (id) => query<Round>(connection, `select ${tables.rounds.columns} from round where id = $1`, id),
    seats(roundId, which) {
      if (!which) return query<Seat>(connection, seats, roundId);
      if (which !== "next") return query<Seat>(connection, `${seats} and holder = $2`, roundId, which.holder);
      return query<Seat>(connection, `${seats} and state = 'waiting' order by position limit 1`, roundId);
    },
  };
}

/** For a run that has no rows yet, or has been given them all. */
export const noRows: RowSource = {
  openTasks: async () => [],
  tasksAt: async () => [],
  tasksInLoop: async () => [],
  instanceVariables: async () => [],
  round: async () => [],
  seats: async () => [],
};

export async function hasIncident(connection: Connection, id: string): Promise<boolean> {
  return (await query(connection, `select from instance where id = $1 and ${views.hasIncident}`, id)).length > 0;
}

export async function runningRequestsOf(connection: Connection, definitionId: string): Promise<string[]> {
  const text = "select distinct root_id as id from process_instance where definition_id = $1 and status = 'running'";
  return (await query<{ id: string }>(connection, text, definitionId)).map(({ id }) => id);
}

export async function componentRunsOf(connection: Connection, id: string): Promise<ComponentRun[]> {
  const text = `select ${tables.componentRuns.columns} from component_run where root_id = $1 order by id collate "C"`;
  return [...(await query<ComponentRun>(connection, text, id))];
}

/** For an id that a caller chose. Writing a task is an upsert, so a repeated one would overwrite another's task. */
export function requireNewTask(connection: Connection, id: string): Statement[] {
  return [
    query(connection, "select pg_advisory_xact_lock(hashtext('task ' || $1))", id),
    requireRow(connection, "new-task", "select where not exists (select from task where id = $1)", id),
  ];
}
