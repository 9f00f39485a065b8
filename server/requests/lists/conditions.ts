import type { Fragment, Sql } from "postgres";
import { engineSql } from "../../../engine/host.ts";
import { oversees, tenantOf, type Viewer } from "../../platform/access.ts";
import { rowsBy } from "../../platform/database/by-index.ts";

// The SQL that the lists, the diagram and the reports share, so that a count and the list behind it always agree.

/** A condition on `instance`. With no process, it holds for all. */
export const ofProcess = (sql: Sql, processId: string | undefined) =>
  processId
    ? sql`instance.definition_id = any(array(select id from definition where process_id = ${processId}))`
    : sql`true`;

/** For what has no request: a condition on a row `each` with a `tenant`, and a `process_id` that may be null. */
export function overseenWithoutRequest(sql: Sql, viewer: Viewer) {
  return sql`(each.tenant = coalesce(${tenantOf(viewer) ?? null}, each.tenant)
    and (${oversees(viewer)} or each.process_id = any(${viewer.manages ?? []}::text[])))`;
}

/** A table called `task`, of one request's. */
export const tasksIn = (sql: Sql, requestId: Fragment = sql`instance.id`) =>
  rowsBy(sql, "task", sql`task.root_id = ${requestId}`);

/** A condition on `task`. */
export const isOverdue = (sql: Sql, now: Date) => sql`(task.state = 'open' and task.due_at <= ${now}::timestamptz)`;

export const placeStates = ["waiting", "overdue", "failed"] as const;
export type PlaceState = (typeof placeStates)[number];

/** Where the running request `instance` is in a process, its own or one that it called: rows of `element_id` and `state`. */
export function placesOf(sql: Sql, processId: string, now: Date) {
  const isOfProcess = (version: Fragment) =>
    sql`(select process_id from definition where id = ${version}) = ${processId}`;
  return sql`(select * from (
    select token.element_id, 'waiting' as state from ${sql.unsafe(engineSql.tokens)} token
    where instance.status = 'running' and (token.called_id is null or not token.is_process) and ${isOfProcess(
      sql`case when token.called_id is null then instance.definition_id
        else (select definition_id from called_instance where id = token.called_id and status = 'running') end`,
    )}
    union all
    select element_id, state from (
      select step as element_id, 'overdue' as state, definition_id from ${tasksIn(sql)} where ${isOverdue(sql, now)}
      union all select element_id, 'failed', definition_id from job where root_id = instance.id and retries = 0
      union all select element_id, 'failed', definition_id from external_task where root_id = instance.id and retries = 0) work
    where ${isOfProcess(sql`work.definition_id`)}) places)`;
}

/** The ids of the versions that requests are running on, newest first. */
export async function versionsInUse(sql: Sql, processId: string): Promise<string[]> {
  const rows = await sql<{ id: string }[]>`select id from definition where process_id = ${processId}
    and (select true from process_instance where definition_id = definition.id and status = 'running' limit 1) order by version desc`;
  return rows.map(({ id }) => id);
}
