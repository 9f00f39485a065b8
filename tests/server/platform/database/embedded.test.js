import fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createEngine } from "../../../../engine/index.ts";
import { maintain } from "../../../../server/platform/database/embedded.ts";
import { openDatabase } from "../../../../server/platform/database/open.ts";
import { temporaryFolder } from "../../../support/folders.js";
import { committee, policy } from "../../../support/models.js";
import { Story } from "../../../support/office.js";

test("a vote is synced to disk before it is answered, and is there after a close and after a crash", async () => {
  const [dataDir, crashed] = [temporaryFolder(), temporaryFolder()];
  const database = await openDatabase({ dataDir });
  const engine = createEngine({ sql: database.sql });
  await engine.deploy({ bytes: Buffer.from(committee("budget", policy("all-pass"))) });
  const { id } = await engine.start({ process: "budget", variables: { users: ["ana", "ben"] } });
  await expect(openDatabase({ dataDir })).rejects.toThrow(/in use/);
  await maintain(database.sql);

  // The spy only counts: the real call is still made.
  const fsync = vi.spyOn(fs, "fsyncSync");
  onTestFinished(() => fsync.mockRestore());
  await new Story(engine, id).approve("ana");
  expect(fsync).toHaveBeenCalled();

  // The files of a database that is still open are what a killed process leaves.
  fs.cpSync(join(dataDir, "database"), join(crashed, "database"), { recursive: true });
  await database.close();

  for (const folder of [dataDir, crashed]) {
    const reopened = await openDatabase({ dataDir: folder });
    const request = new Story(createEngine({ sql: reopened.sql }), id);
    expect(await request.states()).toEqual(["ana approved", "ben open"]);
    await request.approve("ben");
    expect(await request.verdicts()).toEqual(["accepted"]);
    await reopened.close();
  }
});

test("a folder of another PostgreSQL is named, with the way on, and is left as it is", async () => {
  const dataDir = temporaryFolder();
  fs.mkdirSync(join(dataDir, "database"));
  fs.writeFileSync(join(dataDir, "database", "PG_VERSION"), "17\n");
  await expect(openDatabase({ dataDir })).rejects.toThrow(/PostgreSQL 17's.*countersign backup/);
  expect(fs.readdirSync(join(dataDir, "database"))).toEqual(["PG_VERSION"]);
});

test("a folder whose database cannot be opened is named, and is not left locked", async () => {
  const dataDir = temporaryFolder();
  fs.writeFileSync(join(dataDir, "database"), "not a folder");
  for (const _attempt of [1, 2]) {
    await expect(openDatabase({ dataDir })).rejects.toThrow(`${dataDir} cannot be opened`);
  }
});
