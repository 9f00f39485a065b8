import type { Sql } from "postgres";
import { messageOf } from "../../../engine/base/refusal.ts";
import { migrate } from "../../../engine/host.ts";
import { hasEmbedded, openEmbedded } from "./embedded.ts";
import { serverPool } from "./pool.ts";

export interface Database {
  sql: Sql;
  embedded: boolean;
  close(): Promise<void>;
}

export interface Place {
  databaseUrl?: string;
  dataDir: string;
}

/** Creates a missing embedded database, and migrates either kind to this version. */
export const openDatabase = (place: Place): Promise<Database> =>
  open(place, (sql) => requireSuitable(sql).then(() => migrate(sql)));

/** Runs no migration, so the database may have old tables or none. */
export const openUnmigrated = (place: Place): Promise<Database> => open(place, requireSuitable);

/** For commands that would do harm, or seem to succeed, on a new database made by a slip in the settings. */
export async function openExisting(place: Place): Promise<Database> {
  if (!place.databaseUrl && !hasEmbedded(place.dataDir))
    throw new Error(`There is no database in ${place.dataDir}. Set COUNTERSIGN_DATA_DIR or DATABASE_URL.`);
  return open(place, async (sql) => {
    const [row] = await sql`select to_regclass('_prisma_migrations') is not null as found`;
    if (!row?.found) throw new Error("Countersign has never run on it.");
  });
}

/** A database that is not UTF-8 would work until the first name or comment with a character that it lacks. */
async function requireSuitable(sql: Sql): Promise<void> {
  const [{ version, encoding }] = await sql<[{ version: number; encoding: string }]>`
    select current_setting('server_version_num')::int / 10000 as version, current_setting('server_encoding') as encoding`;
  if (version < 15) throw new Error(`It is PostgreSQL ${version}, and 15 or newer is needed.`);
  if (encoding !== "UTF8") throw new Error(`Its encoding is ${encoding}. Create one with ENCODING 'UTF8'.`);
}

async function open({ databaseUrl, dataDir }: Place, prepare: (sql: Sql) => PromiseLike<unknown>): Promise<Database> {
  const database = databaseUrl ? openServer(databaseUrl) : { ...(await openEmbedded(dataDir)), embedded: true };
  try {
    await prepare(database.sql);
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
