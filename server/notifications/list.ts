import type { Sql } from "postgres";
import { z } from "zod";
import { later } from "../../engine/base/clock.ts";
import { overseen, takesPart, tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { byIndex } from "../platform/database/by-index.ts";
import { clearRows } from "../platform/database/clearing.ts";
import { parseInput, reference } from "../platform/input.ts";
import { beforeEverything, cursor, mostCounted, type Page, pageOf, pageSize, positionAt } from "../platform/paging.ts";
import { type AccountNotice, accountNoticesWhere } from "./account-notices.ts";
import { forgetOldCalls } from "./call-log.ts";
import { isUnread } from "./lapses.ts";
import { type NotificationView, notificationsWhere } from "./views.ts";

/** Held to the viewer's tenant, because they may once have been an admin of all tenants. */
const isOwn = (sql: Sql, viewer: Viewer) => sql`notification.person_id = ${viewer.id}
  and notification.tenant = coalesce(${tenantOf(viewer) ?? null}, notification.tenant)`;

const mostLookedAt = 3 * mostCounted;

/** Every page shows this count, so it looks only at the newest `mostLookedAt` that are not marked as read. */
export async function countUnread({ sql, clock }: Context, viewer: Viewer): Promise<number> {
  const [row] = await byIndex(
    sql,
    sql<{ count: number }[]>`
    select count(*)::int from (select from (
      select read_at, kind, task_id, root_id, person_id, for_id from notification where ${isOwn(sql, viewer)} and read_at is null
      order by at desc limit ${mostLookedAt}) notification
    where ${isUnread(sql, clock.now())} limit ${mostCounted}) unread`,
  );
  return row?.count ?? 0;
}

const listing = z.object({ after: cursor.optional(), unread: z.stringbool().default(false) });

export async function listNotifications(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof listing>,
): Promise<Page<NotificationView | AccountNotice>> {
  const { sql } = context;
  const { after = beforeEverything, unread } = parseInput(listing, input);
  const condition = sql`${isOwn(sql, viewer)} and ${unread ? isUnread(sql, context.clock.now()) : sql`true`}
    and (at, notification.id) < (${after.at}::timestamptz, ${after.id})`;
  const rows = [
    ...(await asReadable(
      context,
      viewer,
      await notificationsWhere(context, tenantOf(viewer), condition, pageSize + 1),
    )),
    ...(await accountNoticesWhere(context, condition, pageSize + 1)),
  ].sort((a, b) => b.at.getTime() - a.at.getTime() || (a.id < b.id ? 1 : -1));
  return pageOf(rows, pageSize, ({ at, id }) => positionAt(at, id));
}

/** A summary has the request's values as they are now, and a notification outlasts a stand-in's days or an admin's role. */
async function asReadable({ sql }: Context, viewer: Viewer, notifications: NotificationView[]) {
  const ids = notifications.flatMap(({ request, summary }) => (summary.length ? request.id : []));
  if (!ids.length) return notifications;
  const readable = await byIndex(
    sql,
    sql<{ id: string }[]>`select id from instance
      where id = any(${ids}::text[]) and (${overseen(sql, viewer)} or ${takesPart(sql, viewer)})`,
  );
  return notifications.map((each) =>
    readable.some(({ id }) => id === each.request.id) ? each : { ...each, summary: [] },
  );
}

export type FormerPart = Pick<NotificationView["request"], "title" | "number"> & Pick<NotificationView, "for">;

/** What the viewer's last notification of a request says of it, for when they may no longer read the request itself. */
export async function formerPart(context: Context, viewer: Viewer, requestId: string): Promise<FormerPart | undefined> {
  const { sql } = context;
  const condition = sql`${isOwn(sql, viewer)} and notification.root_id = ${parseInput(reference, requestId)}`;
  const [last] = await notificationsWhere(context, tenantOf(viewer), condition, 1);
  return last && { title: last.request.title, number: last.request.number, for: last.for };
}

export const marking = z
  .strictObject({ ids: z.array(reference).max(500).optional(), upTo: reference.optional() })
  .refine(({ ids, upTo }) => (ids === undefined) !== (upTo === undefined), "Give either `ids` or `upTo`");
export type Marking = z.input<typeof marking>;

/** `upTo` is the newest that the reader has seen, so that one which arrives meanwhile stays unread. */
export async function markRead({ sql, clock }: Context, viewer: Viewer, input: Marking): Promise<void> {
  const { ids, upTo = "" } = parseInput(marking, input);
  const chosen = ids
    ? sql`id = any(${ids}::text[])`
    : sql`(at, id) <= (select at, id from notification where id = ${upTo} and person_id = ${viewer.id})`;
  await sql`update notification set read_at = ${clock.now()}::timestamptz
    where ${isOwn(sql, viewer)} and read_at is null and ${chosen}`;
}

const keptMs = 90 * 86_400_000;

export async function forgetOldNotifications(context: Context): Promise<void> {
  const { sql, clock } = context;
  const before = later(clock.now(), -keptMs);
  await clearRows(sql, "notification", sql`at < ${before}::timestamptz`);
  await clearRows(sql, "delivery", sql`due_at is null and failed_at < ${before}::timestamptz`);
  await forgetOldCalls(context);
}
