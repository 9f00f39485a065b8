import type { Fragment, Sql } from "postgres";
import { engineSql } from "../../engine/host.ts";
import { isOverdue } from "../requests/lists/conditions.ts";
import { needsOwner } from "../requests/lists/needs-owner.ts";
import { maybeStranded } from "./stranded.ts";

// What each list of the monitoring page is made from. Each asks its rule of the present rows, so an item leaves as soon as it is fixed.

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

/** Every part gives these columns. `movable` is set on a task that can be reassigned. */
export const columns = (sql: Sql) =>
  sql`(id, kind, tenant, root_id, definition_id, element_id, since, due_at, state, holder, movable, detail, error)`;

/** Some of a view's rows. Either they are few, or one index has them in the order of `since`, so a page reads only its own. */
export interface Part {
  kinds: readonly ItemKind[];
  rows: Fragment;
}

/** Where to look. Each list of ids is undefined if it would be long, and then an index is followed instead. */
export interface Scope {
  now: Date;
  /** All the requests that may be shown. */
  requestIds?: string[];
  /** All that may need an owner. */
  unownedIds?: string[];
  /** Only work that has failed is wanted. */
  hasFailed?: boolean;
}

/** A table, or only its rows of these requests and of none. `offset 0` keeps the planner from choosing another index. */
function within(sql: Sql, table: "task" | "job" | "external_task", requestIds?: string[]) {
  if (!requestIds) return sql`${sql(table)}`;
  const all = sql`select * from ${sql(table)}`;
  const rootless = table === "job" ? sql`union all ${all} where root_id is null` : sql``;
  return sql`(${all} where root_id = any(${requestIds}::text[]) ${rootless} offset 0) ${sql(table)}`;
}

function tasks(sql: Sql, kind: "needs-owner" | "overdue", requestIds: string[] | undefined, condition: Fragment): Part {
  const rows = sql`
    select id, ${kind}::text, tenant, root_id, definition_id, step, ${sql(kind === "overdue" ? "due_at" : "opened_at")}, due_at,
      null::text, assignee, kind <> 'resubmit', null::text, null::text
    from ${within(sql, "task", requestIds)} where closed_at is null and ${condition}`;
  return { kinds: [kind], rows };
}

const jobs = (sql: Sql, { now, requestIds }: Scope, condition: Fragment) => sql`
  select id, case when timer.purpose in ('reminder', 'deadline') then timer.purpose
      when kind in ('timer', 'start-timer') then kind when kind = 'schedule' then 'start-timer'
      when root_id is null then 'process-job' else 'job' end,
    tenant, root_id, definition_id, element_id, created_at, due_at,
    case when retries = 0 then 'failed' when lease_until > ${now}::timestamptz then 'running'
      when failed_at is not null then 'retrying' else 'waiting' end,
    null::text, false, null::text, error
  from ${within(sql, "job", requestIds)} cross join lateral (select ${sql.unsafe(engineSql.timerPurpose)}) timer (purpose)
  where ${condition}`;

const externalTasks = (sql: Sql, { now, requestIds }: Scope, condition: Fragment) => sql`
  select id, 'external-task'::text, tenant, root_id, definition_id, element_id, created_at, coalesce(locked_until, created_at),
    case when retries = 0 then 'failed' when failed_at is not null then 'retrying'
      when locked_until > ${now}::timestamptz then 'running' else 'waiting' end,
    null::text, false, topic, error
  from ${within(sql, "external_task", requestIds)} where ${condition}`;

/** Those that have failed at least once. */
const deliveries = (sql: Sql, condition: Fragment) => sql`
  select id, case when webhook_id is null then lane else 'webhook' end, tenant, root_id, null::text, null::text, created_at, due_at,
    case when due_at is null then 'failed' else 'retrying' end,
    (select person_id from notification where id = notification_id), false, (select url from webhook where id = webhook_id), error
  from delivery where failed_at is not null and ${condition}`;

/** Goes ahead of a delivery's id, to stand for all that wait for another attempt in its lane. */
export const wholeLane = "all_";

/** One row for each endpoint, and for mail, whose deliveries are failing. They would have attempts left for three days. */
const failingLanes = (sql: Sql): Part => ({
  kinds: ["mail", "webhook", "fan-out"],
  rows: sql`
    select ${wholeLane}::text || min(id), case when webhook_id is null then lane else 'webhook' end, tenant, null::text, null::text,
      null::text, min(created_at), min(due_at), 'retrying'::text, null::text, false, (select url from webhook where id = webhook_id),
      (array_agg(error order by failed_at desc, id desc))[1]
    from delivery where failed_at is not null and due_at is not null group by lane, webhook_id, tenant`,
});

