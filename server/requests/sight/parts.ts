import type { Fragment, Sql } from "postgres";
import { engineSql } from "../../../engine/host.ts";
import { isCovered, type Viewer } from "../../platform/access.ts";
import { byIndex, rowsBy } from "../../platform/database/by-index.ts";

// Where in a request someone takes part: at which steps, and in which of its process instances.

export type Person = Pick<Viewer, "id" | "standsInFor" | "standInNamers">;

export interface OwnStep {
  requestId: string;
  person: string;
  instanceId: string;
  definitionId: string;
  step: string;
}

/**
 * The steps whose tasks these people hold, are offered or have decided, and those at which the first of them stands in.
 * Only history knows the tasks that were passed on.
 */
export function ownSteps(sql: Sql, [first, ...others]: [Person, ...Person[]], requestIds: string[]) {
  return byIndex(
    sql,
    sql<OwnStep[]>`
    select distinct root_id as "requestId", person, instance_id as "instanceId", definition_id as "definitionId", step
    from ${rowsBy(sql, "task", sql`root_id = any(${requestIds}::text[])`)} cross join (
      select person, array(select (tenant, group_id)::text from membership where person_id = person) as groups
      from unnest(${[first, ...others].map(({ id }) => id)}::text[]) person offset 0) people
    where (person in (assignee, actor) or person = any(candidate_users)
      or candidate_groups <> '{}' and groups && array(select (task.tenant, name)::text from unnest(candidate_groups) name)
      or person = ${first.id} and ${isCovered(sql, first)}
      or (id, person) in (
        select text::jsonb->>'task', unnest(array[text::jsonb->>'from', text::jsonb->>'to'])
        from unnest(${requestIds}::text[]) request (id) cross join ${sql.unsafe(engineSql.eventsBeyondTalk)} event
        where type in ('task-released', 'task-transferred', 'task-delegated', 'task-resolved')))`,
  );
}

interface Share {
  requestId: string;
  actor: string | null;
  people: string[];
  /** Set where the model copied them, to the instance that did. */
  instanceId: string | null;
  /** The actor made or oversees the request. */
  isOfWhole: boolean;
}

/** Copies and mentions, oldest first. */
const sharesIn = (sql: Sql, requestIds: string[]) => sql<Share[]>`
  select root_id as "requestId", body->>'actor' as actor, coalesce(body->'people', body->'mentions') as people,
    case when body ? 'element' then coalesce(body->>'instance', root_id) end as "instanceId",
    coalesce(person.kind = 'service' or 'admin' = any(person.roles) or person.id = any(process.admins || requester), false)
      as "isOfWhole"
  from unnest(${requestIds}::text[]) request (id) cross join ${sql.unsafe(engineSql.eventsThatShare)} event
  cross join lateral (select text::jsonb) parsed (body)
  join instance on instance.id = root_id join definition on definition.id = instance.definition_id
  join process on process.id = process_id left join person on person.id = body->>'actor'
  where event.type in ('request-copied', 'commented') order by event.sequence`;

/**
 * For requests that have tasks in called processes: the instances that someone has a part in, by request. Whoever is
 * copied or mentioned gets those of the person who did it, so an approver in a called process cannot open up its caller.
 */
export async function ownInstances(sql: Sql, person: Person, requestIds: string[]): Promise<Map<string, Set<string>>> {
  const shares = await sharesIn(sql, requestIds);
  const sharers = [...new Set(shares.flatMap(({ actor }) => actor ?? []))].map((id) => ({ id }));
  const steps = await ownSteps(sql, [person, ...sharers], requestIds);
  // A seat whose turn has not come has no task yet.
  const seats = await sql<{ requestId: string; person: string }[]>`
    select distinct seat.root_id as "requestId", holder as person from seat join round on round.id = round_id
    where round.root_id = any(${requestIds}::text[]) and round.definition_id is null
    and holder = any(${[person, ...sharers].map(({ id }) => id)}::text[])`;

  const found = new Map<string, Set<string>>();
  const instancesOf = (requestId: string, id: string | null) => {
    const key = `${requestId} ${id}`;
    found.set(key, found.get(key) ?? new Set());
    return found.get(key) as Set<string>;
  };
  for (const { requestId, person } of seats) instancesOf(requestId, person).add(requestId);
  for (const { requestId, person, instanceId } of steps) instancesOf(requestId, person).add(instanceId);
  for (const { requestId, actor, people, instanceId, isOfWhole } of shares) {
    const own = isOfWhole ? [requestId] : [...instancesOf(requestId, actor)];
    for (const id of people) for (const each of instanceId ? [instanceId] : own) instancesOf(requestId, id).add(each);
  }
  return new Map(requestIds.map((requestId) => [requestId, instancesOf(requestId, person.id)]));
}

/** A condition on `person`: they may read this request of their tenant, apart from standing in for someone. */
export const readsAnyway = (sql: Sql, requestId: string | Fragment) => sql`(person.roles && '{admin,auditor}'
  or exists (select from participant where root_id = ${requestId} and (participant.kind = 'person' and participant.name = person.id
    or participant.kind = 'group' and exists (select from membership
      where person_id = person.id and group_id = participant.name and membership.tenant = participant.tenant offset 0)) offset 0)
  or exists (select from instance join definition on definition.id = definition_id join process on process.id = process_id
    where instance.id = ${requestId} and person.id = any(admins) offset 0))`;
