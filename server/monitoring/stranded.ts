import type { Sql } from "postgres";
import { engineSql } from "../../engine/host.ts";
import type { Context } from "../platform/context.ts";
import { byIndex } from "../platform/database/by-index.ts";

// Only a request's state says whether it is stranded, and reading every running one's is too dear for a page. So a trigger
// shortlists a request when all the paths of a scope are at joins.

/** A select of request ids. */
export const maybeStranded = (sql: Sql) => sql`select id from shortlist where list = 'stranded' and name = ''`;

const reviewedAtOnce = 1000;

/** Finds the paths that wait for nothing at all, which no trigger can tell from those at a task. Only a fault leaves one. */
export async function reviewStranded({ sql }: Pick<Context, "sql">): Promise<void> {
  for (let after: { at: Date; id: string } | undefined = { at: new Date(0), id: "" }; after; ) {
    [after] = await byIndex(
      sql,
      sql<{ at: Date; id: string }[]>`
      with running as materialized (
        select * from instance where status = 'running' and (started_at, id) > (${after.at}::timestamptz, ${after.id})
        order by started_at, id limit ${reviewedAtOnce}),
      added as (
        insert into shortlist (list, at, id, root_id, cause) select 'stranded', started_at, id, id, id from running instance
        where exists (select from ${sql.unsafe(engineSql.strandedTokens)} token)
          and not exists (select from shortlist where cause = instance.id and list = 'stranded' offset 0))
      select started_at as at, id from running order by started_at desc, id desc limit 1`,
    );
  }
}