/** The kinds that the jobs of each `timerPurpose` are shown as. */
const jobKinds: Record<string, WorkKind[]> = {
  "": ["job", "start-timer", "process-job"],
  deadline: ["deadline"],
  reminder: ["reminder"],
  timeout: ["timer"],
  "time-limit": ["timer"],
  event: ["timer"],
};

function work(sql: Sql, scope: Scope): Part[] {
  const undelivered: Part = { kinds: ["mail", "webhook", "fan-out"], rows: deliveries(sql, sql`true`) };
  if (scope.hasFailed) {
    const [all, failed] = [{ now: scope.now }, sql`(retries = 0 or failed_at is not null)`];
    return [
      { kinds: Object.values(jobKinds).flat(), rows: jobs(sql, all, failed) },
      { kinds: ["external-task"], rows: externalTasks(sql, all, failed) },
      undelivered,
    ];
  }
  const jobParts = scope.requestIds
    ? [{ kinds: Object.values(jobKinds).flat(), rows: jobs(sql, scope, sql`true`) }]
    : Object.entries(jobKinds).map(([purpose, kinds]) => ({
        kinds,
        rows: jobs(sql, scope, sql`coalesce(timer.purpose, '') = ${purpose}`),
      }));
  return [...jobParts, { kinds: ["external-task"], rows: externalTasks(sql, scope, sql`true`) }, undelivered];
}

/** The job, external task or failed delivery with this id, as a table called `source`. */
export function workWithId(sql: Sql, id: string, now: Date) {
  const hasId = sql`id = ${id}`;
  return sql`(${jobs(sql, { now }, hasId)} union all ${externalTasks(sql, { now }, hasId)}
    union all ${deliveries(sql, hasId)}) source ${columns(sql)}`;
}

function unattended(sql: Sql, scope: Scope): Part[] {
  const untaken = [jobs(sql, scope, sql`retries > 0`), externalTasks(sql, scope, sql`retries is distinct from 0`)];
  return untaken.map((rows) => ({
    kinds: ["no-worker"],
    rows: sql`
      select id, 'no-worker'::text, tenant, root_id, definition_id, element_id, due_at, due_at, null::text, null::text, false, detail, null::text
      from (${rows}) work ${columns(sql)}
      where state in ('waiting', 'retrying') and due_at < ${new Date(+scope.now - unattendedMs)}::timestamptz
        and not coalesce((select suspended from instance where id = root_id), (select suspended from definition where id = definition_id))`,
  }));
}

const stranded = (sql: Sql): Part => ({
  kinds: ["stranded"],
  rows: sql`
    select token.id, 'stranded'::text, instance.tenant, instance.id,
      coalesce((select definition_id from called_instance where id = token.called_id), instance.definition_id), token.element_id,
      (select at from history where root_id = instance.id order by sequence desc limit 1),
      null::timestamptz, null::text, null::text, false, null::text, null::text
    from (select * from instance where id = any(array(${maybeStranded(sql)})) offset 0) instance
    cross join lateral (select min(id) as id, called_id, element_id
      from ${sql.unsafe(engineSql.strandedTokens)} each group by called_id, element_id) token
    where instance.status = 'running' and not suspended`,
});

const suspended = (sql: Sql): Part => ({
  kinds: ["suspended"],
  rows: sql`
    select id, 'suspended'::text, tenant, id, definition_id, null::text,
      coalesce(last.at, started_at), null::timestamptz, null::text, null::text, false, last.reason, null::text
    from (select * from instance where suspended offset 0) instance
    left join lateral (select at, text::jsonb->>'comment' as reason from event
      where root_id = instance.id and notable and type = 'request-suspended' order by sequence desc limit 1) last on true
    where status = 'running'`,
});

export function partsOf(sql: Sql, view: View, scope: Scope): Part[] {
  const { now, requestIds, unownedIds = requestIds } = scope;
  switch (view) {
    case "stuck":
      return [tasks(sql, "needs-owner", unownedIds, needsOwner(sql)), stranded(sql), ...unattended(sql, { now })];
    case "overdue":
      return [tasks(sql, "overdue", requestIds, isOverdue(sql, now))];
    case "failed":
      return [
        ...work(sql, { now, hasFailed: true }).map(({ kinds, rows }) => ({
          kinds,
          rows: sql`select * from (${rows}) work ${columns(sql)} where state = 'failed'`,
        })),
        failingLanes(sql),
      ];
    case "suspended":
      return [suspended(sql)];
    case "work":
      return work(sql, scope);
  }
}
