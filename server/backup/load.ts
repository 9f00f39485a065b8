import type { Sql, TransactionSql } from "postgres";
import { applyMigration, knownMigrations, lockMigrations, type Migration, migrate } from "../../engine/host.ts";
import { maintain } from "../platform/database/embedded.ts";
import type { Database } from "../platform/database/open.ts";
import { namesMadeBy, prepareToCopy, quoted, type Table, tablesIn } from "./catalogue.ts";
import type { Contents, Manifest } from "./contents.ts";

/** Refuses the contents of a newer version. */
export function migrationsOf({ migrations, version }: Manifest, known: Migration[]): Migration[] {
  const unknown = migrations.find((migration) => !known.some(({ name }) => name === migration));
  if (unknown)
    throw new Error(`It is from a newer Countersign (${version}, with the migration ${unknown}). Upgrade first.`);
  return known.filter(({ name }) => migrations.includes(name));
}

/**
 * Fills an empty database in one transaction, with the tables as they were when the contents were taken, and then
 * migrates it as a start would. `beforeCommit` runs once all rows are in.
 */
export async function load(
  { sql, embedded }: Database,
  { manifest, batches }: Contents,
  beforeCommit?: () => Promise<void>,
): Promise<void> {
  const known = await knownMigrations();
  const migrations = migrationsOf(manifest, known);
  await sql.begin("isolation level read committed", async (transaction) => {
    await prepareToCopy(transaction);
    // A node that starts meanwhile waits here, and so never sees a database with no people.
    await lockMigrations(transaction);
    await requireEmpty(transaction);
    for (const migration of migrations) await applyMigration(transaction, migration, known);
    const made = namesMadeBy(migrations);
    const tables = (await tablesIn(transaction)).filter(({ name }) => made.has(name));
    const inserts = new Map(tables.map((table) => [table.name, insertInto(table, manifest)]));

    const enforceAgain = await suspendRules(transaction, tables);
    // A migration may bring rows of its own, which the contents have too.
    for (const { name } of tables) await transaction.unsafe(`delete from ${quoted(name)}`);
    for await (const { table, rows } of batches) {
      const insert = inserts.get(table);
      if (!insert) throw new Error(`It has rows for an unknown table, ${table}.`);
      await transaction.unsafe(insert, [JSON.stringify(rows)]);
    }
    await enforceAgain();
    await requireRequests(transaction, tables);

    for (const { name, value, isUsed } of manifest.sequences)
      await transaction`select setval(${quoted(name)}::text::regclass, ${value}::text::bigint, ${isUsed})`;
    await recount(transaction, manifest);
    await beforeCommit?.();
  });
  await migrate(sql);
  // With no statistics, the first queries would get bad plans.
  await (embedded ? maintain(sql) : sql.unsafe("analyze").simple());
}

export async function requireEmpty(sql: Sql | TransactionSql): Promise<void> {
  const { length } = await tablesIn(sql);
  if (length)
    throw new Error(
      `The target is not empty: it has ${length} ${length === 1 ? "table" : "tables"}. Use a new database or data folder, on which Countersign has not been started.`,
    );
}

/** Names and types come from the database, so nothing in a file is ever run as SQL. */
function insertInto({ name, columns }: Table, manifest: Manifest): string {
  const given = manifest.tables.find((table) => table.name === name)?.columns ?? [];
  const names = columns.map((column) => column.name);
  const odd = [...names, ...given].find((column) => !names.includes(column) || !given.includes(column));
  if (odd) throw new Error(`Its table ${name} is not as the migrations make it: they differ in the column ${odd}.`);
  const values = columns.map((column) => `(cells->>${given.indexOf(column.name)})::${column.type}`);
  return `insert into ${quoted(name)} (${names.map(quoted).join(", ")}) overriding system value
    select ${values.join(", ")} from jsonb_array_elements($1::text::jsonb) cells`;
}

/**
 * People and departments refer to each other, so no order of rows satisfies the foreign keys. They are dropped, which
 * an owner may do, where switching them off takes a superuser. Adding them again checks every row.
 */
async function suspendRules(transaction: TransactionSql, tables: Table[]): Promise<() => Promise<void>> {
  const keys = await transaction<{ table: string; name: string; definition: string }[]>`
    select conrelid::regclass::text as table, conname as name, pg_get_constraintdef(pg_constraint.oid) as definition
    from pg_constraint join pg_namespace on pg_namespace.oid = connamespace
    where nspname = current_schema() and contype = 'f' and conparentid = 0`;
  const run = async (statements: string[]) => void (await transaction.unsafe(statements.join(";")).simple());
  const triggers = (verb: string) => tables.map(({ name }) => `alter table ${quoted(name)} ${verb} trigger user`);
  await run([
    ...keys.map(({ table, name }) => `alter table ${table} drop constraint ${quoted(name)}`),
    ...triggers("disable"),
  ]);
  return () =>
    run([
      ...keys.map(({ table, name, definition }) => `alter table ${table} add constraint ${quoted(name)} ${definition}`),
      ...triggers("enable"),
    ]);
}

/** For speed, these have no foreign key to their request. */
const unkeyed = ["task", "round", "seat", "variable", "revision", "history", "admission"];

async function requireRequests(transaction: TransactionSql, tables: Table[]): Promise<void> {
  for (const { name } of tables.filter(({ name }) => unkeyed.includes(name))) {
    const [stray] = await transaction.unsafe(
      `select root_id from ${quoted(name)} where not exists (select from instance where instance.id = root_id) limit 1`,
    );
    if (stray) throw new Error(`Its table ${name} has a row of the request ${stray.root_id}, which it lacks.`);
  }
}

async function recount(transaction: TransactionSql, { tables }: Manifest): Promise<void> {
  for (const { name, rows } of tables) {
    const [stored] = await transaction.unsafe(`select count(*) from ${quoted(name)}`);
    if (Number(stored?.count) !== rows) throw new Error(`The table ${name} got ${stored?.count} rows of ${rows}.`);
  }
}
