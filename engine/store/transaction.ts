import type { Sql } from "postgres";
import type { Connection } from "./table.ts";

/**
 * Lends one connection to `work`, which sends its own `begin` and `commit` so that they share a round trip with its
 * statements. Inside, every query must use that connection: the embedded database has no second one.
 */
export async function withConnection<T>(sql: Sql, work: (connection: Connection) => Promise<T>): Promise<T> {
  const connection = await sql.reserve();
  try {
    return await work(connection);
  } catch (error) {
    // If the connection itself is gone, the server has rolled back already, and `error` says why.
    await connection.unsafe("rollback").catch(() => {});
    throw error;
  } finally {
    connection.release();
  }
}
