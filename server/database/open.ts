import type { Sql } from "postgres";
import { messageOf } from "../../engine/refusal.ts";
import { migrate } from "../../engine/store/migrate.ts";
import { openEmbedded } from "./embedded.ts";
import { serverPool } from "./pool.ts";

export interface Database {
  sql: Sql;
  embedded: boolean;
  close(): Promise<void>;
}

export async function openDatabase({
  databaseUrl,
  dataDir,
}: {
  databaseUrl?: string;
  dataDir: string;
}): Promise<Database> {
  const database = databaseUrl ? openServer(databaseUrl) : { ...(await openEmbedded(dataDir)), embedded: true };
  try {
    await migrate(database.sql);
    return database;
  } catch (cause) {
    await database.close();
    throw new Error(`The database${databaseUrl ? " at DATABASE_URL" : ""} cannot be opened: ${messageOf(cause)}`, {
      cause,
    });
  }
}

function openServer(url: string): Database {
  const sql = serverPool(url);
  return { sql, embedded: false, close: () => sql.end({ timeout: 5 }) };
}
