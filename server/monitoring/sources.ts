import type { Sql } from "postgres";
import { engineSql } from "../../engine/host.ts";
import { isOverdue } from "../requests/lists/conditions.ts";
import { needsOwner } from "../requests/lists/needs-owner.ts";

// What each list of the monitoring page is made from. Nothing is stored for them, so an item leaves as soon as it is fixed.

export const views = ["stuck", "overdue", "failed", "suspended", "work"] as const;
export type View = (typeof views)[number];

/** A `process-job` starts a request on a signal, or suspends or cancels a version's. A `fan-out` finds whom to notify. */
export const workKinds = [
  "job",
  "timer",
  "deadline",
  "reminder",
  "external-task",
  "start-timer",
  "process-job",
  "mail",
  "webhook",
  "fan-out",
] as const;
export type WorkKind = (typeof workKinds)[number];

export const itemKinds = ["needs-owner", "stranded", "no-worker", "overdue", "suspended", ...workKinds] as const;
export type ItemKind = (typeof itemKinds)[number];

export const workStates = ["waiting", "running", "retrying", "failed"] as const;
export type WorkState = (typeof workStates)[number];

/** Work that has been due for this long is taken to have no worker. */
const unattendedMs = 3_600_000;

/** Every source gives these columns. `movable` is set on a task that can be reassigned. */
const columns = (sql: Sql) =>
  sql`(id, kind, tenant, root_id, definition_id, element_id, since, due_at, state, holder, movable, detail, error)`;

const tasks = (sql: Sql, kind: "needs-owner" | "overdue") => sql`
  select id, ${kind}::text, tenant, root_id, definition_id, step, ${sql(kind === "overdue" ? "due_at" : "opened_at")}, due_at,
    null::text, assignee, kind <> 'resubmit', null::text, null::text from task`;

/** Jobs, external tasks, and the deliveries that have failed at least once. */
const work = (sql: Sql, now: Date) => sql`
  select id, case when timer.purpose in ('reminder', 'deadline') then timer.purpose
      when kind in ('timer', 'start-timer') then kind when kind = 'schedule' then 'start-timer'
      when root_id is null then 'process-job' else 'job' end,
    tenant, root_id, definition_id, element_id, created_at, due_at,
    case when retries = 0 then 'failed' when lease_until > ${now}::timestamptz then 'running'
      when failed_at is not null then 'retrying' else 'waiting' end,
    null::text, false, null::text, error
  from job cross join lateral (select ${sql.unsafe(engineSql.timerPurpose)}) timer (purpose)
  union all
  select id, 'external-task', tenant, root_id, definition_id, element_id, created_at, coalesce(locked_until, created_at),
    case when retries = 0 then 'failed' when failed_at is not null then 'retrying'
      when locked_until > ${now}::timestamptz then 'running' else 'waiting' end,
    null, false, topic, error from external_task
  union all
  select id, case when webhook_id is null then lane else 'webhook' end, tenant, root_id, null, null, created_at, due_at,
    case when due_at is null then 'failed' else 'retrying' end,
    (select person_id from notification where id = notification_id), false, (select url from webhook where id = webhook_id), error
  from delivery where failed_at is not null`;

const stranded = (sql: Sql) => sql`
  select min(token.id), 'stranded', instance.tenant, instance.id,
    coalesce(called.definition_id, instance.definition_id), token.element_id,
    (select at from history where root_id = instance.id order by sequence desc limit 1), null, null, null, false, null, null
  from instance cross join ${sql.unsafe(engineSql.strandedTokens)} token
  left join called_instance called on called.id = token.called_id
  where instance.status = 'running' and not suspended
  group by instance.id, called.id, token.element_id`;

const unattended = (sql: Sql, now: Date) => sql`
  select id, 'no-worker', tenant, root_id, definition_id, element_id, due_at, due_at, null, null, false, detail, null
  from (${work(sql, now)}) work ${columns(sql)}
  where state in ('waiting', 'retrying') and definition_id is not null and due_at < ${new Date(+now - unattendedMs)}::timestamptz
    and not coalesce((select suspended from instance where id = root_id), (select suspended from definition where id = definition_id))`;

const suspended = (sql: Sql) => sql`
  select id, 'suspended', tenant, id, definition_id, null::text,
    coalesce(last.at, started_at), null::timestamptz, null::text, null::text, false, last.reason, null::text
  from instance left join lateral (select at, text::jsonb->>'comment' as reason from event
    where root_id = instance.id and notable and type = 'request-suspended' order by sequence desc limit 1) last on true
  where status = 'running' and suspended`;

/** A view's rows, as a table called `source`. */
export function sourceOf(sql: Sql, view: View, now: Date) {
  const rows = {
    stuck: () =>
      sql`${tasks(sql, "needs-owner")} where ${needsOwner(sql)} union all ${stranded(sql)} union all ${unattended(sql, now)}`,
    overdue: () => sql`${tasks(sql, "overdue")} where ${isOverdue(sql, now)}`,
    failed: () => sql`select * from (${work(sql, now)}) work ${columns(sql)} where state = 'failed'`,
    suspended: () => suspended(sql),
    work: () => work(sql, now),
  }[view]();
  return sql`(${rows}) source ${columns(sql)}`;
}
