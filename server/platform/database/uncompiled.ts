import type { PendingQuery, Sql } from "postgres";

/**
 * Turns JIT off. PostgreSQL guesses that every request has a hundred tokens, and so compiles a query that reads them.
 * With 5,000 running requests, that took 6 s ahead of a query of 0.2 s.
 */
export async function uncompiled<Rows extends object[]>(sql: Sql, query: PendingQuery<Rows>) {
  const [, rows] = await sql.batch([sql`select set_config('jit', 'off', true)`, query]);
  return rows;
}
