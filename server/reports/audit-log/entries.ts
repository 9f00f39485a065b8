import type { Fragment, Sql } from "postgres";
import { z } from "zod";
import { auditActions } from "../../../common/audit-actions.ts";
import { auditKinds } from "../../../common/audit-text.ts";
import { type EntryView, entryViews, type StoredEntry } from "../../directory/audit-views.ts";
import { holdsName, peopleWith } from "../../directory/search.ts";
import { chosenTenant, tenantOf, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { byIndex } from "../../platform/database/by-index.ts";
import { day, dayAfter, startOf } from "../../platform/days.ts";
import { containing, parseInput, reference, tenantName, text } from "../../platform/input.ts";
import { processNameSql } from "../../platform/language.ts";
import { beforeEverything, cursor, type Page, pageOf, pageSize, positionAt } from "../../platform/paging.ts";

export const entryFilters = z.object({
  actor: reference.optional(),
  subject: reference.optional(),
  action: z
    .enum([...auditActions, ...auditKinds])
    .optional()
    .describe("An action, or the part of one before its dot"),
  search: text(200).optional().describe("Anywhere in the entry"),
  from: day.optional(),
  until: day.optional(),
  tenant: tenantName.optional(),
  after: cursor.optional(),
});
export type EntryFilters = z.output<typeof entryFilters>;

/** The tenant whose log is read. Undefined for all of them. */
export const tenantRead = (viewer: Viewer, asked: string | undefined) =>
  asked ? chosenTenant(viewer, asked) : tenantOf(viewer);

export const listQuery = entryFilters.extend({ limit: z.coerce.number().int().min(1).max(500).default(pageSize) });

export function listAuditLog(context: Context, viewer: Viewer, input: Record<string, unknown>) {
  const { limit, ...filters } = parseInput(listQuery, input);
  return entriesPage(context, viewer, filters, limit);
}

/** A search first reads this many entries for each that it wants, since the index is slow for a term that most have. */
const readPerWanted = 20;

/** The indexes `audit_entry_found` and `audit_entry_long` divide the entries at this size. */
const entriesWith = (sql: Sql, search: string, subjects: string[]) => sql`
  select * from audit_entry where octet_length(text) <= 100000 and search_grams(text) @@ search_query(${search})
  union all select * from audit_entry where octet_length(text) > 100000
  ${subjects.length ? sql`union select * from audit_entry where subject = any(${subjects}::text[])` : sql``}`;

/**
 * Subjects that the search names in a way that their entries do not: without accents, in the other language, or a process by
 * its name. The log's own text finds all others.
 */
async function subjectsCalled(context: Context, search: string, tenant: string | undefined): Promise<string[]> {
  const { sql } = context;
  const ofTenant = sql`tenant = coalesce(${tenant ?? null}, tenant)`;
  const isUnwritten = sql`${ofTenant} and name not ilike ${containing(search)}`;
  const hasOtherName = sql`${isUnwritten} and ${holdsName(sql, sql`other_name`, search)}`;
  const rows = await sql<{ id: string }[]>`select id from ${peopleWith(sql, search, ["name"])} where ${isUnwritten}
    union all select id from person_group where ${hasOtherName}
    union all select id from department where ${hasOtherName}
    union all select key from process join definition on process_id = process.id and version = latest_version
      where ${ofTenant} and ${holdsName(sql, sql`concat_ws(' ', name, ${processNameSql(context)})`, search)}
    limit ${pageSize}`;
  return rows.map(({ id }) => id);
}

/** Newest first. */
export async function entriesPage(
  context: Context,
  viewer: Viewer,
  filters: EntryFilters,
  size: number,
): Promise<Page<EntryView>> {
  const { sql, settings } = context;
  const { actor, subject, action, search, from, until, after = beforeEverything } = filters;
  const tenant = tenantRead(viewer, filters.tenant);
  const actions = auditActions.filter((each) => each === action || each.startsWith(`${action}.`));
  const oneOf = Object.entries({
    subject: subject && sql`select ${subject}::text union select stored_name(${subject})`,
    actor: actor && sql`select stored_name(${actor})`,
    action: action && sql`select unnest(${actions}::text[])`,
  }).flatMap(([column, values]) => (values ? { column: sql(column), values } : []));
  const any = sql``;
  const subjects = search ? await subjectsCalled(context, search, tenant) : [];
  const inReach = sql`(at, id) < (${after.at}::timestamptz, ${after.id})
    ${tenant === undefined ? any : sql`and tenant = ${tenant}`}
    ${from ? sql`and at >= ${startOf(from, settings.timeZone)}::timestamptz` : any}
    ${until ? sql`and at < ${startOf(dayAfter(until), settings.timeZone)}::timestamptz` : any}`;
  const matching = (conditions: typeof oneOf) =>
    conditions.reduce((all, { column, values }) => sql`${all} and ${column} in (${values})`, inReach);
  const newest = (rows: Fragment, limit: number) => sql`select * from ${rows} order by at desc, id desc limit ${limit}`;

  // An index has the entries of each value of one filter in order.
  const [first, ...others] = oneOf;
  function walk(limit: number) {
    if (!first) return newest(sql`audit_entry where ${inReach}`, limit);
    // Written with `any`, so that the column stays in the order, and no other index can give that.
    const ofValue = sql`select * from audit_entry where ${first.column} = any(array[given.value]) and ${matching(others)}
      order by ${first.column} desc, at desc, id desc limit ${limit}`;
    return newest(
      sql`(select entry.* from (${first.values}) given (value) cross join lateral (${ofValue}) entry) entries`,
      limit,
    );
  }
  function read(rows: Fragment, options: Parameters<typeof byIndex>[2]) {
    const found = sql`(${rows}) entries ${search ? sql`where text ilike ${containing(search)} or subject = any(${subjects}::text[])` : any}`;
    const page = sql<StoredEntry[]>`select sequence, text, hash from (${newest(found, size + 1)}) page`;
    return byIndex(sql, page, options);
  }

  let rows = await read(walk((size + 1) * (search ? readPerWanted : 1)), { sorts: false });
  if (search && rows.length <= size)
    rows = await read(
      sql`select * from (${entriesWith(sql, search, subjects)} offset 0) found where ${matching(oneOf)}`,
      {
        bitmaps: true,
      },
    );
  return pageOf(await entryViews(context, rows), size, ({ at, id }) => positionAt(at, id));
}
