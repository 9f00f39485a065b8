import { createHash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Sql } from "postgres";

/** Found by the package's own name, which works from the source and from the bundle alike. */
export const packageRoot = dirname(createRequire(import.meta.url).resolve("countersign/package.json"));

const folder = join(packageRoot, "prisma", "migrations");
/** Prisma's own lock and table, so that its CLI agrees about what has been applied. */
const prismaLock = 72707369;

/** Applies the migrations that the database lacks. Any number of nodes may call it at once. */
export async function migrate(sql: Sql): Promise<void> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .sort();
  for (const name of names) {
    const script = await readFile(join(folder, name, "migration.sql"), "utf8");
    await sql.begin("isolation level read committed", async (transaction) => {
      await transaction`select pg_advisory_xact_lock(${prismaLock})`;
      await transaction`create table if not exists _prisma_migrations (
        id varchar(36) primary key, checksum varchar(64) not null, finished_at timestamptz,
        migration_name varchar(255) not null, logs text, rolled_back_at timestamptz,
        started_at timestamptz not null default now(), applied_steps_count int not null default 0)`;
      const rows = await transaction<{ name: string }[]>`select migration_name as name from _prisma_migrations`;
      const unknown = rows.find((row) => !names.includes(row.name));
      if (unknown) throw new Error(`This database has the migration ${unknown.name}, so it needs a newer Countersign.`);
      if (rows.some((row) => row.name === name)) return;
      await transaction.unsafe(script).simple();
      await transaction`insert into _prisma_migrations (id, checksum, finished_at, migration_name, applied_steps_count)
        values (${randomUUID()}, ${createHash("sha256").update(script).digest("hex")}, now(), ${name}, 1)`;
    });
  }
}
