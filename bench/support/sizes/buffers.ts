import type { Sql } from "postgres";

/** Counts the buffers that statements on this database read during some work. Only connections made after this are counted. */
export async function bufferCounter(sql: Sql): Promise<(work: () => Promise<unknown>) => Promise<number>> {
  const [{ name, oid }] = await sql<[{ name: string; oid: number }]>`
    select datname as name, oid from pg_database where datname = current_database()`;
  await sql`create schema counting`;
  await sql`create extension pg_stat_statements schema counting`;
  await sql`alter database ${sql(name)} set pg_stat_statements.track = 'top'`;
  async function total() {
    const [{ sum }] = await sql<[{ sum: number }]>`
      select coalesce(sum(shared_blks_hit + shared_blks_read + temp_blks_read), 0)::float8 as sum
      from counting.pg_stat_statements(false) where dbid = ${oid}`;
    return sum;
  }
  return async (work) => {
    const before = await total();
    await work();
    return (await total()) - before;
  };
}
