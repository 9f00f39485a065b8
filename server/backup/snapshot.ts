import type { Sql, TransactionSql } from "postgres";
import { appliedMigrations, knownMigrations } from "../../engine/host.ts";
import { version } from "../platform/version.ts";
import { namesMadeBy, prepareToCopy, quoted, sequencesIn, type Table, tablesIn } from "./catalogue.ts";
import type { Batch, Contents, Manifest } from "./contents.ts";

const batchBytes = 4 * 2 ** 20;
const batchRows = 2000;

export interface Snapshot extends Contents {
  /** The tables that are not Countersign's. */
  leftOut: string[];
}

type Measured = Table & { rows: number; widest: number };

/** The database as of one moment. Nodes go on working meanwhile; only a migration waits. */
export async function withSnapshot<Result>(sql: Sql, use: (snapshot: Snapshot) => Promise<Result>): Promise<Result> {
  const known = await knownMigrations();
  const ours = namesMadeBy(known);
  const toLock = (await tablesIn(sql)).map(({ name }) => name).filter((name) => ours.has(name));
  let result: Result | undefined;
  await sql.begin("isolation level repeatable read read only", async (transaction) => {
    await prepareToCopy(transaction);
    // Ahead of the first query, which fixes the moment: a table that is rewritten after that moment looks empty.
    await transaction.unsafe(
      `lock table ${["_prisma_migrations", ...toLock].map(quoted).join(", ")} in access share mode`,
    );
    const migrations = await appliedMigrations(transaction, known);
    const made = namesMadeBy(migrations);
    const all = await tablesIn(transaction);
    const tables: Measured[] = [];
    for (const table of all) if (made.has(table.name)) tables.push(await measure(transaction, table));
    const manifest: Manifest = {
      version,
      createdAt: new Date().toISOString(),
      migrations: migrations.map(({ name }) => name),
      tables: tables.map(({ name, columns, rows }) => ({ name, columns: columns.map(({ name }) => name), rows })),
      sequences: await positions(transaction, made),
    };
    const leftOut = all.map(({ name }) => name).filter((name) => !made.has(name) && name !== "_prisma_migrations");
    result = await use({ manifest, batches: batchesOf(transaction, tables), leftOut });
  });
  return result as Result;
}

async function measure(transaction: TransactionSql, table: Table): Promise<Measured> {
  // The length of stored bytes is known without reading them. Their text has two characters for each.
  const widths = table.columns.map(({ name, type }) =>
    type === "bytea"
      ? `coalesce(2 * octet_length(${quoted(name)}), 0)`
      : `coalesce(octet_length(${quoted(name)}::text), 0)`,
  );
  const [size] = await transaction.unsafe(
    `select count(*) as rows, max(${widths.join(" + ")}) as widest from ${quoted(table.name)}`,
  );
  return { ...table, rows: Number(size?.rows), widest: Number(size?.widest) };
}

/** A sequence is outside every snapshot. Read after the moment, it is past every number that the rows hold. */
async function positions(transaction: TransactionSql, made: Set<string>): Promise<Manifest["sequences"]> {
  const found: Manifest["sequences"] = [];
  for (const { name, table } of await sequencesIn(transaction)) {
    if (!made.has(table ?? name)) continue;
    const [row] = await transaction.unsafe(`select last_value::text, is_called from ${quoted(name)}`);
    found.push({ name, value: row?.last_value, isUsed: row?.is_called });
  }
  return found;
}

/** By cursor, since the embedded database would gather the whole answer of a COPY in memory. */
async function* batchesOf(transaction: TransactionSql, tables: Measured[]): AsyncGenerator<Batch> {
  for (const { name, columns, widest } of tables) {
    const texts = columns.map((column) => `${quoted(column.name)}::text`).join(", ");
    const count = Math.min(batchRows, Math.ceil(batchBytes / (widest + 1)));
    await transaction.unsafe(`declare copying no scroll cursor for select ${texts} from ${quoted(name)}`).simple();
    for (;;) {
      const rows = await transaction.unsafe(`fetch ${count} from copying`).simple().values();
      if (!rows.length) break;
      yield { table: name, rows: [...rows] as Batch["rows"] };
    }
    await transaction.unsafe("close copying").simple();
  }
}
