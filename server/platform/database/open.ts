import type { Sql } from "postgres";
import { messageOf } from "../../../engine/base/refusal.ts";
import { createSchema, findSchema, migrateSchema } from "../../../engine/host.ts";
import { hasEmbedded, openEmbedded } from "./embedded.ts";
import { type Purpose, plainPool, serverPool, splitSchema } from "./pool.ts";
import { Sessions } from "./sessions.ts";
import { requireOwnSessions, requireSuitable } from "./suitable.ts";
import { startWatch } from "./watch.ts";

export interface Database {
  sql: Sql;
  embedded: boolean;
  /** Where the tables are, if not in `public`. */
  schema?: string;
  /** The pool for another purpose than calls. Without this, `sql` serves them all. */
  poolFor?(purpose: Purpose): Sql;
  /** Gives the cause, if the embedded database stops. */
  crashed?: Promise<string>;
  close(): Promise<void>;
}

export interface Place {
  databaseUrl?: string;
  dataDir: string;
}

type Prepare = (sql: Sql, schema: string) => Promise<void>;

/** For a node. Creates a missing embedded database, and migrates either kind to this version. */
export const openDatabase = (place: Place): Promise<Database> => open(place, "calls", migrateSchema);

/** Runs no migration, so the database may have old tables or none. */
export const openUnmigrated = (place: Place): Promise<Database> => open(place, "upkeep", createSchema);

/** For commands that would do harm, or seem to succeed, on a new database made by a slip in the settings. */
export async function openExisting(place: Place): Promise<Database> {
  if (!place.databaseUrl && !hasEmbedded(place.dataDir))
    throw new Error(`There is no database in ${place.dataDir}. Set COUNTERSIGN_DATA_DIR or DATABASE_URL.`);
  return open(place, "upkeep", async (sql) => {
    const [row] = await sql`select to_regclass('_prisma_migrations') is not null as found`;
    if (!row?.found) throw new Error("Countersign has never run on it.");
  });
}

async function open({ databaseUrl, dataDir }: Place, purpose: Purpose, prepare: Prepare): Promise<Database> {
  let database: Database | undefined = databaseUrl ? undefined : { ...(await openEmbedded(dataDir)), embedded: true };
  try {
    database ??= await openServer(databaseUrl as string, purpose);
    await prepare(database.poolFor?.("upkeep") ?? database.sql, database.schema ?? "public");
    return database;
  } catch (cause) {
    await database?.close();
    throw new Error(`The database${databaseUrl ? " at DATABASE_URL" : ""} cannot be opened: ${messageOf(cause)}`, {
      cause,
    });
  }
}

async function inspect(url: string): Promise<{ schema: string }> {
  const sql = plainPool(url);
  try {
    await requireOwnSessions(sql);
    await requireSuitable(sql);
    return { schema: await findSchema(sql, splitSchema(url).schema) };
  } finally {
    await sql.end({ timeout: 0 });
  }
}

async function openServer(url: string, purpose: Purpose): Promise<Database> {
  const { schema } = await inspect(url);
  const sessions = new Sessions();
  const pools = new Map<Purpose, Sql>();
  const poolFor = (purpose: Purpose) => {
    const pool = pools.get(purpose) ?? serverPool(url, { purpose, sessions, schema });
    pools.set(purpose, pool);
    return pool;
  };
  // From before the migrations, whose lock a frozen node may hold.
  const watch = startWatch(poolFor("watch"), sessions);
  return {
    sql: poolFor(purpose),
    embedded: false,
    schema,
    poolFor,
    async close() {
      watch.stop();
      await Promise.all([...pools.values()].map((pool) => pool.end({ timeout: 5 })));
    },
  };
}
