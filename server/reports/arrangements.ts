import { directoryLimits } from "../../common/directory-limits.ts";
import { peopleNamed } from "../directory/names.ts";
import { overseen, tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { processNameSql } from "../platform/language.ts";
import { ofProcess } from "../requests/lists/conditions.ts";
import type { Chosen, ControlException } from "./exceptions.ts";

// An admin who may not vote on their own request can still choose who does, in the directory, or switch recusal off, and
// undo it afterwards. No event of the request shows that, so it is found in the audit log.

type Row = Pick<ControlException, "at" | "sequence" | "request" | "subject"> & { actor: string };

/** The requester's changes, shortly before their request or during it, that bear on who decided it. Newest first. */
export async function arrangementsIn(
  context: Context,
  viewer: Viewer,
  { process, period }: Chosen,
  before: { at: Date; rootId: string; sequence: number },
  limit: number,
): Promise<ControlException[]> {
  const { sql } = context;
  const bearsOnVoters = sql`case replace(action, '.created', '.changed')
    when 'person.changed' then changes->'managerId'->>'after' = any(voters)
      or subject = requester and changes ?| '{managerId,departmentId}'
    when 'department.changed' then changes->'headId'->>'after' = any(voters)
    when 'group.changed' then changes ? 'members' and (changes->'members'->'after' ?| voters
      or exists (select from membership where membership.tenant = entry.tenant and group_id = subject and person_id = any(voters)))
    when 'person.deactivated' then exists (select from person where person.id = subject and manager_id = any(voters))
      or exists (select from task where root_id = instance.id and subject in (assignee, held_for))
      or exists (select from membership own join membership other using (tenant, group_id)
        where own.person_id = subject and other.person_id = any(voters))
    when 'person.reactivated' then subject = any(voters)
    when 'process.access-changed' then changes->'recuseRequester'->>'after' = 'false' and requester = any(voters)
      and exists (select from process where process.id = definition.process_id and (process.tenant, process.key) = (entry.tenant, subject))
    else exists (select from history where root_id = instance.id and history.actor = subject) end`;
  const rows = await sql<Row[]>`
    select entry.at, entry.sequence, actor, coalesce(body->>'name', subject) as subject,
      json_build_object('id', instance.id, 'number', number::text, 'process', ${processNameSql(context)}) as request
    from audit_entry entry
    join instance on requester = actor and entry.at <= coalesce(ended_at, 'infinity')
      and started_at <= entry.at + make_interval(days => ${directoryLimits.arrangingDays})
    join definition on definition.id = definition_id,
    lateral (select entry.text::jsonb as body, entry.text::jsonb->'changes' as changes, array(
      select task.actor from task where root_id = instance.id and is_approval and task.actor is not null) as voters) facts
    where action in ('person.changed', 'person.deactivated', 'person.reactivated', 'department.created', 'department.changed',
        'group.created', 'group.changed', 'process.access-changed', 'service-account.token-created')
      and entry.at >= ${period.start}::timestamptz and entry.at < ${period.end}::timestamptz and entry.at <= ${before.at}::timestamptz
      and (entry.at, instance.id, entry.sequence) < (${before.at}::timestamptz, ${before.rootId}, ${before.sequence})
      and ${overseen(sql, viewer)} and ${ofProcess(sql, process)} and ${bearsOnVoters}
    order by entry.at desc, instance.id desc, entry.sequence desc limit ${limit}`;
  const named = await peopleNamed(
    context,
    tenantOf(viewer),
    rows.map(({ actor }) => actor),
  );
  const nothing = {
    step: null,
    holder: null,
    to: null,
    decision: null,
    rule: null,
    access: null,
    fields: [],
    comment: null,
  };
  return rows.map(({ actor, ...row }) => ({ ...nothing, ...row, kind: "arranged", actor: named(actor) }));
}
