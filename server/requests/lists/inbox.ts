import type { Fragment, Sql } from "postgres";
import { z } from "zod";
import type { Named } from "../../../engine/base/named.ts";
import { engineSql } from "../../../engine/host.ts";
import { peopleNamed } from "../../directory/names.ts";
import { tenantOf, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { byIndex } from "../../platform/database/by-index.ts";
import { checkOrder, day, dayAfter, startOf, zone } from "../../platform/days.ts";
import { parseInput, reference, text } from "../../platform/input.ts";
import { inLane } from "../../platform/lanes.ts";
import { processNameSql } from "../../platform/language.ts";
import { beforeEverything, cursor, type Page, type Position, pageSize } from "../../platform/paging.ts";
import { catalogue } from "../../processes/catalogue.ts";
import { statusSchema } from "../api-shapes.ts";
import { mostApproved } from "../commands/bulk.ts";
import { project } from "../projection.ts";
import { ofProcess } from "./conditions.ts";
import { donePages } from "./done.ts";
import { type OwnPart, partsIn, sharesIn } from "./own-part.ts";
import { inTenant, type RequestRow, requestRows } from "./rows.ts";
import { type Part, type Search, searchedPage, searchFor } from "./search.ts";
import { allOf, among, firstOf } from "./shortlists.ts";
import { type InboxTask, readTasks } from "./to-do.ts";

export const inboxTab = z.enum(["todo", "done", "copied", "mine"]);
export type InboxTab = z.output<typeof inboxTab>;

export const inboxFilters = z.object({
  search: text(200).default(""),
  process: reference.optional(),
  status: statusSchema.optional(),
  /** The first and last day on which the request may have been made. */
  from: day.optional(),
  until: day.optional(),
  zone: zone.optional(),
});
type Filters = z.output<typeof inboxFilters>;
export type InboxFilters = Partial<Record<keyof Filters, string>>;

export interface InboxRow {
  tab: InboxTab;
  request: RequestRow;
  /** When the task opened, the viewer last took part, or else the request was made. */
  at: Date;
  /** In To do. */
  task?: InboxTask;
  /** In Done and Copied to me. */
  part?: Pick<OwnPart, "kind" | "step" | "fate"> & { person?: Named };
  /** The person in whose place the viewer has the task, or had it. */
  for?: Named;
}

/** The filters, ready for any tab. */
interface Narrowing {
  search?: Search;
  /** On `instance`. */
  conditions: Fragment[];
  since?: Date;
}

/** The plain inbox is on the way to every vote, so it does not wait behind searches. */
function narrowed<Result>(
  context: Context,
  filters: Filters,
  read: (context: Context, narrowing: Narrowing) => Promise<Result>,
) {
  const { search, process, status, from, until, zone = context.settings.timeZone } = filters;
  if (!(search || process || status || from || until)) return read(context, { conditions: [] });
  if (from && until) checkOrder(from, until);
  return inLane(context, "searches", async (context) => {
    const { sql } = context;
    const since = from ? startOf(from, zone) : undefined;
    const hasStatus = (status: string) =>
      status === "returned"
        ? sql`${sql.unsafe(engineSql.isReturned)}`
        : sql`${sql.unsafe(engineSql.status)} = ${status}`;
    const conditions = [
      process && ofProcess(sql, process),
      status && hasStatus(status),
      since && sql`instance.started_at >= ${since}::timestamptz`,
      until && sql`instance.started_at < ${startOf(dayAfter(until), zone)}::timestamptz`,
    ].flatMap((each) => (each ? [each] : []));
    return read(context, { conditions, since, search: search ? await searchFor(context, search, zone) : undefined });
  });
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

type Found = Position & { requestId: string; task?: InboxTask };

/** "approvable" is the part of To do that can be approved at once. */
type List = InboxTab | "approvable";

async function readPart(sql: Sql, viewer: Viewer, list: List, part: Part): Promise<Found[]> {
  if (list === "todo" || list === "approvable") {
    const tasks = await readTasks(sql, viewer, list === "todo" ? "open" : list, part);
    return tasks.map((task) => ({ at: task.at, id: task.id, requestId: task.requestId, task }));
  }
  const pages = list === "done" ? donePages(sql, viewer, part) : requestPages(sql, viewer, list, part);
  return byIndex(
    sql,
    sql<
      Found[]
    >`select distinct at, id, id as "requestId" from (${pages}) pages order by at desc, id desc limit ${part.limit}`,
  );
}

/** The names under which the search index has a list's requests. */
function namesOf({ id, groups, standsInFor = [] }: Viewer, list: List): string[] {
  if (list === "mine" || list === "copied") return [`${list}:${id}`];
  return [id, ...groups.map((group) => `group:${group}`), ...(list === "done" ? [] : standsInFor)];
}

function find(
  context: Context,
  viewer: Viewer,
  list: List,
  { search, conditions, since }: Narrowing,
  { after = beforeEverything, size = pageSize }: { after?: Position; size?: number } = {},
): Promise<Page<Found>> {
  const { sql } = context;
  return searchedPage(context, viewer, { search, after, size, names: namesOf(viewer, list) }, (part) => {
    const all = [...conditions, ...(part.condition ? [part.condition] : [])];
    return readPart(sql, viewer, list, { ...part, since, condition: all.length ? allOf(sql, all) : undefined });
  });
}

async function rowsOf(context: Context, viewer: Viewer, tab: InboxTab, found: Found[]): Promise<InboxRow[]> {
  if (!found.length) return [];
  const ids = found.map(({ requestId }) => requestId);
  const projections = await project(context, viewer, ids);
  const requests = await requestRows(context, viewer, ids, projections);
  let parts = new Map<string, OwnPart>();
  if (tab === "done") parts = await partsIn(context, viewer, found, projections);
  if (tab === "copied") parts = await sharesIn(context, viewer, found);
  const person = await peopleNamed(context, tenantOf(viewer), [
    ...found.map(({ task }) => task?.heldFor),
    ...[...parts.values()].flatMap((part) => [part.person, part.for]),
  ]);
  const named = (id?: string | null) => (id ? person(id) : undefined);
  return found.flatMap(({ requestId, at, task }) => {
    const [request, part, projection] = [requests.get(requestId), parts.get(requestId), projections.of(requestId)];
    if (!request) return [];
    const holder = task?.heldFor ?? part?.for;
    return {
      tab,
      request,
      at,
      task: task && { ...task, name: projection.taskName(task), dueAt: projection.dueAt(task) },
      part: part && { kind: part.kind, step: part.step, fate: part.fate, person: named(part.person) },
      for: holder === viewer.id ? undefined : named(holder),
    };
  });
}

const taskListing = inboxFilters.extend({
  after: cursor.optional(),
  limit: z.coerce.number().int().min(1).max(500).default(100),
});

/** The viewer's open tasks, held or offered, newest first. */
export function openTasks(context: Context, viewer: Viewer, input: Record<string, unknown>): Promise<Page<InboxTask>> {
  const { after, limit: size, ...filters } = parseInput(taskListing, input);
  return narrowed(context, filters, async (context, narrowing) => {
    const { items, next } = await find(context, viewer, "todo", narrowing, { after, size });
    return { items: items.flatMap(({ task }) => task ?? []), next };
  });
}

/** What a search has found in another tab than the open one. */
export interface Elsewhere {
  tab: InboxTab;
  /** The first few. */
  items: InboxRow[];
  /** It stops at a page. */
  count: number;
  hasMore: boolean;
}

const shownElsewhere = 5;

const listing = inboxFilters.extend({ tab: inboxTab, after: cursor.optional() });

/** A page of one tab. A search also covers the others. */
export function listInbox(
  context: Context,
  viewer: Viewer,
  input: InboxFilters & { tab: InboxTab; after?: string },
): Promise<Page<InboxRow> & { elsewhere: Elsewhere[] }> {
  const { tab, after, ...filters } = parseInput(listing, input);
  return narrowed(context, filters, async (context, narrowing) => {
    const { items, next } = await find(context, viewer, tab, narrowing, { after });
    const elsewhere: Elsewhere[] = [];
    for (const other of narrowing.search ? inboxTab.exclude([tab]).options : []) {
      const { items, next } = await find(context, viewer, other, narrowing);
      const first = await rowsOf(context, viewer, other, items.slice(0, shownElsewhere));
      elsewhere.push({ tab: other, items: first, count: items.length, hasMore: next !== null });
    }
    return { items: await rowsOf(context, viewer, tab, items), next, elsewhere };
  });
}

/** Its position is a tab's name, and after a colon the position in that tab. */
const acrossTabs = inboxFilters.extend({
  tab: inboxTab.optional(),
  after: z
    .string()
    .transform((text) => text.split(":"))
    .pipe(z.tuple([inboxTab, z.union([z.literal("").transform(() => undefined), cursor])]))
    .optional(),
});

/** For programs: one tab, or all of them one after another. */
export function listAcrossTabs(
  context: Context,
  viewer: Viewer,
  input: Record<string, unknown>,
): Promise<Page<InboxRow>> {
  const { tab: only, after: [first, position] = [], ...filters } = parseInput(acrossTabs, input);
  const tabs = only ? [only] : inboxTab.options.slice(inboxTab.options.indexOf(first ?? "todo"));
  return narrowed(context, filters, async (context, narrowing) => {
    const items: InboxRow[] = [];
    for (const tab of tabs) {
      if (items.length === pageSize) return { items, next: `${tab}:` };
      const after = tab === first ? position : undefined;
      const page = await find(context, viewer, tab, narrowing, { after, size: pageSize - items.length });
      items.push(...(await rowsOf(context, viewer, tab, page.items)));
      if (page.next) return { items, next: `${tab}:${page.next}` };
    }
    return { items, next: null };
  });
}

/** As many of the viewer's approvals as can be approved at once, newest first. */
export function listApprovable(context: Context, viewer: Viewer, input: InboxFilters): Promise<InboxRow[]> {
  return narrowed(context, parseInput(inboxFilters, input), async (context, narrowing) => {
    const { items } = await find(context, viewer, "approvable", narrowing, { size: mostApproved });
    return (await rowsOf(context, viewer, "todo", items)).filter(({ request }) => !request.suspended);
  });
}

const mostLookedAt = 300;

/**
 * What the filter by process offers: those of the viewer's newest requests in each tab, and the one that is `chosen`.
 * If a tab goes back further, also all that they can start.
 */
export async function inboxProcesses(context: Context, viewer: Viewer, chosen?: string) {
  const { sql } = context;
  const tabs: Found[][] = [];
  for (const tab of inboxTab.options)
    tabs.push(await readPart(sql, viewer, tab, { after: beforeEverything, limit: mostLookedAt }));
  const startable = tabs.some(({ length }) => length === mostLookedAt) ? await catalogue(context, viewer) : [];
  const requestIds = tabs.flat().map(({ requestId }) => requestId);
  const ids = [...startable.map(({ id }) => id), parseInput(reference.optional(), chosen) ?? ""];
  const processes = await sql<{ id: string; name: string }[]>`
    select process.id, newest.name from process cross join lateral (
      select ${processNameSql(context)} as name from definition where process_id = process.id order by deleted, version desc limit 1) newest
    where tenant = coalesce(${tenantOf(viewer) ?? null}, tenant) and process.id = any(${ids}::text[] || array(
      select distinct process_id from instance join definition on definition.id = definition_id
      where instance.id = any(${requestIds}::text[])))
    order by 2, 1`;
  return [...processes];
}
