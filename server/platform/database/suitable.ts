import type { Sql } from "postgres";

/** A database that is not UTF-8 would work until the first name or comment with a character that it lacks. */
export async function requireSuitable(sql: Sql): Promise<void> {
  const [{ version, encoding }] = await sql<[{ version: number; encoding: string }]>`
    select current_setting('server_version_num')::int / 10000 as version, current_setting('server_encoding') as encoding`;
  if (version < 15) throw new Error(`It is PostgreSQL ${version}, and 15 or newer is needed.`);
  if (encoding !== "UTF8") throw new Error(`Its encoding is ${encoding}. Create one with ENCODING 'UTF8'.`);
}

/**
 * A pooler in transaction mode gives itself away when two connections take turns: either they reach one process of the
 * server, or one of them reaches two.
 */
export async function requireOwnSessions(sql: Sql): Promise<void> {
  const [one, other] = [await sql.reserve(), await sql.reserve()];
  const reached = new Map([one, other].map((connection) => [connection, new Set<number>()]));
  try {
    for (const connection of [one, one, other, other, one, other]) {
      const [{ pid }] = await connection.unsafe<[{ pid: number }]>("select pg_backend_pid() as pid");
      reached.get(connection)?.add(pid);
    }
  } finally {
    one.release();
    other.release();
  }
  const pids = [...reached.values()].flatMap((each) => [...each]);
  if (pids.length !== 2 || pids[0] === pids[1])
    throw new Error(
      "It is behind a pooler in transaction or statement mode, where LISTEN, prepared statements and a session's settings are lost. " +
        "Set pool_mode = session for this database, or connect to PostgreSQL itself.",
    );
}
