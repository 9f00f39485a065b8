import type { Fragment, Sql } from "postgres";
import { z } from "zod";
import type { Named } from "../../../engine/base/named.ts";
import type { Task } from "../../../engine/host.ts";
import { engineSql, mayClaim, mayStandIn } from "../../../engine/host.ts";
import type { Standing } from "../../../engine/policies/policy.ts";
import { peopleNamed } from "../../directory/names.ts";
import { isCovered, tenantOf, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, text } from "../../platform/input.ts";
import { beforeEverything, cursor, type Page, type Position, pageSize } from "../../platform/paging.ts";
import { mostApproved } from "../commands/bulk.ts";
import { project } from "../projection.ts";
import { mostCounted } from "./needs-owner.ts";
import { inTenant, type RequestRow, requestRows } from "./rows.ts";
import { searchedPage } from "./search.ts";

export interface InboxTask
  extends Pick<
    Task,
    "id" | "step" | "name" | "state" | "assignee" | "dueAt" | "kind" | "isApproval" | "instanceId" | "definitionId"
  > {
  /** That of the request's data, read before any of its values are. */
  revision: number;
  /** Whom it is meant for: not the viewer, if they stand in or were delegated to. */
  heldFor: string | null;
  isDelegated: boolean;
  requestId: string;
  /** When it was opened or, once done, decided. */
  at: Date;
  progress: Standing["progress"] | null;
}

/** A service account is never an approver, even where a task names it. */
const isOpenTo = (sql: Sql, viewer: Viewer) =>
  sql`state = 'open' and ${inTenant(sql, viewer, "task")} ${viewer.service ? sql`and not is_approval` : sql``}`;

const holds = (sql: Sql, viewer: Viewer) => sql`${isOpenTo(sql, viewer)} and assignee = ${viewer.id}`;

/** Those of people whom the viewer stands in for, and that the viewer may take. */
function standsIn(sql: Sql, viewer: Viewer) {
  if (!viewer.standsInFor?.length) return sql`false`;
  return sql`${isCovered(sql, viewer)}
    and ${inTenant(sql, viewer, "task")} and ${mayStandIn(sql, viewer.id)}`;
}

const isOffered = (sql: Sql, viewer: Viewer) => sql`${isOpenTo(sql, viewer)} and assignee is null
  and (candidate_users && ${[viewer.id]}::text[] or candidate_groups && ${viewer.groups}::text[] and tenant = ${viewer.tenant})
  and ${mayClaim(sql, viewer.id)}`;

const isOwn = (sql: Sql, viewer: Viewer) => sql`requester = ${viewer.id} and ${inTenant(sql, viewer, "instance")}`;

const isCopied = (sql: Sql, viewer: Viewer) => sql`${inTenant(sql, viewer, "instance")}
  and id in (select root_id from participant where kind = 'copied' and name = ${viewer.id})`;

type Which = "open" | "approvable" | "done";

/** Each condition has a partial index of its own, and is asked for one page in that index's order. */
function readTasks(sql: Sql, viewer: Viewer, which: Which, after: Position, limit: number, ofRequest?: Fragment) {
  const done = which === "done";
  const approvable = sql`is_approval and delegation is distinct from 'pending'`;
  const at = sql(done ? "closed_at" : "opened_at");
  const page = (condition: Fragment) => sql`(
    select id, root_id, instance_id, definition_id, round_id, step, name, state, assignee, due_at, kind, is_approval, delegation, owner, held_for, ${at} as at
    from task where ${condition} and ${which === "approvable" ? approvable : sql`true`}
    and (${at}, id) < (${after.at}::timestamptz, ${after.id})
    and ${ofRequest ? sql`exists (select from instance where instance.id = task.root_id and ${ofRequest})` : sql`true`}
    order by ${at} desc, id desc limit ${limit})`;
  const found = done
    ? page(sql`actor = ${viewer.id} and ${inTenant(sql, viewer, "task")}`)
    : sql`(${page(holds(sql, viewer))} union all ${page(isOffered(sql, viewer))} union all ${page(standsIn(sql, viewer))})`;
  return sql<InboxTask[]>`
    select id, root_id as "requestId", step, name, state, assignee, due_at as "dueAt", at, kind,
      is_approval as "isApproval", instance_id as "instanceId", definition_id as "definitionId",
      coalesce(delegation = 'pending', false) as "isDelegated",
      case when delegation = 'pending' then owner else coalesce(held_for, assignee) end as "heldFor",
      (select ${sql.unsafe(engineSql.revision)} from instance where instance.id = root_id) as revision,
      (select standing->'progress' from round where id = round_id and state = 'open' and (tally->'seats')::int > 1) as progress
    from ${found} found order by at desc, id desc limit ${limit}`;
}

