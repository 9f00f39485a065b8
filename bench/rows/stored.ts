import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import type { Sql } from "postgres";
import type { Row } from "../row.ts";
import { countersign } from "../sides/countersign.ts";
import { table, whole } from "../support/output.ts";
import { clients, fiveSeats, oneRequest } from "../workload.ts";

const mostBytes = 12_000;

/** By table, with its long values and the maps of its free space. */
async function sizesIn(sql: Sql) {
  const sizes = await sql<{ name: string; rows: number; indexes: number }[]>`
    select relname::text as name, pg_table_size(oid)::float as rows, pg_indexes_size(oid)::float as indexes
    from pg_class where relnamespace = current_schema()::regnamespace and relkind = 'r'`;
  return { sizes, total: sizes.reduce((sum, { rows, indexes }) => sum + rows + indexes, 0) };
}

export const stored: Row = async ({ postgres, scaled }) => {
  const database = await postgres.createDatabase();
  const { sql } = database;
  const side = await countersign(database, fiveSeats);
  const requests = scaled(5000);
  await sql`vacuum full`;
  const empty = await sizesIn(sql);

  let left = requests;
  const client = async () => {
    while (left-- > 0) await oneRequest(side);
  };
  await Promise.all(Array.from({ length: clients }, client));
  await side.catchUp();
  while ((await sql`select from search_backlog limit 1`).length) await setTimeout(100);
  assert.equal(await side.countApproved(), requests);
  const loose = await sizesIn(sql);
  await sql`vacuum full`;
  const packed = await sizesIn(sql);

  const each = ({ total }: typeof empty) => (total - empty.total) / requests;
  const kilobytes = (bytes: number) => `${(bytes / 1000).toFixed(1)} kB`;
  const tables = packed.sizes
    .map(({ name, rows, indexes }) => {
      const before = empty.sizes.find((size) => size.name === name) ?? { rows: 0, indexes: 0 };
      return { name, rows: (rows - before.rows) / requests, indexes: (indexes - before.indexes) / requests };
    })
    .filter(({ rows }) => rows >= 10)
    .sort((a, b) => b.rows + b.indexes - a.rows - a.indexes);
  const lines = tables.map(({ name, rows, indexes }) => [`\`${name}\``, whole(rows), whole(indexes)]);
  const measure = "Stored for a five-seat request, with indexes, notifications and search";
  return {
    figures: [
      { measure, result: `**${kilobytes(each(packed))}**`, target: "at most 12 kB", isMet: each(packed) <= mostBytes },
    ],
    details: `${table(["Bytes for a request", "Rows", "Indexes"], lines)}

Right after the load, with the old versions of rows and the free space in pages, it takes ${kilobytes(each(loose))}.`,
  };
};
