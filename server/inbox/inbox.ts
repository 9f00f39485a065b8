import type { Fragment, Sql } from "postgres";
import { z } from "zod";
import type { Standing } from "../../engine/countersign/policy.ts";
import type { Task } from "../../engine/runtime/records.ts";
import type { Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { parseInput, text } from "../input.ts";
import { beforeEverything, cursor, type Page, pageOf, pageSize, positionAt } from "../paging.ts";
import { mayClaim, mayStandIn, mostCounted } from "../requests/needs-owner.ts";
import { inTenant, matches, type RequestRow, requestRows } from "../requests/rows.ts";

export interface InboxTask extends Pick<Task, "id" | "step" | "name" | "state" | "assignee" | "dueAt"> {
  requestId: string;
  /** When it was opened or, once done, decided. */
  at: Date;
  progress: Standing["progress"] | null;
}

type Position = typeof beforeEverything;

const holds = (sql: Sql, viewer: Viewer) =>
  sql`state = 'open' and assignee = ${viewer.id} and ${inTenant(sql, viewer, "task")}`;

/** Those of people whom the viewer stands in for, as far as SQL can tell that the viewer may take them. */
const standsIn = (
  sql: Sql,
  viewer: Viewer,
) => sql`state = 'open' and assignee = any(${viewer.standsInFor ?? []}::text[])
  and ${inTenant(sql, viewer, "task")} and ${mayStandIn(sql, viewer.id)}`;

const isOffered = (
  sql: Sql,
  viewer: Viewer,
) => sql`state = 'open' and assignee is null and ${inTenant(sql, viewer, "task")}
  and (candidate_users && ${[viewer.id]}::text[] or candidate_groups && ${viewer.groups}::text[] and tenant = ${viewer.tenant})
  and ${mayClaim(sql, viewer.id)}`;

/** Each condition has a partial index of its own, and is asked for one page in that index's order. */
async function tasksWhere(
  { sql }: Context,
  viewer: Viewer,
  done: boolean,
  search: string,
  after: Position,
  size: number,
) {
  const at = sql(done ? "closed_at" : "opened_at");
  const page = (condition: Fragment) => sql`(
    select id, root_id, round_id, step, name, state, assignee, due_at, ${at} as at from task
    where ${condition} and (${at}, id) < (${after.at}::timestamptz, ${after.id})
    and ${search ? sql`exists (select from instance where instance.id = task.root_id and ${matches(sql, viewer, search)})` : sql`true`}
    order by ${at} desc, id desc limit ${size + 1})`;
  const found = done
    ? page(sql`actor = ${viewer.id} and ${inTenant(sql, viewer, "task")}`)
    : sql`(${page(holds(sql, viewer))} union all ${page(isOffered(sql, viewer))} union all ${page(standsIn(sql, viewer))})`;
  const tasks = await sql<InboxTask[]>`
    select id, root_id as "requestId", step, name, state, assignee, due_at as "dueAt", at,
      (select standing->'progress' from round where id = round_id and state = 'open' and (tally->'seats')::int > 1) as progress
    from ${found} found order by at desc, id desc limit ${size + 1}`;
  return pageOf([...tasks], size, (task) => positionAt(task.at, task.id));
}

export const taskPaging = z.object({
  after: cursor.optional(),
  limit: z.coerce.number().int().min(1).max(500).default(100),
});

/** The viewer's open tasks, held or offered, newest first. */
export function openTasks(context: Context, viewer: Viewer, input: Record<string, unknown>): Promise<Page<InboxTask>> {
  const { after = beforeEverything, limit } = parseInput(taskPaging, input);
  return tasksWhere(context, viewer, false, "", after, limit);
}

export interface InboxRow {
  request: RequestRow;
  task?: InboxTask;
}

const listing = z.object({
  tab: z.enum(["todo", "done", "mine"]),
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
  if (tab === "mine") {
    const found = await sql<{ id: string; at: Date }[]>`
      select id, started_at as at from instance where requester = ${viewer.id} and ${inTenant(sql, viewer, "instance")}
      and (started_at, id) < (${after.at}::timestamptz, ${after.id}) and ${matches(sql, viewer, search)}
      order by started_at desc, id desc limit ${pageSize + 1}`;
    page = pageOf([...found], pageSize, ({ at, id }) => positionAt(at, id));
  } else {
    const { items, next } = await tasksWhere(context, viewer, tab === "done", search, after, pageSize);
    page = { items: items.map((task) => ({ id: task.requestId, task })), next };
  }
  const requests = await requestRows(
    context,
    viewer,
    page.items.map(({ id }) => id),
  );
  const items = page.items.flatMap(({ id, task }) => {
    const request = requests.get(id);
    return request ? { request, task } : [];
  });
  return { items, next: page.next };
}

/** Counting stops at `mostCounted`, so that it costs the same however much is stored. */
export async function inboxCounts({ sql }: Context, viewer: Viewer): Promise<Record<InboxTab, number>> {
  const count = (table: string, condition: Fragment) =>
    sql`(select count(*)::int from (select from ${sql(table)} where ${condition} limit ${mostCounted}) found)`;
  const [counts = { todo: 0, done: 0, mine: 0 }] = await sql<Record<InboxTab, number>[]>`select
    ${count("task", holds(sql, viewer))} + ${count("task", isOffered(sql, viewer))}
      + ${count("task", standsIn(sql, viewer))} as todo,
    ${count("task", sql`actor = ${viewer.id} and ${inTenant(sql, viewer, "task")}`)} as done,
    ${count("instance", sql`requester = ${viewer.id} and ${inTenant(sql, viewer, "instance")}`)} as mine`;
  return counts;
}
