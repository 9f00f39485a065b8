import type { Fragment, Sql } from "postgres";
import type { Task } from "../../../engine/host.ts";
import { engineSql, mayClaim, mayStandIn } from "../../../engine/host.ts";
import type { Standing } from "../../../engine/policies/policy.ts";
import { isCovered, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { byIndex, rowsBy } from "../../platform/database/by-index.ts";
import { beforeEverything, mostCounted } from "../../platform/paging.ts";
import { inTenant } from "./rows.ts";
import type { Part } from "./search.ts";
import { groupKey, unionOf } from "./shortlists.ts";

// The tab To do: the open tasks that someone holds, is offered, or may take as a stand-in.

export interface InboxTask
  extends Pick<
    Task,
    "id" | "step" | "name" | "state" | "assignee" | "dueAt" | "kind" | "isApproval" | "instanceId" | "definitionId"
  > {
  /** That of the request's data, read before any of its values are. */
  revision: number;
  /** Whom it is meant for: not the viewer, if they stand in or were delegated to. */
  heldFor: string | null;
  isDelegated: boolean;
  requestId: string;
  /** When it was opened. */
  at: Date;
  progress: Standing["progress"] | null;
}

/** A service account is never an approver, even where a task names it. */
const isOpenTo = (sql: Sql, viewer: Viewer) =>
  sql`state = 'open' and ${inTenant(sql, viewer, "task")} ${viewer.service ? sql`and not is_approval` : sql``}`;

const holds = (sql: Sql, viewer: Viewer) => sql`${isOpenTo(sql, viewer)} and assignee = ${viewer.id}`;

/** Those of people whom the viewer stands in for, and that the viewer may take. */
function standsIn(sql: Sql, viewer: Viewer) {
  if (!viewer.standsInFor?.length) return sql`false`;
  return sql`${isCovered(sql, viewer)}
    and ${inTenant(sql, viewer, "task")} and ${mayStandIn(sql, viewer.id)}`;
}

const isOffered = (sql: Sql, viewer: Viewer) => sql`${isOpenTo(sql, viewer)} and assignee is null
  and (candidate_users && ${[viewer.id]}::text[] or candidate_groups && ${viewer.groups}::text[] and tenant = ${viewer.tenant})
  and ${mayClaim(sql, viewer.id)}`;

/** A condition on `task`. */
export const isToDo = (sql: Sql, viewer: Viewer) =>
  sql`(${holds(sql, viewer)} or ${isOffered(sql, viewer)} or ${standsIn(sql, viewer)})`;

type Which = "open" | "approvable";

/** A query of `at` and `id` with a page of each way in which tasks reach the viewer. Each has an index in that order. */
function taskPages(sql: Sql, viewer: Viewer, which: Which, { after, limit, condition, only }: Part) {
  const isWanted = sql`${which === "approvable" ? sql`is_approval and delegation is distinct from 'pending'` : sql`true`}
    and ${condition ? sql`(select ${condition} from instance where instance.id = task.root_id)` : sql`true`}`;
  const page = (way: Fragment, tasks = sql`task`) => sql`(
    select opened_at as at, id from ${tasks} where ${way} and ${isWanted} and (opened_at, id) < (${after.at}::timestamptz, ${after.id})
    order by opened_at desc, id desc limit ${limit})`;
  const isRead = (name: string) => only?.common.includes(name) ?? true;
  const pages: Fragment[] = [];
  if (only) pages.push(page(isToDo(sql, viewer), rowsBy(sql, "task", sql`root_id = any(${only.requestIds}::text[])`)));
  if (isRead(viewer.id)) pages.push(page(holds(sql, viewer)));

  const groups = viewer.groups.filter((group) => isRead(`group:${group}`));
  const candidates = [viewer.id, ...groups.map((group) => groupKey(viewer.tenant, group))];
  // A task that is offered to several of them counts under the first.
  pages.push(sql`select page.* from unnest(${candidates}::text[]) with ordinality as candidate (name, place) cross join lateral (
    select offer.at, offer.id from shortlist offer cross join lateral (
      select from ${rowsBy(sql, "task", sql`id = offer.id`)} where case when ${isWanted} then ${isOffered(sql, viewer)} end
      and (place = 1 or not (${viewer.id} = any(candidate_users) or candidate_groups && (${groups}::text[])[:place - 2])) offset 0) wanted
    where list = case place when 1 then 'offered' else 'offered-to-group' end and offer.name = candidate.name
      and (offer.at, offer.id) < (${after.at}::timestamptz, ${after.id})
    order by offer.at desc, offer.id desc limit ${limit}) page`);
  const absent = [...new Set(viewer.standsInFor)].filter(isRead);
  if (absent.length)
    pages.push(sql`select page.* from unnest(${absent}::text[]) absent
      cross join lateral ${page(sql`assignee = absent and ${standsIn(sql, viewer)}`)} page`);
  return unionOf(sql, pages);
}

export function readTasks(sql: Sql, viewer: Viewer, which: Which, part: Part) {
  const tasks = sql<InboxTask[]>`
    select id, root_id as "requestId", step, name, state, assignee, due_at as "dueAt", at, kind,
      is_approval as "isApproval", instance_id as "instanceId", definition_id as "definitionId",
      coalesce(delegation = 'pending', false) as "isDelegated",
      case when delegation = 'pending' then owner else coalesce(held_for, assignee) end as "heldFor",
      (select ${sql.unsafe(engineSql.revision)} from instance where instance.id = root_id) as revision,
      (select standing->'progress' from round where id = round_id and state = 'open' and (tally->>'seats')::int > 1) as progress
    from (select distinct at, id from (${taskPages(sql, viewer, which, part)}) pages order by at desc, id desc limit ${part.limit}) found (at, task_id)
    cross join lateral ${rowsBy(sql, "task", sql`id = task_id`)} order by at desc, id desc`;
  return byIndex(sql, tasks);
}

/** What every page shows. */
export async function countToDo({ sql }: Context, viewer: Viewer): Promise<number> {
  const pages = taskPages(sql, viewer, "open", { after: beforeEverything, limit: mostCounted });
  const [row] = await byIndex(
    sql,
    sql<{ count: number }[]>`select count(*)::int from (select from (${pages}) pages limit ${mostCounted}) first`,
  );
  return row?.count ?? 0;
}
