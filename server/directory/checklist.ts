import { isAdmin, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { hasNotJoined } from "./joining.ts";

/** A new admin's first steps. Each is read from the data, so it is done however it came about. */
export interface Checklist {
  steps: Record<"people" | "invite" | "process" | "request", boolean>;
  /** The latest draft, while nothing is published. */
  draftId: string | null;
  /** Templates begin with the requester's manager, and an admin may not name an approver for a request of their own. */
  hasManager: boolean;
}

/** Null for anyone but an admin, once they have hidden it, and once their company has colleagues and a request. */
export async function readChecklist(context: Context, viewer: Viewer): Promise<Checklist | null> {
  if (!isAdmin(viewer)) return null;
  const { sql, clock } = context;
  const colleagues = sql`select from person where tenant = ${viewer.tenant} and kind = 'person' and id <> ${viewer.id}`;
  const versions = sql`process join definition on process_id = process.id where process.tenant = ${viewer.tenant}`;
  const [{ isHidden, people, process, request }] = await sql<
    [Record<"isHidden" | "people" | "process" | "request", boolean>]
  >`select
    exists (select from preference where person_id = ${viewer.id} and hides_checklist) as "isHidden",
    exists (${colleagues}) as people, exists (select from ${versions}) as process,
    exists (select from ${versions} and exists (select from instance where definition_id = definition.id offset 0)) as request`;
  if (isHidden || (people && request)) return null;

  const [{ isAnyoneLeft, draftId, hasManager }] = await sql<
    [Omit<Checklist, "steps"> & { isAnyoneLeft: boolean }]
  >`select
    exists (select from person where active and id = (select manager_id from person where id = ${viewer.id})) as "hasManager",
    exists (${colleagues} and ${hasNotJoined(context)} and not exists (
      select from password_link where person_id = person.id and not is_own and expires_at > ${clock.now()}::timestamptz
        and not exists (select from delivery where delivery.id = delivery_id and due_at is null))) as "isAnyoneLeft",
    (select id from process_draft where tenant = ${viewer.tenant} and ${!process} order by saved_at desc limit 1) as "draftId"`;
  return { steps: { people, invite: people && !isAnyoneLeft, process, request }, draftId, hasManager };
}

export async function hideChecklist({ sql }: Context, viewer: Viewer): Promise<void> {
  await sql`insert into preference (person_id, hides_checklist) values (${viewer.id}, true)
    on conflict (person_id) do update set hides_checklist = true`;
}
