import type { Fragment, Sql } from "postgres";
import { z } from "zod";
import { engineSql } from "../../../engine/host.ts";
import { peopleNamed } from "../../directory/names.ts";
import { managesAny, overseen, tenantOf, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { checkOrder, day, dayAfter, startOf, zone } from "../../platform/days.ts";
import { invalid, parseInput, reference, text } from "../../platform/input.ts";
import { beforeEverything, cursor, pageOf, pageSize, positionAt } from "../../platform/paging.ts";
import { hasIncident, stepNameOf } from "../views/waits.ts";
import { isOverdue, ofProcess, placeStates, placesOf, tasksIn, versionsInUse } from "./conditions.ts";
import { hasUnownedTask, maybeUnowned } from "./needs-owner.ts";
import { requestRows } from "./rows.ts";
import { searchOverseen } from "./search.ts";
import { overdueRequests, type Source, shortlisted } from "./shortlists.ts";
import { everyRequest, heldBy, indexed, versionsFor, versionsPlacedIn } from "./sources.ts";

const statuses = ["running", "returned", "approved", "rejected", "withdrawn", "cancelled", "completed"] as const;

export const requestFilters = z.object({
  search: text(200).default(""),
  status: z.enum([...statuses, "needs-owner", "overdue", "failed", "suspended"]).optional(),
  process: reference.optional(),
  /** An element of that process, and how a request stands there. */
  element: reference.optional(),
  at: z.enum(placeStates).default("waiting"),
  requester: reference.optional(),
  /** Someone who has an open task in the request, or has delegated one. */
  holder: reference.optional(),
  /** The first and last day on which it may have started. */
  from: day.optional(),
  until: day.optional(),
  zone: zone.optional(),
  after: cursor.optional(),
});

type Filters = z.output<typeof requestFilters>;

function hasStatus(sql: Sql, status: string, now: Date) {
  if (status === "needs-owner") return hasUnownedTask(sql);
  if (status === "overdue") return hasTask(sql, isOverdue(sql, now));
  if (status === "failed") return hasIncident(sql);
  if (status === "returned") return sql.unsafe(engineSql.isReturned);
  if (status === "running") return sql`status = 'running' and ${sql.unsafe(engineSql.status)} = 'running'`;
  return status === "suspended" ? sql`suspended` : sql`status = ${status}`;
}

const hasTask = (sql: Sql, condition: Fragment) =>
  sql`exists (select from ${tasksIn(sql)} where ${condition} offset 0)`;

function isPlaced(sql: Sql, { process, element, at }: Filters, now: Date) {
  if (!element) return ofProcess(sql, process);
  if (!process) throw invalid("element", "needs a process");
  return sql`exists (select from ${placesOf(sql, process, now)} place where element_id = ${element} and place.state = ${at})`;
}

/** The index or shortlist that the filters narrow most. */
function sourceFor(sql: Sql, viewer: Viewer, { status, element, at, requester, holder }: Filters, now: Date): Source {
  const state = element && at !== "waiting" ? at : status;
  if (requester) return indexed(sql, sql`requester = ${requester}`);
  if (holder) return heldBy(sql, holder);
  if (state === "needs-owner") return maybeUnowned(sql);
  if (state === "overdue") return overdueRequests(sql, now);
  if (state === "failed" || state === "returned") return shortlisted(sql, state);
  if (state === "suspended") return indexed(sql, sql`suspended`);
  return everyRequest(sql, viewer, element ? "running" : state);
}

export type RequestListing = Awaited<ReturnType<typeof listRequests>>;

export async function listRequests(context: Context, viewer: Viewer, input: Record<string, unknown>) {
  const { sql, clock } = context;
  const filters = parseInput(requestFilters, input);
  const {
    search,
    process,
    element,
    status,
    requester,
    holder,
    from,
    until,
    zone = context.settings.timeZone,
    after = beforeEverything,
  } = filters;
  if (from && until) checkOrder(from, until);
  const any = sql`true`;
  const now = clock.now();
  const condition = sql`${overseen(sql, viewer)} and ${isPlaced(sql, filters, now)}
    and ${status ? hasStatus(sql, status, now) : any} and ${requester ? sql`requester = ${requester}` : any}
    and ${holder ? hasTask(sql, sql`state = 'open' and ${holder} in (assignee, owner)`) : any}`;
  const end = until ? { at: startOf(dayAfter(until), zone), id: "" } : beforeEverything;
  const found = await searchOverseen(context, search, sourceFor(sql, viewer, filters, now), {
    condition,
    after: end.at <= after.at ? end : after,
    since: from ? startOf(from, zone) : undefined,
    limit: pageSize + 1,
    ...(process && element
      ? await versionsPlacedIn(sql, viewer, process)
      : { versions: versionsFor(sql, viewer, process) }),
  });
  const rows = await requestRows(
    context,
    viewer,
    found.map(({ id }) => id),
  );
  const page = pageOf(
    found.flatMap(({ id }) => rows.get(id) ?? []),
    pageSize,
    ({ startedAt, id }) => positionAt(startedAt, id),
  );
  const person = await peopleNamed(context, tenantOf(viewer), [requester, holder]);
  // What the filters name, in words.
  const chosen = {
    people: [requester, holder].flatMap((id) => (id ? person(id) : [])),
    step: page.items.length ? await stepNameIn(context, filters) : undefined,
  };
  return { ...page, zone, chosen, mayFix: managesAny(viewer) };
}

/** The element's name in the newest version that has it. */
async function stepNameIn({ sql, engine: { repository } }: Context, { process, element }: Filters) {
  if (!process || !element) return undefined;
  for (const id of await versionsInUse(sql, process)) {
    const { model } = await repository.compiled(id);
    if (model.nodes.has(element)) return stepNameOf(model, element);
  }
}
