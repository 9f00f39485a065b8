import type { Fragment, PendingQuery, Sql, TransactionSql } from "postgres";

/**
 * A table called `name`, of the rows of that table that one key finds. Further conditions go outside it, where the planner
 * cannot swap the key's index for another: a partial one, which it takes for tiny until it has statistics, or one that
 * has the key behind a column of theirs, whose values it takes to be evenly spread.
 */
export const rowsBy = (sql: Sql, name: string, key: Fragment) =>
  sql`(select * from ${sql(name)} where ${key} offset 0) ${sql(name)}`;

/**
 * For a query that is written to follow indexes and stop early. A planner that lacks statistics, or trusts them, would
 * rather read a whole table and sort it. `bitmaps` is for GIN indexes, which cannot be read in any other way.
 * Without `sorts`, an index that has the order is followed even where another seems to find fewer rows.
 */
export async function byIndex<Rows extends object[]>(
  sql: Sql | TransactionSql,
  query: PendingQuery<Rows>,
  { bitmaps = false, sorts = true } = {},
): Promise<Rows> {
  const settings = sql`select set_config('enable_seqscan', 'off', true), set_config('enable_hashjoin', 'off', true),
    set_config('enable_mergejoin', 'off', true), set_config('enable_hashagg', 'off', true),
    set_config('enable_bitmapscan', ${bitmaps ? "on" : "off"}, true), set_config('max_parallel_workers_per_gather', '0', true),
    set_config('enable_sort', ${sorts ? "on" : "off"}, true), set_config('plan_cache_mode', 'force_generic_plan', true)`;
  const [, rows] = await sql.batch([settings, query]);
  return rows as unknown as Rows;
}