const tasksWhere = (context: Context, viewer: Viewer, which: Which, search: string, after: Position, size: number) =>
  searchedPage(context, viewer, { search, after, size }, (...part) => readTasks(context.sql, viewer, which, ...part));

const taskPaging = z.object({
  after: cursor.optional(),
  limit: z.coerce.number().int().min(1).max(500).default(100),
});

/** The viewer's open tasks, held or offered, newest first. */
export function openTasks(context: Context, viewer: Viewer, input: Record<string, unknown>): Promise<Page<InboxTask>> {
  const { after = beforeEverything, limit } = parseInput(taskPaging, input);
  return tasksWhere(context, viewer, "open", "", after, limit);
}

export interface InboxRow {
  request: RequestRow;
  task?: InboxTask;
  /** The person in whose place the viewer has the task. */
  for?: Named;
}

const listing = z.object({
  tab: z.enum(["todo", "done", "copied", "mine"]),
  search: text(200).default(""),
  after: cursor.optional(),
});
export type InboxTab = z.output<typeof listing>["tab"];

export async function listInbox(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof listing>,
): Promise<Page<InboxRow>> {
  const { sql } = context;
  const { tab, search, after = beforeEverything } = parseInput(listing, input);
  let page: Page<{ id: string; task?: InboxTask }>;
  if (tab === "mine" || tab === "copied") {
    const read = (from: Position, limit: number, condition?: Fragment) => sql<(Position & { requestId: string })[]>`
      select id, id as "requestId", started_at as at from instance where ${(tab === "mine" ? isOwn : isCopied)(sql, viewer)}
      and (started_at, id) < (${from.at}::timestamptz, ${from.id}) and ${condition ?? sql`true`}
      order by started_at desc, id desc limit ${limit}`;
    page = await searchedPage(context, viewer, { search, after, size: pageSize }, read);
  } else {
    const { items, next } = await tasksWhere(
      context,
      viewer,
      tab === "done" ? "done" : "open",
      search,
      after,
      pageSize,
    );
    page = { items: items.map((task) => ({ id: task.requestId, task })), next };
  }
  return { items: await rowsOf(context, viewer, page.items), next: page.next };
}

/** As many of the viewer's approvals as can be approved at once, newest first. */
export async function listApprovable(context: Context, viewer: Viewer, search: string): Promise<InboxRow[]> {
  const wanted = parseInput(listing.shape.search, search);
  const { items } = await tasksWhere(context, viewer, "approvable", wanted, beforeEverything, mostApproved);
  const rows = await rowsOf(
    context,
    viewer,
    items.map((task) => ({ id: task.requestId, task })),
  );
  return rows.filter(({ request }) => !request.suspended);
}

async function rowsOf(
  context: Context,
  viewer: Viewer,
  found: { id: string; task?: InboxTask }[],
): Promise<InboxRow[]> {
  const ids = found.map(({ id }) => id);
  const projections = await project(context, viewer, ids);
  const requests = await requestRows(context, viewer, ids, projections);
  const person = await peopleNamed(
    context,
    tenantOf(viewer),
    found.map(({ task }) => task?.heldFor),
  );
  return found.flatMap(({ id, task }) => {
    const request = requests.get(id);
    const holder = task?.heldFor ?? viewer.id;
    const shown = task && { ...task, dueAt: projections.of(id).dueAt(task) };
    return request ? { request, task: shown, for: holder === viewer.id ? undefined : person(holder) } : [];
  });
}

/** Counting stops at `mostCounted`, so that it costs the same however much is stored. */
export async function inboxCounts({ sql }: Context, viewer: Viewer): Promise<Record<InboxTab, number>> {
  // In an index's order, or the planner scans the table in the hope of finding enough near its start.
  const count = (table: string, condition: Fragment, order?: string) => sql`(select count(*)::int from (
    select from ${sql(table)} where ${condition} ${order ? sql`order by ${sql(order)} desc` : sql``} limit ${mostCounted}) found)`;
  const [counts = { todo: 0, done: 0, copied: 0, mine: 0 }] = await sql<Record<InboxTab, number>[]>`select
    ${count("task", holds(sql, viewer), "opened_at")} + ${count("task", isOffered(sql, viewer))}
      + ${count("task", standsIn(sql, viewer))} as todo,
    ${count("task", sql`actor = ${viewer.id} and ${inTenant(sql, viewer, "task")}`, "closed_at")} as done,
    ${count("instance", isCopied(sql, viewer))} as copied,
    ${count("instance", isOwn(sql, viewer), "started_at")} as mine`;
  return counts;
}
