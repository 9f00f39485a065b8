import { createHash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Sql, TransactionSql } from "postgres";
import { findSchema } from "./schema.ts";
import { sessionSettings } from "./session.ts";

/** Found by the package's own name, which works from the source and from the bundle alike. */
export const packageRoot = dirname(createRequire(import.meta.url).resolve("countersign/package.json"));

const folder = join(packageRoot, "prisma", "migrations");
/** Prisma's own lock and table, so that its CLI agrees about what has been applied. */
const prismaLock = 72707369;

export interface Migration {
  name: string;
  script: string;
}

/** In the order in which they apply. */
export async function knownMigrations(): Promise<Migration[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .sort();
  return Promise.all(
    names.map(async (name) => ({ name, script: await readFile(join(folder, name, "migration.sql"), "utf8") })),
  );
}

export async function lockMigrations(transaction: TransactionSql): Promise<void> {
  await transaction`select pg_advisory_xact_lock(${prismaLock})`;
}

/** Refuses a database that has one which is not `known`. */
export async function appliedMigrations(sql: Sql | TransactionSql, known: Migration[]): Promise<Migration[]> {
  const rows = await sql<{ name: string }[]>`select migration_name as name from _prisma_migrations`;
  const unknown = rows.find((row) => !known.some(({ name }) => name === row.name));
  if (unknown) throw new Error(`This database has the migration ${unknown.name}, so it needs a newer Countersign.`);
  return known.filter(({ name }) => rows.some((row) => row.name === name));
}

/** Does nothing if the database has it already. */
export async function applyMigration(
  transaction: TransactionSql,
  migration: Migration,
  known: Migration[],
): Promise<void> {
  await lockMigrations(transaction);
  await transaction`create table if not exists _prisma_migrations (
    id varchar(36) primary key, checksum varchar(64) not null, finished_at timestamptz,
    migration_name varchar(255) not null, logs text, rolled_back_at timestamptz,
    started_at timestamptz not null default now(), applied_steps_count int not null default 0)`;
  if ((await appliedMigrations(transaction, known)).includes(migration)) return;
  const { name, script } = migration;
  await transaction.unsafe(script).simple();
  await transaction`insert into _prisma_migrations (id, checksum, finished_at, migration_name, applied_steps_count)
    values (${randomUUID()}, ${createHash("sha256").update(script).digest("hex")}, now(), ${name}, 1)`;
}

/** Several nodes may do this at once, and a role may own a schema that it could not have made. */
export async function createSchema(sql: Sql, schema: string): Promise<void> {
  await sql.begin("isolation level read committed", async (transaction) => {
    const find = () => transaction`select from pg_namespace where nspname = ${schema}`;
    if ((await find()).length) return;
    await lockMigrations(transaction);
    if (!(await find()).length) await transaction`create schema ${transaction.identifier(schema)}`;
  });
}

/** Applies the migrations that the schema lacks. Any number of nodes may call it at once. */
export async function migrateSchema(sql: Sql, schema: string): Promise<void> {
  const known = await knownMigrations();
  const settings = JSON.stringify({ ...sessionSettings(schema), lock_timeout: "0", statement_timeout: "0" });
  await createSchema(sql, schema);
  for (const migration of known) {
    await sql.begin("isolation level read committed", async (transaction) => {
      await transaction`select set_config(key, value, true) from json_each_text(${settings}::text::json)`;
      await applyMigration(transaction, migration, known);
    });
  }
}

/** Applies the migrations that the database lacks, in a schema of its own if another program's tables are there. */
export async function migrate(sql: Sql): Promise<void> {
  await migrateSchema(sql, await findSchema(sql));
}
