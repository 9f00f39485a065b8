import type { Sql } from "postgres";
import { mayClaim } from "../../../engine/host.ts";
import { managesAny, overseen, oversees, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";

/**
 * A condition on `task`: it is open and nobody can act on it. This is worked out from the directory and not stored, so
 * a task leaves the list by itself when its assignee gets an account or is reactivated, or its group gets a member.
 */
export function needsOwner(sql: Sql) {
  const canActHere = sql`person.active and case when person.kind = 'service' then not task.is_approval and person.tenant in (task.tenant, '')
    else person.tenant = task.tenant or person.tenant = '' and 'admin' = any(person.roles) end`;
  const isFree = mayClaim(sql, sql`person.id`);
  return sql`(task.state = 'open' and case when task.assignee is not null
    then not exists (select from person where person.id = task.assignee and ${canActHere})
    else not exists (select from person where person.id = any(task.candidate_users) and ${canActHere} and ${isFree})
      and not exists (select from membership join person on person.id = person_id
                      where membership.tenant = task.tenant and group_id = any(task.candidate_groups)
                      and person.kind = 'person' and person.active and ${isFree}) end)`;
}

export const mostCounted = 1000;

export async function countNeedingOwner({ sql }: Context, viewer: Viewer): Promise<number> {
  if (!oversees(viewer) && !managesAny(viewer)) return 0;
  const [row] = await sql<{ count: number }[]>`select count(*)::int from (
    select distinct root_id from task where ${needsOwner(sql)} and exists (
      select from instance where id = root_id and ${overseen(sql, viewer)}) limit ${mostCounted}) found`;
  return row?.count ?? 0;
}
