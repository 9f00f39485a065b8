import { expect, test } from "vitest";
import { knownMigrations } from "../../engine/store/migrate.ts";
import { withBackup } from "../../server/backup/file.ts";
import { load } from "../../server/backup/load.ts";
import { createContext } from "../../server/boot/context.ts";
import { needsOwner } from "../../server/requests/lists/needs-owner.ts";
import { sweepLists } from "../../server/requests/lists/sweep.ts";
import { dropTables, onEachDatabase } from "../support/databases.js";
import { temporaryFolder } from "../support/folders.js";
import { expectEveryoneInATab } from "../support/inbox.js";
import { finishAll } from "./finishing.js";
import { fixtures, packed } from "./fixtures.js";

/** What was stored before there were shortlists and a search index is in them, once the sweep has been by. */
async function expectListed(database, at) {
  const { sql } = database;
  const context = createContext({ database, secret: "a secret for tests", now: () => new Date(at) });
  await sweepLists(context);
  await expectEveryoneInATab(context);
  context.live.close();
  const ids = async (rows) => [...new Set((await rows).map(({ id }) => id))].sort();
  const listed = (...lists) => ids(sql`select id from shortlist where list = any(${lists}::text[])`);
  expect(await ids(sql`select root_id as id from search_entry`)).toEqual(await ids(sql`select id from instance`));
  expect(await listed("unowned")).toEqual(await ids(sql`select root_id as id from task where ${needsOwner(sql)}`));
  expect(await listed("offered", "offered-to-group")).toEqual(
    await ids(
      sql`select id from task where state = 'open' and assignee is null and candidate_users || candidate_groups <> '{}'`,
    ),
  );
}

onEachDatabase((database) => {
  test.each(fixtures)("the requests that were in flight in %s finish, with sound evidence", async (fixture) => {
    await dropTables(database);
    const { createdAt } = await withBackup(packed(fixture, temporaryFolder()), async (contents) => {
      await load(database, contents);
      return contents.manifest;
    });
    expect(await database.sql`select from _prisma_migrations`).toHaveLength((await knownMigrations()).length);
    await expectListed(database, createdAt);
    await finishAll(database, createdAt);
  });
});
