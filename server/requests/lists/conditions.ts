import type { Sql } from "postgres";
import { engineSql } from "../../../engine/host.ts";
import { oversees, tenantOf, type Viewer } from "../../platform/access.ts";

// The SQL that the lists, the diagram and the reports share, so that a count and the list behind it always agree.

/** A condition on `instance`. With no process, it holds for all. */
export const ofProcess = (sql: Sql, processId: string | undefined) =>
  processId ? sql`instance.definition_id in (select id from definition where process_id = ${processId})` : sql`true`;

/** For what has no request: a condition on a row `each` with a `tenant`, and a `process_id` that may be null. */
export function overseenWithoutRequest(sql: Sql, viewer: Viewer) {
  return sql`(each.tenant = coalesce(${tenantOf(viewer) ?? null}, each.tenant)
    and (${oversees(viewer)} or each.process_id = any(${viewer.manages ?? []}::text[])))`;
}

/** A condition on `task`. */
export const isOverdue = (sql: Sql, now: Date) => sql`(task.state = 'open' and task.due_at <= ${now}::timestamptz)`;

export const placeStates = ["waiting", "overdue", "failed"] as const;
export type PlaceState = (typeof placeStates)[number];

/** Where running requests are in a process, their own or one that they called: rows of `root_id`, `element_id` and `state`. */
export function placesIn(sql: Sql, processId: string, now: Date) {
  const versions = sql`(select id from definition where process_id = ${processId})`;
  const tokens = sql.unsafe(engineSql.tokens);
  return sql`(
    select instance.id as root_id, token.element_id, 'waiting' as state
    from instance cross join ${tokens} token
    where instance.status = 'running' and instance.definition_id in ${versions} and token.called_id is null
    union all
    select instance.id, token.element_id, 'waiting'
    from called_instance called join instance on instance.id = called.root_id cross join ${tokens} token
    where called.status = 'running' and called.definition_id in ${versions}
      and token.called_id = called.id and not token.is_process
    union all
    select root_id, step, 'overdue' from task where ${isOverdue(sql, now)} and definition_id in ${versions}
    union all
    select root_id, element_id, 'failed' from job where retries = 0 and root_id is not null and definition_id in ${versions}
    union all
    select root_id, element_id, 'failed' from external_task where retries = 0 and definition_id in ${versions})`;
}

/** The ids of the versions that requests are running on, newest first. */
export async function versionsInUse(sql: Sql, processId: string): Promise<string[]> {
  const rows = await sql<{ id: string }[]>`select id from definition where process_id = ${processId}
    and exists (select from process_instance where definition_id = definition.id and status = 'running') order by version desc`;
  return rows.map(({ id }) => id);
}
