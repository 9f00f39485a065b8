import type { Sql } from "postgres";

/** All that a request has, but for its events and revisions, which no list reads. */
const tables = ["task", "seat", "participant", "variable", "instance", "round"];
const ids = ["id", "root_id", "instance_id", "scope_id", "round_id", "seat_id"];

function copyOf({ name, type }: { name: string; type: string }): string {
  if (ids.includes(name)) return `lpad(copy::text, 5, '0') || substr(${name}, 6)`;
  return type === "timestamp with time zone" ? `${name} - make_interval(hours => $1::int - copy)` : `"${name}"`;
}

/** Adds older copies of the stored requests, until there are `times` as many. The engine would take many minutes. */
export async function multiplyRequests(sql: Sql, times: number): Promise<void> {
  const copying = tables.map(async (table) => {
    // A request's number comes from its sequence.
    const columns = await sql<{ name: string; type: string }[]>`
      select column_name as name, data_type as type from information_schema.columns
      where table_schema = 'public' and table_name = ${table} and (table_name, column_name) <> ('instance', 'number')`;
    await sql.batch([
      // Foreign keys go unchecked, so that the tables can be filled at once.
      sql`set local session_replication_role = replica`,
      sql.unsafe(
        `insert into ${table} (${columns.map(({ name }) => `"${name}"`)})
         select ${columns.map(copyOf)} from generate_series(1, $1::int - 1) copy, ${table} order by copy`,
        [times],
      ),
    ]);
    await sql`vacuum analyze ${sql(table)}`;
  });
  await Promise.all(copying);
  await sql`analyze`;
  await sql`checkpoint`;
}
