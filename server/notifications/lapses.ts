import type { Fragment, Sql } from "postgres";
import { callsToAct } from "../../common/notification-text.ts";
import { engineSql } from "../../engine/host.ts";
import { rowsBy } from "../platform/database/by-index.ts";
import { tasksIn } from "../requests/lists/conditions.ts";
import { needsOwner } from "../requests/lists/needs-owner.ts";

// A notification is stored once, and what it asks for can end in many ways. So each reading asks whether it still holds.

/** A condition on `task` and `notification`: its reader holds the task, is offered it, or still stands in for its holder. */
const isTheirs = (sql: Sql, now: Date) => sql`(task.state = 'open' and case
  when assignee = notification.person_id then true
  when assignee = for_id then exists (
    select from stand_in where stand_in.person_id = for_id and stand_in_id = notification.person_id
    and ${now}::timestamptz <@ tstzrange(starts_at, ends_at) offset 0)
  when assignee is null then notification.person_id = any(candidate_users) or exists (
    select from membership where membership.person_id = notification.person_id and membership.tenant = task.tenant
    and group_id = any(candidate_groups) offset 0)
  else false end)`;

const ownTask = (sql: Sql) => rowsBy(sql, "task", sql`task.id = notification.task_id`);

const anyTask = (sql: Sql, condition: Fragment) =>
  sql`exists (select from ${tasksIn(sql, sql`notification.root_id`)} where ${condition})`;

/**
 * A condition on `notification`. A call to act stops asking for attention once the task is no longer its reader's,
 * and the news of every approval once the request's end has followed it.
 */
export const isUnread = (sql: Sql, now: Date) => sql`(notification.read_at is null and case
  when notification.kind = 'reminded' then ${anyTask(sql, isTheirs(sql, now))}
  when notification.kind = 'every-approval' then exists (
    select from ${rowsBy(sql, "instance", sql`instance.id = notification.root_id`)} where status = 'running')
  when notification.kind = 'deadline-passed' or task_id is null then true
  else exists (select from ${ownTask(sql)}
    where case notification.kind when 'needs-owner' then closed_at is null else ${isTheirs(sql, now)} end) end)`;

/** The `Lapse` of a `notification` that is joined to its `instance`, or null. One stands for all of a step's tasks. */
export function lapseOf(sql: Sql, now: Date) {
  const isOfStep = sql`task.step = coalesce((select step from ${ownTask(sql)}), task.step)`;
  return sql`case
    when notification.kind = 'every-approval' then case when not ${sql.unsafe(engineSql.hasEveryApproval)} then 'over' end
    when notification.kind = 'needs-owner' then
      case when not ${anyTask(sql, sql`case when ${isOfStep} then ${needsOwner(sql)} end`)} then 'over' end
    when notification.kind <> all(${[...callsToAct]}::text[]) then null
    when ${anyTask(sql, sql`${isOfStep} and ${isTheirs(sql, now)}`)} then null
    when ${anyTask(sql, sql`task.actor = notification.person_id and task.id = coalesce(task_id, task.id) and closed_at >= at`)}
      then 'handled'
    when ${anyTask(sql, isTheirs(sql, now))} then null
    when instance.status in ('withdrawn', 'cancelled') then instance.status
    else 'over' end`;
}
