import type { Sql } from "postgres";

/** Up to this many pages, reading a whole table costs about as much as a look-up. */
const fewPages = 4;

/**
 * A prepared statement keeps its plan until its table is analysed. One that was planned on a nearly empty table reads
 * all of it, however it grows, and autovacuum comes a minute later or never. So this analyses each of our tables that
 * has doubled, which makes every node plan again. Answers with their names.
 */
export async function analyzeGrown(sql: Sql): Promise<string[]> {
  const grown = await sql<{ name: string }[]>`
    select relname::text as name from pg_class
    where relnamespace = (select oid from pg_namespace where nspname = current_schema()) and relkind = 'r'
      and case when pg_has_role(relowner, 'usage')
        then pg_relation_size(oid) / current_setting('block_size')::int > greatest(2 * relpages, ${fewPages}::int) end`;
  for (const { name } of grown) await sql`analyze (skip_locked) ${sql.identifier(name)}`;
  return grown.map(({ name }) => name);
}
