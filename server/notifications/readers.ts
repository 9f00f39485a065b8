import type { Fragment, Sql } from "postgres";
import { engineSql, mayClaim, mayStandIn } from "../../engine/host.ts";
import type { Context } from "../platform/context.ts";
import { byIndex, rowsBy } from "../platform/database/by-index.ts";
import { tasksIn } from "../requests/lists/conditions.ts";
import { needsOwner } from "../requests/lists/needs-owner.ts";
import { readsAnyway } from "../requests/sight/parts.ts";
import type { Notice } from "./notices.ts";

/** A notice with the command that gave it. */
export interface Telling extends Notice {
  rootId: string;
  tenant: string;
  actor: string | null;
}

export interface Reader {
  /** The notice's position in the list. */
  notice: number;
  person: string;
  /** The person whom they stand in for. */
  for: string | null;
  wantsMail: boolean;
  /** This field and those below describe the notice's task, and are null if it has none. */
  definitionId: string | null;
  step: string | null;
  taskName: string | null;
  isSubtask: boolean | null;
}

/** A condition on `person`: they may be told of this tenant's requests. */
export const mayBeTold = (sql: Sql, tenant: string | Fragment) => sql`(person.kind = 'person' and person.active
  and (person.tenant = ${tenant} or person.tenant = '' and 'admin' = any(person.roles)))`;

/** A condition on `person` and their `preference`. */
export const wantsMail = (sql: Sql) => sql`(person.email is not null and coalesce(preference.mail, true))`;

/**
 * Who hears each notice, by the directory as it is now. Being told in one's own right comes before standing in.
 * The planner cannot know that a step may have thousands of notices, so each looks its rows up by key, in a subquery
 * that `offset 0` keeps from becoming a join.
 */
export function readersOf({ sql, clock }: Context, notices: Telling[]) {
  const numbered = JSON.stringify(notices.map(({ comment: _, ...notice }, number) => ({ ...notice, number })));
  const members = (groups: Fragment) =>
    sql`select person_id from membership where tenant = notice.tenant and group_id = any(${groups})`;
  const isCurrent = sql`${clock.now()}::timestamptz <@ tstzrange(starts_at, ends_at)`;
  const standIns = sql`
    select stand_in_id, person_id from stand_in
    where notice."standIns" and person_id = any(notice.people)
      and (created_by = person_id or created_by is distinct from (select requester from instance where id = notice."rootId"))
      and ${isCurrent} and exists (
        select from task where assignee = stand_in.person_id and state = 'open' and root_id = notice."rootId"
        and id = coalesce(notice.task, id) and ${mayStandIn(sql, sql`stand_in_id`)} offset 0)`;
  const candidates = sql`
    select candidate, null from task,
      lateral (select unnest(candidate_users) union ${members(sql`candidate_groups`)}) offered (candidate)
    where notice.candidates and id = notice.task and assignee is null and ${mayClaim(sql, sql`candidate`)}`;
  const admins = sql`
    select id, null from admin
    where notice.kind = 'needs-owner' and (select ${needsOwner(sql)} from task where id = notice.task)`;
  const conversation = sql`
    select person.id, null from (
      select actor from history where root_id = notice."rootId" and sequence < notice."talkedBefore" and packed like '%"comment":%'
      union select jsonb_array_elements_text(coalesce(body->'mentions', case when body ? 'byMention' then body->'people' end))
      from (select notice."rootId") request (id) cross join ${sql.unsafe(engineSql.eventsThatShare)} event,
        lateral (select text::jsonb) parsed (body) where event.sequence < notice."talkedBefore") talker (id)
      cross join lateral ${rowsBy(sql, "person", sql`id = talker.id`)}
    where notice."talkedBefore" is not null and ${readsAnyway(sql, sql`notice."rootId"`)}`;
  const approvers = sql`
    select person.id, null from (
      select unnest(case when id <> all(notice."closedTasks") then array[case when is_approval or state = 'returned' then actor end]
        when assignee is null then candidate_users || array(${members(sql`candidate_groups`)}) else array[assignee, owner] end)
      from ${tasksIn(sql, sql`notice."rootId"`)}) asked (id)
      cross join lateral ${rowsBy(sql, "person", sql`id = asked.id`)}
    where notice."closedTasks" is not null
    union select person_id, for_id from ${rowsBy(sql, "notification", sql`root_id = notice."rootId"`)} where notice."closedTasks" is not null
      and task_id = any(notice."closedTasks") and exists (select from stand_in
        where stand_in.person_id = for_id and stand_in_id = notification.person_id and ${isCurrent} offset 0)`;
  const readers = sql<Reader[]>`
    with admin as materialized (select id from person where 'admin' = any(roles))
    select number as notice, person_id as person, for_id as "for", reader.*, task.*
    from json_to_recordset(${numbered}::text::json) as notice(
        number int, "rootId" text, tenant text, actor text,
        kind text, task text, people text[], groups text[], candidates bool, "standIns" bool, once bool,
        "talkedBefore" int, "closedTasks" text[], "except" text[]),
      lateral (
        select unnest(notice.people), null union select person_id, null from (${members(sql`notice.groups`)}) member
        union ${standIns} union ${candidates} union ${admins} union ${conversation} union ${approvers}) audience (person_id, for_id)
      cross join lateral (
        select ${wantsMail(sql)} as "wantsMail" from person left join preference on preference.person_id = person.id
        where person.id = audience.person_id and ${mayBeTold(sql, sql`notice.tenant`)} offset 0) reader
      left join lateral (
        select definition_id as "definitionId", step, name as "taskName", kind = 'subtask' as "isSubtask"
        from task where id = notice.task offset 0) task on true
    where (person_id is distinct from notice.actor or kind = 'needs-owner') and person_id <> all(coalesce("except", '{}'))
      and (once is null or not exists (
      select from notification told
      where root_id = notice."rootId" and task_id = notice.task and told.person_id = audience.person_id and told.kind = notice.kind))
    order by for_id nulls first, number, person_id`;
  // Planning it anew would take ten times as long as running it.
  return byIndex(sql, readers);
}
