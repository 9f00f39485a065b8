import type { Fragment, Sql } from "postgres";
import { overseen, takesPart, type Viewer } from "../../platform/access.ts";
import { rowsBy } from "../../platform/database/by-index.ts";
import { tasksIn } from "./conditions.ts";
import { inTenant } from "./rows.ts";
import type { Part } from "./search.ts";
import { firstOf, groupKey, unionOf } from "./shortlists.ts";
import { isToDo } from "./to-do.ts";

// The tab Done has each request once, at the time of the viewer's last part in it. That is a task which they decided,
// one which closed in their hands, or a row of `other_part`, which triggers add for whatever leaves no such task.

const hasDecided = (sql: Sql, { id }: Viewer) => sql`actor = ${id}`;

/** As the index `task_not_done` spells it. */
const wasHolding = (sql: Sql, { id }: Viewer) =>
  sql`assignee = ${id} and actor is distinct from assignee and closed_at is not null and kind <> 'resubmit'`;

const nameOfGroup = ({ tenant }: Viewer, group: string) => `group:${groupKey(tenant, group)}`;

/** For the row `instance`. While it is in To do, only a decision keeps it in Done too. */
function lastPart(sql: Sql, viewer: Viewer) {
  const names = [viewer.id, ...viewer.groups.map((group) => nameOfGroup(viewer, group))];
  // An admin who has lost the role, or someone who has left a group, may no longer see what they commented on.
  const other = sql`(select max(at) from ${rowsBy(sql, "other_part", sql`root_id = instance.id`)}
    where name = any(${names}::text[]) and case when instance.requester is distinct from ${viewer.id}
      then ${overseen(sql, viewer)} or ${takesPart(sql, viewer)} end)`;
  return sql`(select greatest(max(closed_at) filter (where ${hasDecided(sql, viewer)}),
      case when bool_or(case when state = 'open' then ${isToDo(sql, viewer)} end) is not true
        then greatest(max(closed_at) filter (where ${wasHolding(sql, viewer)}), ${other}) end)
    from ${tasksIn(sql)})`;
}

/** A query of `at` and `id` with a page of each way of having taken part. Each has an index in that order. */
export function donePages(sql: Sql, viewer: Viewer, { condition = sql`true`, only, ...part }: Part) {
  const isWanted = sql`${inTenant(sql, viewer, "instance")} and ${condition}`;
  // The indexes on tasks lack the request. PostgreSQL 15 sorts just the ties for an `order by`, but all rows for a `distinct`.
  const page = (rows: Fragment) =>
    firstOf(
      sql,
      sql`select * from (${rows}) part (at, id) where at <= ${part.after.at}::timestamptz
      order by at desc, id desc offset 0`,
      {
        ...part,
        condition: sql`case when ${isWanted} then found.at = ${lastPart(sql, viewer)} end`,
      },
    );
  const isRead = (name: string) => only?.common.includes(name) ?? true;
  const pages: Fragment[] = [];
  if (only) {
    const few = sql`select ${lastPart(sql, viewer)} as at, id from instance where id = any(${only.requestIds}::text[]) offset 0`;
    pages.push(firstOf(sql, few, { ...part, condition: isWanted }));
  }
  if (isRead(viewer.id))
    for (const way of [hasDecided, wasHolding])
      pages.push(page(sql`select closed_at, root_id from task where ${way(sql, viewer)}`));
  const names = [
    ...[viewer.id].filter(isRead),
    ...viewer.groups.filter((group) => isRead(`group:${group}`)).map((group) => nameOfGroup(viewer, group)),
  ];
  pages.push(sql`select page.* from unnest(${names}::text[]) own (name)
    cross join lateral ${page(sql`select at, root_id from other_part where other_part.name = own.name`)} page`);
  return unionOf(sql, pages);
}
