import type { Fragment, Sql } from "postgres";
import { mayClaim } from "../../../engine/host.ts";
import { managesAny, overseen, oversees, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { byIndex, rowsBy } from "../../platform/database/by-index.ts";
import { tasksIn } from "./conditions.ts";
import { among, anyOf, shortlisted } from "./shortlists.ts";
import { countRequests } from "./sources.ts";

/**
 * A condition on `task`: it is open and nobody can act on it. This is worked out from the directory, so
 * a task leaves the list by itself when its assignee gets an account or is reactivated, or its group gets a member. With
 * `without`, it would be so if that person claimed nothing.
 */
export function needsOwner(sql: Sql, without?: string) {
  const canActHere = sql`person.active and case when person.kind = 'service' then not task.is_approval and person.tenant in (task.tenant, '')
    else person.tenant = task.tenant or person.tenant = '' and 'admin' = any(person.roles) end`;
  const isFree = sql`${mayClaim(sql, sql`person.id`)} ${without === undefined ? sql`` : sql`and person.id <> ${without}`}`;
  return sql`(task.state = 'open' and case when task.assignee is not null
    then not exists (select from person where person.id = task.assignee and ${canActHere})
    else not exists (select from person where person.id = any(task.candidate_users) and ${canActHere} and ${isFree})
      and not exists (select from membership join person on person.id = person_id
                      where membership.tenant = task.tenant and group_id = any(task.candidate_groups)
                      and person.kind = 'person' and person.active and ${isFree}) end)`;
}

/** A condition on a request's id: one of its tasks needs an owner. */
export const hasUnownedTask = (sql: Sql, requestId?: Fragment) =>
  sql`exists (select from ${tasksIn(sql, requestId)} where ${needsOwner(sql)} offset 0)`;

/**
 * The shortlist rows for those of a request's offered tasks that two able members of a group do not make safe. From any
 * other, only the requester can be barred. `hasTwoMembers` cannot read the key of a tenant that has a space.
 */
export const contestedIn = (sql: Sql, requestId: Fragment) => sql`
  select tenant || ' ' || unnest(candidate_groups) as name, opened_at, id, root_id from ${tasksIn(sql, requestId)}
  where state = 'open' and assignee is null and (round_id is not null or tenant like '% %'
    or exists (select from ${tasksIn(sql, requestId)} where kind = 'signer'))`;

const hasTwoMembers = (sql: Sql, key: Fragment) => sql`exists (
  select from membership where tenant = split_part(${key}, ' ', 1) and group_id = substr(${key}, strpos(${key}, ' ') + 1)
  and (select kind = 'person' and active from person where id = person_id) offset 1)`;

/** The ids of the requests whose tasks need an owner, among those of `changes`: rows of the shortlists of people and groups. */
export const unownedAfter = (sql: Sql, changes: Fragment) => sql`
  select task.root_id from (select distinct list, name from (${changes}) changes) change cross join lateral (
    select id from task where change.list = 'changed' and state = 'open' and assignee = change.name
    union all
    select id from shortlist where name = change.name
      and list = case change.list when 'changed' then 'offered'
        else case when ${hasTwoMembers(sql, sql`change.name`)} then 'contested' else 'offered-to-group' end end) asked
  cross join lateral (select root_id from ${rowsBy(sql, "task", sql`id = asked.id`)} where ${needsOwner(sql)}) task`;

/** Where all requests that need an owner are, whether or not the sweep has been by. */
export const maybeUnowned = (sql: Sql) =>
  anyOf(
    sql,
    shortlisted(sql, "unowned"),
    shortlisted(sql, "doubtful"),
    among(sql, unownedAfter(sql, sql`select list, name from shortlist where list in ('changed', 'changed-group')`)),
  );

/** The ids of a request's, oldest first. Its tasks are looked at only if a shortlist gives a reason. */
export async function unownedTasksIn(sql: Sql, requestId: string): Promise<string[]> {
  const rows = await byIndex(
    sql,
    sql<{ id: string }[]>`select id from ${tasksIn(sql, sql`${requestId}`)} where ${needsOwner(sql)}
    and (exists (select from shortlist where cause = ${requestId} and list || '' in ('doubtful', 'unowned'))
      or exists (select from shortlist where list in ('changed', 'changed-group'))) order by sequence`,
  );
  return rows.map(({ id }) => id);
}

export async function countNeedingOwner(context: Context, viewer: Viewer): Promise<number> {
  const { sql } = context;
  if (!oversees(viewer) && !managesAny(viewer)) return 0;
  return countRequests(context, viewer, maybeUnowned(sql), sql`${overseen(sql, viewer)} and ${hasUnownedTask(sql)}`);
}
