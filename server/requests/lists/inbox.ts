import type { Fragment, Sql } from "postgres";
import { z } from "zod";
import type { Named } from "../../../engine/base/named.ts";
import type { Task } from "../../../engine/host.ts";
import { engineSql, mayClaim, mayStandIn } from "../../../engine/host.ts";
import type { Standing } from "../../../engine/policies/policy.ts";
import { peopleNamed } from "../../directory/names.ts";
import { isCovered, tenantOf, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { byIndex, rowsBy } from "../../platform/database/by-index.ts";
import { parseInput, text } from "../../platform/input.ts";
import { inLane } from "../../platform/lanes.ts";
import { beforeEverything, cursor, mostCounted, type Page, type Position, pageSize } from "../../platform/paging.ts";
import { mostApproved } from "../commands/bulk.ts";
import { project } from "../projection.ts";
import { inTenant, type RequestRow, requestRows } from "./rows.ts";
import { type Part, searchedPage } from "./search.ts";
import { among, firstOf, groupKey, unionOf } from "./shortlists.ts";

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

const hasDone = (sql: Sql, viewer: Viewer) => sql`actor = ${viewer.id} and ${inTenant(sql, viewer, "task")}`;

type Which = "open" | "approvable" | "done";

/** The names under which tasks reach the viewer, as the search index spells them. */
const namesOf = ({ id, groups, standsInFor = [] }: Viewer, which: Which) =>
  which === "done" ? [id] : [id, ...groups.map((group) => `group:${group}`), ...standsInFor];

/** A query of `at` and `id` with a page of each way in which tasks reach the viewer. Each has an index in that order. */
function taskPages(sql: Sql, viewer: Viewer, which: Which, { after, limit, condition, only }: Part) {
  const at = sql(which === "done" ? "closed_at" : "opened_at");
  const isWanted = sql`${which === "approvable" ? sql`is_approval and delegation is distinct from 'pending'` : sql`true`}
    and ${condition ? sql`(select ${condition} from instance where instance.id = task.root_id)` : sql`true`}`;
  const page = (way: Fragment, tasks = sql`task`) => sql`(
    select ${at} as at, id from ${tasks} where ${way} and ${isWanted} and (${at}, id) < (${after.at}::timestamptz, ${after.id})
    order by ${at} desc, id desc limit ${limit})`;
  const isRead = (name: string) => only?.common.includes(name) ?? true;
  const pages: Fragment[] = [];
  if (only) {
    const isOpen = sql`(${holds(sql, viewer)} or ${isOffered(sql, viewer)} or ${standsIn(sql, viewer)})`;
    const tasks = rowsBy(sql, "task", sql`root_id = any(${only.requestIds}::text[])`);
    pages.push(page(which === "done" ? hasDone(sql, viewer) : isOpen, tasks));
  }
  if (isRead(viewer.id)) pages.push(page((which === "done" ? hasDone : holds)(sql, viewer)));
  if (which === "done") return unionOf(sql, pages);

  const groups = viewer.groups.filter((group) => isRead(`group:${group}`));
  const candidates = [viewer.id, ...groups.map((group) => groupKey(viewer.tenant, group))];
  // A task that is offered to several of them counts under the first.
  pages.push(sql`select page.* from unnest(${candidates}::text[]) with ordinality as candidate (name, place) cross join lateral (
    select offer.at, offer.id from shortlist offer cross join lateral (
      select from ${rowsBy(sql, "task", sql`id = offer.id`)} where case when ${isWanted} then ${isOffered(sql, viewer)} end
      and (place = 1 or not (${viewer.id} = any(candidate_users) or candidate_groups && (${groups}::text[])[:place - 2])) offset 0) wanted
    where list = case place when 1 then 'offered' else 'offered-to-group' end and offer.name = candidate.name
      and (offer.at, offer.id) < (${after.at}::timestamptz, ${after.id})
    order by offer.at desc, offer.id desc limit ${limit}) page`);
  const absent = [...new Set(viewer.standsInFor)].filter(isRead);
  if (absent.length)
    pages.push(sql`select page.* from unnest(${absent}::text[]) absent
      cross join lateral ${page(sql`assignee = absent and ${standsIn(sql, viewer)}`)} page`);
  return unionOf(sql, pages);
}

function requestPages(sql: Sql, viewer: Viewer, tab: "mine" | "copied", { condition, only, ...page }: Part) {
  const wanted = { ...page, condition: sql`${inTenant(sql, viewer, "instance")} and ${condition ?? sql`true`}` };
  const rows =
    tab === "mine"
      ? sql`select started_at as at, id from instance where requester = ${viewer.id}`
      : sql`select at, id from shortlist where list = 'copied' and name = ${viewer.id}`;
  if (!only || only.common.length) return firstOf(sql, rows, wanted);
  const listed = sql`select id from unnest(${only.requestIds}::text[]) few (request) cross join lateral (
    select id from (${rows}) listed where id = request and at = (select started_at from instance where id = request) offset 0) listed`;
  return among(sql, listed)(wanted);
}

function readTasks(sql: Sql, viewer: Viewer, which: Which, part: Part) {
  const tasks = sql<InboxTask[]>`
    select id, root_id as "requestId", step, name, state, assignee, due_at as "dueAt", at, kind,
      is_approval as "isApproval", instance_id as "instanceId", definition_id as "definitionId",
      coalesce(delegation = 'pending', false) as "isDelegated",
      case when delegation = 'pending' then owner else coalesce(held_for, assignee) end as "heldFor",
      (select ${sql.unsafe(engineSql.revision)} from instance where instance.id = root_id) as revision,
      (select standing->'progress' from round where id = round_id and state = 'open' and (tally->>'seats')::int > 1) as progress
    from (select distinct at, id from (${taskPages(sql, viewer, which, part)}) pages order by at desc, id desc limit ${part.limit}) found (at, task_id)
    cross join lateral ${rowsBy(sql, "task", sql`id = task_id`)} order by at desc, id desc`;
  return byIndex(sql, tasks);
}

const tasksWhere = (context: Context, viewer: Viewer, which: Which, search: string, after: Position, size: number) =>
  searchedPage(context, viewer, { search, after, size, names: namesOf(viewer, which) }, (part) =>
    readTasks(context.sql, viewer, which, part),
  );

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

export async function listInbox(context: Context, viewer: Viewer, input: z.input<typeof listing>) {
  const asked = parseInput(listing, input);
  // The plain inbox is on the way to every vote, so it does not wait behind searches.
  const read = (context: Context) => inboxPage(context, viewer, asked);
  return asked.search ? inLane(context, "searches", read) : read(context);
}

async function inboxPage(
  context: Context,
  viewer: Viewer,
  { tab, search, after = beforeEverything }: z.output<typeof listing>,
): Promise<Page<InboxRow>> {
  const { sql } = context;
  let page: Page<{ id: string; task?: InboxTask }>;
  if (tab === "mine" || tab === "copied") {
    const read = (part: Part) =>
      byIndex(
        sql,
        sql<
          (Position & { requestId: string })[]
        >`select at, id, id as "requestId" from ${requestPages(sql, viewer, tab, part)} page`,
      );
    page = await searchedPage(context, viewer, { search, after, size: pageSize, names: [`${tab}:${viewer.id}`] }, read);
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
    const { dueAt, taskName } = projections.of(id);
    const shown = task && { ...task, name: taskName(task), dueAt: dueAt(task) };
    return request ? { request, task: shown, for: holder === viewer.id ? undefined : person(holder) } : [];
  });
}

const counted = { after: beforeEverything, limit: mostCounted };

const countOf = (sql: Sql, pages: Fragment) =>
  sql`(select count(*)::int from (select from (${pages}) pages limit ${mostCounted}) first)`;

/** What every page shows. */
export async function countToDo({ sql }: Context, viewer: Viewer): Promise<number> {
  const todo = countOf(sql, taskPages(sql, viewer, "open", counted));
  const [row] = await byIndex(sql, sql<{ count: number }[]>`select ${todo} as count`);
  return row?.count ?? 0;
}

export async function inboxCounts({ sql }: Context, viewer: Viewer): Promise<Record<InboxTab, number>> {
  const [counts = { todo: 0, done: 0, copied: 0, mine: 0 }] = await byIndex(
    sql,
    sql<Record<InboxTab, number>[]>`select
    ${countOf(sql, taskPages(sql, viewer, "open", counted))} as todo,
    ${countOf(sql, taskPages(sql, viewer, "done", counted))} as done,
    ${countOf(sql, requestPages(sql, viewer, "copied", counted))} as copied,
    ${countOf(sql, requestPages(sql, viewer, "mine", counted))} as mine`,
  );
  return counts;
}
