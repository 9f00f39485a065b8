import type { Fragment, Sql } from "postgres";
import type { Context } from "../context.ts";
import { mayClaim, mayStandIn, needsOwner } from "../requests/needs-owner.ts";
import type { News } from "./outbox.ts";

export interface Reader {
  /** The notice's position in the news. */
  notice: number;
  person: string;
  /** The person whom they stand in for. */
  for: string | null;
  wantsMail: boolean;
  /** These are the task's, if the notice has one. */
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

/** Who hears each notice, by the directory as it is now. Being told in one's own right comes before standing in. */
export function readersOf(
  { sql, clock }: Context,
  { actor, notices }: News,
  { tenant, rootId }: { tenant: string; rootId: string },
) {
  const numbered = JSON.stringify(notices.map(({ comment: _, ...notice }, number) => ({ ...notice, number })));
  return sql<Reader[]>`
    with notice as (
      select * from json_to_recordset(${numbered}::text::json) as notice(
        number int, kind text, task text, people text[], groups text[], candidates bool, "standIns" bool, once bool)
    ), offered as (
      select number, candidate_users as people, candidate_groups as groups
      from notice join task on task.id = notice.task where candidates and task.assignee is null
      union all select number, null, groups from notice where groups is not null
    ), audience (number, person_id, for_id, is_offer) as (
      select number, unnest(people), null, false from notice
      union select number, unnest(people), null, true from offered
      union select number, person_id, null, true
        from offered join membership on membership.tenant = ${tenant} and group_id = any(groups)
      union select number, stand_in_id, stand_in.person_id, false
        from notice join stand_in on stand_in.person_id = any(people)
        join task on task.root_id = ${rootId} and task.assignee = stand_in.person_id and task.id = coalesce(notice.task, task.id)
        where "standIns" and ${clock.now()}::timestamptz <@ tstzrange(starts_at, ends_at)
          and task.state = 'open' and ${mayStandIn(sql, sql`stand_in_id`)}
      union select number, admin.id, null, false
        from notice join task on task.id = notice.task join person admin on 'admin' = any(admin.roles)
        where notice.kind = 'needs-owner' and ${needsOwner(sql)}
    )
    select number as notice, person.id as person, for_id as "for", ${wantsMail(sql)} as "wantsMail",
      task.definition_id as "definitionId", task.step, task.name as "taskName", task.kind = 'subtask' as "isSubtask"
    from audience join notice using (number) join person on person.id = audience.person_id
    left join preference on preference.person_id = person.id left join task on task.id = notice.task
    where ${mayBeTold(sql, tenant)}
      and (person.id is distinct from ${actor}::text or notice.kind = 'needs-owner')
      and (not is_offer or task.id is null or ${mayClaim(sql, sql`person.id`)})
      and (once is null or not exists (
        select from notification told
        where told.root_id = ${rootId} and told.task_id = task.id and told.person_id = person.id and told.kind = notice.kind))
    order by for_id nulls first, number, person.id`;
}
