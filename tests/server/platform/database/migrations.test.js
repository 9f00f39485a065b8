import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { migrate } from "../../../../engine/index.ts";
import { schemaDiff } from "../../../../scripts/schema-diff.mjs";
import { openDatabase } from "../../../../server/platform/database/open.ts";
import { adapterOver } from "../../../../server/platform/database/prisma.ts";
import { emptyPostgres, everyRow, onEachDatabase, onPostgres } from "../../../support/databases.js";

const schema = readFileSync("prisma/schema.prisma", "utf8");
const names = readdirSync("prisma/migrations").filter((name) => /^\d/.test(name));

onEachDatabase((database) => {
  test("the migrations make exactly the schema", async () => {
    expect(await schemaDiff(adapterOver(database.sql), schema)).toBe("");
    const changed = schema.replace("model Person {", "$&\n  nickname String?");
    expect(await schemaDiff(adapterOver(database.sql), changed)).toContain("nickname");
  });

  test("migrating again changes nothing", async () => {
    const before = await everyRow(database);
    await migrate(database.sql);
    expect(await everyRow(database)).toEqual(before);
  });

  test("a database from a newer version is refused", async () => {
    const { sql } = database;
    await sql`insert into _prisma_migrations (id, checksum, migration_name) values ('new', '', '99990101000000_later')`;
    onTestFinished(() => sql`delete from _prisma_migrations where id = 'new'`);
    await expect(migrate(sql)).rejects.toThrow(/99990101000000_later.*newer/);
  });
});

onPostgres((database) => {
  test("a database that cannot store every character is refused", async () => {
    await database.sql.unsafe("create database western encoding 'LATIN1' template template0");
    const databaseUrl = new URL("western", database.url).href;
    await expect(openDatabase({ databaseUrl })).rejects.toThrow("Its encoding is LATIN1");
  });

  test("nodes that start at once, from a URL in Prisma's style, apply each migration once", async () => {
    const { sql, url, close } = await emptyPostgres();
    const nodes = await Promise.all([1, 2, 3, 4].map(() => openDatabase({ databaseUrl: `${url}?schema=public` })));
    onTestFinished(() => Promise.all(nodes.map((node) => node.close())).then(close));
    const applied = await sql`select migration_name as name from _prisma_migrations order by 1`;
    expect(applied.map(({ name }) => name)).toEqual(names);
  });
});
