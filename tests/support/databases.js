import { PGlite } from "@electric-sql/pglite";
import { afterAll, beforeAll, describe, inject } from "vitest";
import { migrate } from "../../engine/index.ts";
import { poolOver } from "../../server/platform/database/embedded.ts";
import { serverPool } from "../../server/platform/database/pool.ts";
import { createDatabase, dropDatabase } from "./postgres.js";

let embedded;

export const dropTables = ({ sql }) => sql.unsafe("drop schema public cascade; create schema public").simple();

/** Changes with any change to a table, an index, a trigger or a function. */
async function schemaMark(sql) {
  const [{ mark }] = await sql`select md5(string_agg(xmin::text, ',' order by xmin::text)) as mark from (
    select xmin from pg_class union all select xmin from pg_attribute union all select xmin from pg_constraint
    union all select xmin from pg_trigger union all select xmin from pg_proc) as entry`;
  return mark;
}

async function emptyTables(sql) {
  const tables = await sql`select tablename as name from pg_tables
    where schemaname = 'public' and tablename <> '_prisma_migrations'`;
  await sql.begin(async (transaction) => {
    // Past the triggers that keep history from being deleted.
    await transaction`set local session_replication_role = replica`;
    await transaction`truncate ${transaction(tables.map(({ name }) => name))} restart identity`;
  });
}

/** The embedded database has no templates, so it is emptied, and migrated anew only after a suite changed its schema. */
async function migratedEmbedded() {
  embedded ??= { sql: poolOver(await PGlite.create()) };
  const { sql } = embedded;
  if (embedded.mark === (await schemaMark(sql))) await emptyTables(sql);
  else await dropTables({ sql }).then(() => migrate(sql));
  embedded.mark = await schemaMark(sql);
  return { sql, embedded: true, close() {} };
}

function pooled(url) {
  const sql = serverPool(url);
  // Files that go before they have reached the disk cost next to nothing. Left to the end, they took half a minute.
  const close = () => sql.end().then(() => dropDatabase(url));
  return { sql, url, embedded: false, close };
}

/** A new database on the test run's server, with no tables. */
export const emptyPostgres = async () => pooled(await createDatabase(inject("postgresUrl")));

const migratedPostgres = async () => pooled(await createDatabase(inject("postgresUrl"), { migrated: true }));

/** `define` gets an object that holds a migrated database by the time its tests run. */
function suiteOn(open, define) {
  const database = {};
  beforeAll(async () => {
    Object.assign(database, await open());
  });
  afterAll(() => database.close?.());
  define(database);
}

/** For what needs several connections. */
export function onPostgres(define) {
  describe.runIf(inject("postgresUrl"))("on PostgreSQL", () => suiteOn(migratedPostgres, define));
}

export function onEmbedded(define) {
  describe("on the embedded database", () => suiteOn(migratedEmbedded, define));
}

/** For behaviour, which runs once: on the server if there is one. */
export function onDatabase(define) {
  if (inject("postgresUrl")) onPostgres(define);
  else onEmbedded(define);
}

/** For the contract set: SQL, types and wake-ups that the two databases could treat differently. */
export function onEachDatabase(define) {
  onEmbedded(define);
  onPostgres(define);
}

/** Every row of every table, to show that a call changed nothing. Even a refused call notes where its right password came from. */
export async function everyRow({ sql }, { except = ["known_source"] } = {}) {
  const rows = {};
  for (const { name } of await sql`select tablename as name from pg_tables where schemaname = 'public'`) {
    if (except.includes(name)) continue;
    rows[name] = (await sql`select each::text as text from ${sql(name)} each order by 1`).map(({ text }) => text);
  }
  return rows;
}
