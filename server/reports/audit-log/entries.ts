import { z } from "zod";
import { auditActions } from "../../../common/audit-actions.ts";
import { auditKinds } from "../../../common/audit-text.ts";
import { type EntryView, entryViews } from "../../directory/audit-views.ts";
import { chosenTenant, tenantOf, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { day, dayAfter, startOf } from "../../platform/days.ts";
import { containing, parseInput, reference, tenantName, text } from "../../platform/input.ts";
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
  const any = sql``;
  const rows = await sql<{ sequence: number; text: string; hash: string }[]>`
    select sequence, text, hash from audit_entry where (at, id) < (${after.at}::timestamptz, ${after.id})
      ${tenant === undefined ? any : sql`and tenant = ${tenant}`}
      ${actor ? sql`and actor = stored_name(${actor})` : any}
      ${subject ? sql`and subject in (${subject}, stored_name(${subject}))` : any}
      ${action ? sql`and action = any(${actions}::text[])` : any}
      ${search ? sql`and text ilike ${containing(search)}` : any}
      ${from ? sql`and at >= ${startOf(from, settings.timeZone)}::timestamptz` : any}
      ${until ? sql`and at < ${startOf(dayAfter(until), settings.timeZone)}::timestamptz` : any}
    order by at desc, id desc limit ${size + 1}`;
  return pageOf(await entryViews(context, rows), size, ({ at, id }) => positionAt(at, id));
}
