import type { Fragment, Sql } from "postgres";
import { oversees, tenantOf, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { byIndex, rowsBy } from "../../platform/database/by-index.ts";
import { beforeEverything, mostCounted } from "../../platform/paging.ts";
import { among, firstOf, ofEachVersion, pageFrom, type Source } from "./shortlists.ts";

// Where lists find their requests in the engine's own indexes.

const requestsWhere = (sql: Sql, condition: Fragment) =>
  sql`select started_at as at, id from instance where ${condition}`;

/** `condition` must be that of an index which goes on with the start and the id. */
export const indexed =
  (sql: Sql, condition: Fragment): Source =>
  (wanted) =>
    firstOf(sql, requestsWhere(sql, condition), wanted);

/** The requests of the wanted versions, or else of the viewer's tenant. */
export function everyRequest(sql: Sql, viewer: Viewer, status?: string): Source {
  const tenant = tenantOf(viewer);
  // A partial index is used only where the query spells its condition.
  const others =
    status && status !== "approved" ? sql`and status = ${status} and status not in ('running', 'approved')` : sql``;
  const ofStatus = status === "running" ? sql`and status = 'running'` : others;
  return (wanted) => {
    if (wanted.versions)
      return ofEachVersion(
        sql,
        wanted.versions,
        requestsWhere(sql, sql`definition_id = version.id ${ofStatus}`),
        wanted,
      );
    if (status) return indexed(sql, sql`status = ${status}`)(wanted);
    return indexed(sql, tenant ? sql`tenant = ${tenant} and tenant <> ''` : sql`true`)(wanted);
  };
}

/**
 * The requests in which someone has an open task, or has delegated one. A task opens after its request starts, so once
 * their newest tasks fill a page, only those that opened since its oldest request began can belong on it. The hour
 * allows for stored times from clocks that differed.
 */
export function heldBy(sql: Sql, person: string): Source {
  const tasks = (as: string) =>
    sql`select root_id, opened_at from task where state = 'open' and ${sql(as)} = ${person}`;
  return (wanted) => {
    const { after, condition, limit } = wanted;
    const oldest = sql`(select min(started_at) - interval '1 hour' from (
        select request.* from (${tasks("assignee")} order by opened_at desc) held cross join lateral (
          select id, started_at from ${rowsBy(sql, "instance", sql`id = held.root_id`)} where ${condition}
          and (started_at, id) < (${after.at}::timestamptz, ${after.id}) offset 0) request limit ${2 * limit}) newest
      having count(distinct id) >= ${limit})`;
    const held = sql`${tasks("assignee")} and opened_at >= coalesce(${oldest}, '-infinity') union all ${tasks("owner")}`;
    return among(sql, sql`select root_id from (${held}) held`)(wanted);
  };
}

/** The ids of a process's versions, or else of all that the viewer's oversight is limited to. */
export function versionsFor(sql: Sql, viewer: Viewer, processId?: string): Fragment | undefined {
  if (!processId && oversees(viewer)) return undefined;
  const processes = processId ? [processId] : (viewer.manages ?? []);
  return sql`select id from definition where process_id = any(${processes}::text[])`;
}

/** The same for requests that are at a process's elements. If others call it, they are of other versions. */
export async function versionsPlacedIn(sql: Sql, viewer: Viewer, processId: string) {
  const called = await sql`select from definition where process_id = ${processId}
    and (select true from called_instance where definition_id = definition.id limit 1) limit 1`;
  return { versions: versionsFor(sql, viewer, called.length ? undefined : processId) };
}

/** Up to `mostCounted`. */
export async function countRequests({ sql }: Context, viewer: Viewer, source: Source, condition: Fragment) {
  const wanted = { after: beforeEverything, limit: mostCounted, condition, versions: versionsFor(sql, viewer) };
  const [row] = await byIndex(
    sql,
    sql<{ count: number }[]>`select count(*)::int from (${pageFrom(sql, source, wanted)}) page`,
  );
  return row?.count ?? 0;
}
