import { expect, test } from "vitest";
import { knownMigrations } from "../../engine/store/migrate.ts";
import { withBackup } from "../../server/backup/file.ts";
import { load } from "../../server/backup/load.ts";
import { dropTables, onEachDatabase } from "../support/databases.js";
import { temporaryFolder } from "../support/folders.js";
import { finishAll } from "./finishing.js";
import { fixtures, packed } from "./fixtures.js";

onEachDatabase((database) => {
  test.each(fixtures)("the requests that were in flight in %s finish, with sound evidence", async (fixture) => {
    await dropTables(database);
    const { createdAt } = await withBackup(packed(fixture, temporaryFolder()), async (contents) => {
      await load(database, contents);
      return contents.manifest;
    });
    expect(await database.sql`select from _prisma_migrations`).toHaveLength((await knownMigrations()).length);
    await finishAll(database, createdAt);
  });
});
