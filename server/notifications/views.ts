import type { Fragment } from "postgres";
import type { NotificationFacts } from "../../common/notification-text.ts";
import type { ShownField } from "../../engine/forms/shown.ts";
import { peopleNamed } from "../directory/names.ts";
import type { Context } from "../platform/context.ts";
import { byIndex } from "../platform/database/by-index.ts";
import { translatedSql } from "../platform/language.ts";
import { project } from "../requests/projection.ts";
import { headingsOf } from "../requests/views/heading.ts";
import { isUnread, lapseOf } from "./lapses.ts";

export interface NotificationView extends NotificationFacts {
  id: string;
  at: Date;
  unread: boolean;
  summary: ShownField[];
  taskId: string | null;
}

type People = "requester" | "actor" | "for";
type Stored = Omit<NotificationView, People | "summary"> &
  Record<People, string | null> &
  Record<"definitionId" | "to", string>;

/** One person's, the newest first. People are named as a member of `tenant` knows them. */
export async function notificationsWhere(
  context: Context,
  tenant: string | undefined,
  condition: Fragment,
  limit: number,
): Promise<NotificationView[]> {
  const { sql } = context;
  const now = context.clock.now();
  const rows = await byIndex(
    sql,
    sql<Stored[]>`
    select notification.id, kind, at, ${isUnread(sql, now)} as unread, ${lapseOf(sql, now)} as lapse,
      requester, actor, for_id as "for",
      task_id as "taskId", ${translatedSql(context, sql`step`)} as step, notification.status, comment, definition_id as "definitionId", person_id as to,
      json_build_object('id', instance.id, 'number', number::text, 'title', definition.name) as request
    from notification join instance on instance.id = root_id join definition on definition.id = definition_id
    where ${condition} order by at desc, notification.id desc limit ${limit}`,
    { sorts: false },
  );
  const ids = rows.flatMap((row) => [row.requester, row.actor, row.for]);
  const namer = await peopleNamed(context, tenant, ids);
  const person = (id: string | null) => (id === null ? null : namer(id));
  const requests = rows.map(({ request: { id, title }, definitionId }) => ({ id, definitionId, name: title }));
  const projections = await project(
    context,
    { to: rows[0]?.to ?? "" },
    requests.map(({ id }) => id),
  );
  const headings = await headingsOf(context, projections, requests, tenant);
  return rows.map(({ definitionId: _, to: __, request, ...row }) => ({
    ...row,
    request: { ...request, title: headings.get(request.id)?.title ?? request.title },
    summary: headings.get(request.id)?.summary ?? [],
    requester: person(row.requester),
    actor: person(row.actor),
    for: person(row.for),
  }));
}
