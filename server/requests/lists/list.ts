import type { Sql } from "postgres";
import { z } from "zod";
import { engineSql } from "../../../engine/host.ts";
import { peopleNamed } from "../../directory/names.ts";
import { managesAny, overseen, tenantOf, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { uncompiled } from "../../platform/database/uncompiled.ts";
import { checkOrder, day, dayAfter, startOf, zone } from "../../platform/days.ts";
import { invalid, parseInput, reference, text } from "../../platform/input.ts";
import { beforeEverything, cursor, pageOf, pageSize, positionAt } from "../../platform/paging.ts";
import { hasIncident, stepNameOf } from "../views/waits.ts";
import { isOverdue, ofProcess, placeStates, placesIn, versionsInUse } from "./conditions.ts";
import { needsOwner } from "./needs-owner.ts";
import { requestRows } from "./rows.ts";
import { matchesOverseen } from "./search.ts";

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
  if (status === "needs-owner") return sql`id in (select root_id from task where ${needsOwner(sql)})`;
  if (status === "overdue") return sql`id in (select root_id from task where ${isOverdue(sql, now)})`;
  if (status === "failed") return hasIncident(sql);
  if (status === "returned") return sql.unsafe(engineSql.isReturned);
  if (status === "running") return sql`status = 'running' and ${sql.unsafe(engineSql.status)} = 'running'`;
  return status === "suspended" ? sql`suspended` : sql`status = ${status}`;
}

function isPlaced(sql: Sql, { process, element, at }: Filters, now: Date) {
  if (!element) return ofProcess(sql, process);
  if (!process) throw invalid("element", "needs a process");
  return sql`id in (select root_id from ${placesIn(sql, process, now)} place where element_id = ${element} and place.state = ${at})`;
}

export type RequestListing = Awaited<ReturnType<typeof listRequests>>;

export async function listRequests(context: Context, viewer: Viewer, input: Record<string, unknown>) {
  const { sql, clock } = context;
  const filters = parseInput(requestFilters, input);
  const {
    search,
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
  const found = await uncompiled(
    sql,
    sql<{ id: string }[]>`
    select id from instance where (started_at, id) < (${after.at}::timestamptz, ${after.id})
    and ${overseen(sql, viewer)} and ${matchesOverseen(sql, search)} and ${isPlaced(sql, filters, clock.now())}
    and ${status ? hasStatus(sql, status, clock.now()) : any} and ${requester ? sql`requester = ${requester}` : any}
    and ${holder ? sql`id in (select root_id from task where state = 'open' and ${holder} in (assignee, owner))` : any}
    and ${from ? sql`started_at >= ${startOf(from, zone)}::timestamptz` : any}
    and ${until ? sql`started_at < ${startOf(dayAfter(until), zone)}::timestamptz` : any}
    order by started_at desc, id desc limit ${pageSize + 1}`,
  );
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
