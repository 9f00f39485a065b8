import type { Fragment, Sql } from "postgres";
import { z } from "zod";
import { engineSql } from "../../../../engine/host.ts";
import { departmentAndBelow } from "../../../directory/department-search.ts";
import { overseen, tenantOf, type Viewer } from "../../../platform/access.ts";
import type { Context } from "../../../platform/context.ts";
import { checkOrder, day, dayAfter, startOf, zone } from "../../../platform/days.ts";
import { invalid, reference, text } from "../../../platform/input.ts";
import { nameSql } from "../../../platform/language.ts";
import { beforeEverything } from "../../../platform/paging.ts";
import { hasIncident } from "../../views/waits.ts";
import { isOverdue, ofProcess, placeStates, placesOf, tasksIn } from "../conditions.ts";
import { hasUnownedTask, maybeUnowned } from "../needs-owner.ts";
import { overseenMatching } from "../search.ts";
import { overdueRequests, type Source, shortlisted, type Wanted } from "../shortlists.ts";
import { everyRequest, heldBy, indexed, versionsFor, versionsPlacedIn } from "../sources.ts";
import { type Fields, fieldsOfProcess, isFieldKey } from "./fields.ts";
import { allOf, type FieldTests, fieldTests, where } from "./tests.ts";

// Which requests All requests is about. Its pages, its count, its sums and its export all ask here, so they agree.

export const statuses = ["running", "returned", "approved", "rejected", "withdrawn", "cancelled", "completed"] as const;

export const requestFilters = z.object({
  search: text(200).default(""),
  status: z.enum([...statuses, "needs-owner", "overdue", "failed", "suspended"]).optional(),
  process: reference.optional(),
  /** An element of that process, and how a request stands there. */
  element: reference.optional(),
  at: z.enum(placeStates).default("waiting"),
  requester: reference.optional(),
  /** The requester is in it now, or in one below it. */
  department: reference.optional(),
  /** Someone who has an open task in the request, or has delegated one. */
  holder: reference.optional(),
  /** The first and last day on which it may have started. */
  from: day.optional(),
  until: day.optional(),
  zone: zone.optional(),
  where: where.optional(),
});

export type Filters = z.output<typeof requestFilters>;

/** Keys of columns, with commas between them. */
export const keyList = text(8000)
  .transform((keys) => [...new Set(keys.split(",").filter(Boolean))])
  .refine((keys) => keys.length <= 100, "can name up to 100");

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

const isSeenDepartment = (sql: Sql, viewer: Viewer) =>
  sql`department.tenant = coalesce(${tenantOf(viewer) ?? null}, department.tenant)`;

/** Of the row `instance`, its requester's department as it is now. */
export const departmentOf = ({ sql, language }: Context, viewer: Viewer, column: "id" | "name" = "name") =>
  sql`(select ${column === "id" ? sql`department.id` : nameSql({ sql, language }, "department")}
    from person join department on department.id = department_id
    where person.id = instance.requester and ${isSeenDepartment(sql, viewer)})`;

const isOfDepartments = (sql: Sql, viewer: Viewer, ids: string[]) =>
  sql`(requester in (select person.id from person join department on department.id = department_id
    where department_id = any(${ids}::text[]) and ${isSeenDepartment(sql, viewer)})) is true`;

/** An index or a shortlist that has few requests beside those that the filters allow. */
function narrowSource(sql: Sql, { requester, holder }: Filters, state: string | undefined, now: Date) {
  if (requester) return indexed(sql, sql`requester = ${requester}`);
  if (holder) return heldBy(sql, holder);
  if (state === "needs-owner") return maybeUnowned(sql);
  if (state === "overdue") return overdueRequests(sql, now);
  if (state === "failed" || state === "returned") return shortlisted(sql, state);
  return state === "suspended" ? indexed(sql, sql`suspended`) : undefined;
}

export interface Selection {
  zone: string;
  fields: Fields;
  ofLine: FieldTests["ofLine"];
  /** For reading the newest first, a page at a time. They leave out the search, which `searchOverseen` adds. */
  source: Source;
  wanted: Omit<Wanted, "limit">;
  /** One condition on `instance`, for reading them all. It is wrapped, since awaiting a fragment would run it. */
  all(): Promise<{ condition: Fragment }>;
}

/** `keys` are the columns that the caller will ask about. The versions are compiled only if one is a field. */
export async function select(
  context: Context,
  viewer: Viewer,
  filters: Filters,
  keys: (string | undefined)[] | "all",
): Promise<Selection> {
  const { sql } = context;
  const { search, process, element, at, status, requester, department, holder, from, until } = filters;
  const { zone = context.settings.timeZone, where = {} } = filters;
  if (from && until) checkOrder(from, until);
  const needsFields = keys === "all" || [...keys, ...Object.keys(where)].some(isFieldKey);
  const fields = await fieldsOfProcess(context, viewer, needsFields ? process : undefined);
  const tests = fieldTests(sql, fields, where, zone);
  const now = context.clock.now();
  const wanted = {
    condition: allOf(sql, [
      overseen(sql, viewer),
      isPlaced(sql, filters, now),
      status && hasStatus(sql, status, now),
      requester && sql`requester = ${requester}`,
      department && isOfDepartments(sql, viewer, await departmentAndBelow(sql, department)),
      holder && hasTask(sql, sql`state = 'open' and ${holder} in (assignee, owner)`),
      tests.condition,
    ]),
    after: until ? { at: startOf(dayAfter(until), zone), id: "" } : beforeEverything,
    since: from ? startOf(from, zone) : undefined,
    ...(process && element
      ? await versionsPlacedIn(sql, viewer, process)
      : { versions: versionsFor(sql, viewer, process) }),
  };
  const narrow = narrowSource(sql, filters, element && at !== "waiting" ? at : status, now);

  async function all() {
    const { condition, after, since } = wanted;
    const found = search ? await overseenMatching(context, search) : undefined;
    const listed = narrow?.({ ...wanted, limit: 1e9 });
    const parts = [
      found?.requestIds && sql`instance.id = any(${found.requestIds}::text[])`,
      listed ? sql`instance.id = any(array(select id from (${listed}) listed))` : condition,
      element && sql`status = 'running'`,
      since && sql`started_at >= ${since}::timestamptz`,
      until && sql`started_at < ${after.at}::timestamptz`,
      found?.condition,
    ];
    return { condition: allOf(sql, parts) };
  }
  const source = narrow ?? everyRequest(sql, viewer, element ? "running" : status);
  return { zone, fields, ofLine: tests.ofLine, source, wanted, all };
}
