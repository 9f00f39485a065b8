import { createHash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Sql, TransactionSql } from "postgres";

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

/** Applies the migrations that the database lacks. Any number of nodes may call it at once. */
export async function migrate(sql: Sql): Promise<void> {
  const known = await knownMigrations();
  for (const migration of known)
    await sql.begin("isolation level read committed", (transaction) => applyMigration(transaction, migration, known));
}
