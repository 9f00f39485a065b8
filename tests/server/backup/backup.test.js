import { createHash, createHmac, randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { createApi } from "../../../server/api/api.ts";
import { backUp, checkBackup, restore } from "../../../server/backup/commands.ts";
import { withBackup, writeBackup } from "../../../server/backup/file.ts";
import { load } from "../../../server/backup/load.ts";
import { withSnapshot } from "../../../server/backup/snapshot.ts";
import { createContext } from "../../../server/boot/context.ts";
import { claimSecret } from "../../../server/secret/claim.ts";
import { createFirstAdmin } from "../../../server/sign-in/setup.ts";
import { dropTables, emptyPostgres, everyRow, onEmbedded } from "../../support/databases.js";
import { temporaryFolder } from "../../support/folders.js";
import { cheapCost, password } from "../../support/passwords.js";
import { finishAll } from "../../upgrade/finishing.js";
import { fixtures, packed } from "../../upgrade/fixtures.js";
import { secret, stage } from "../../upgrade/in-flight.js";

const hasServer = inject("postgresUrl");
const newFile = () => join(temporaryFolder(), "backup.gz");

async function dataOf(database) {
  const { _prisma_migrations, ...rows } = await everyRow(database, { except: [] });
  const { sql } = database;
  return {
    rows,
    sequences: [...(await sql`select sequencename, last_value from pg_sequences order by 1`)],
    keys: [...(await sql`select conname, convalidated from pg_constraint where contype = 'f' order by 1`)],
  };
}

/** An empty database on the server, and the settings that lead to it. */
async function server(more) {
  const database = await emptyPostgres();
  onTestFinished(database.close);
  return { ...database, settings: { databaseUrl: database.url, dataDir: temporaryFolder(), ...more } };
}

async function filledServer(more) {
  const database = await server(more);
  await restore(database.settings, packed(fixtures.at(-1), temporaryFolder()));
  return database;
}

onEmbedded((database) => {
  let before;
  beforeAll(async () => {
    const context = createContext({ database, secret, passwordCost: cheapCost });
    await claimSecret(database.sql, { secret });
    await createFirstAdmin(context, { id: "admin", name: "Admin", password });
    await stage(createApi(context).request);
    context.live.close();
    const { sql } = database;
    // They refer to each other, so no order of rows would do.
    await sql`insert into department (id, tenant, name, head_id) values ('legal', '', 'Legal', 'ana')`;
    await sql`update person set department_id = 'legal', manager_id = 'cy', email = '', roles = '{member,"a, \\"b\\""}' where id = 'ben'`;
    await sql`insert into upload (id, tenant, uploader, name, size, sha256, bytes, created_at)
      select each::text, '', 'ana', 'large', 0, '', ${randomBytes(1_100_000)}, now() from generate_series(1, 3) each`;
    await sql`insert into upload_piece (upload_id, start, bytes) values ('1', 1100000, ${randomBytes(100_000)})`;
    await sql`insert into calendar_day (tenant, day, working, name) select 'many', each, true, '' from generate_series(1, 4001) each`;
    before = await dataOf(database);
  });

  test.runIf(hasServer)("requests in flight go from the embedded database to a server, and finish there", async () => {
    const [file, target] = [newFile(), await server()];
    await withSnapshot(database.sql, (snapshot) => writeBackup(file, snapshot));
    const { manifest } = await restore(target.settings, file);
    expect(await dataOf(target)).toEqual(before);
    await expect(target.sql`delete from history`).rejects.toThrow("append-only");
    await expect(target.sql`delete from audit_entry`).rejects.toThrow("append-only");
    expect(await target.sql`select action from audit_entry where sequence = 1`).toEqual([{ action: "person.created" }]);
    await finishAll(target, manifest.createdAt);
  });

  test("a backup has every table, and brings back every row and sequence", async () => {
    const file = newFile();
    await withSnapshot(database.sql, (snapshot) => writeBackup(file, snapshot));
    const { tables, createdAt } = await checkBackup(file);
    expect(tables.map(({ name }) => name).sort()).toEqual(Object.keys(before.rows).sort());
    await dropTables(database);
    await withBackup(file, (contents) => load(database, contents));
    expect(await dataOf(database)).toEqual(before);
    await finishAll(database, createdAt);
  });
});

describe("a file that cannot be trusted is refused before a database is made", () => {
  const text = () => gunzipSync(readFileSync(packed(fixtures.at(-1), temporaryFolder()))).toString();
  const lines = () => text().split(/(?<=\n)/);
  const flipped = (bytes) => bytes.fill(bytes.at(-6) ^ 1, bytes.length - 6, bytes.length - 5);

  test.each([
    ["empty", () => "", "cut short"],
    ["cut in the middle", () => gzipSync(text()).subarray(0, 3000), "cut short"],
    ["without its last byte", () => gzipSync(text()).subarray(0, -1), "cut short"],
    ["cut at a line and packed again", () => gzipSync(lines().slice(0, -1).join("")), "cut short"],
    ["with a flipped bit", () => flipped(gzipSync(text())), "damaged"],
    ["with a changed vote", () => gzipSync(text().replace('"approved"', '"rejected"')), "checksum"],
    ["without a batch", () => gzipSync(lines().toSpliced(2, 1).join("")), "checksum"],
    ["with more after its end", () => gzipSync(text() + lines()[2]), "checksum"],
    ["unpacked", text, "has been unpacked"],
    ["of another kind", () => gzipSync("-- PostgreSQL database dump\n"), "not a Countersign backup"],
    ["in a newer format", () => gzipSync(text().replace('"formatVersion":1', '"formatVersion":2')), "newer"],
    ["from a newer version", () => resealed(lines(), '"migrations":[', '$&"99990101000000_later",'), /newer.*_later/],
  ])("%s", async (_, make, message) => {
    const [file, dataDir] = [newFile(), join(temporaryFolder(), "data")];
    writeFileSync(file, make());
    await expect(restore({ dataDir }, file)).rejects.toThrow(message);
    expect(existsSync(dataDir)).toBe(false);
  });

  test.runIf(hasServer).each([
    ["a row too few", /("name":"person",.*?"rows":)4/, "$15", "person got 4 rows of 5"],
    ["a row that refers to nothing", /(?<="table":"instance","rows":\[\[")/, "x", /foreign key|which it lacks/],
    ["another column", '"password_hash"', '"hash"', "differ in the column password_hash"],
  ])("one with %s fails midway, and leaves the target empty", async (_, from, to, message) => {
    const [file, target] = [newFile(), await server()];
    writeFileSync(file, resealed(lines(), from, to));
    await expect(restore(target.settings, file)).rejects.toThrow(message);
    expect(await everyRow(target)).toEqual({});
  });

  test.runIf(hasServer)("one of this version is refused if it has the tasks of a request that it lacks", async () => {
    const [source, target, file] = [await filledServer(), await server(), newFile()];
    await source.sql`update task set root_id = 'gone' where id = (select min(id) from task)`;
    await withSnapshot(source.sql, (snapshot) => writeBackup(file, snapshot));
    await expect(restore(target.settings, file)).rejects.toThrow("task has a row of the request gone");
    expect(await everyRow(target)).toEqual({});
  });

  /** Changed, with a checksum that agrees. */
  function resealed(lines, from, to) {
    const body = lines.slice(0, -1).join("").replace(from, to);
    return gzipSync(`${body}${JSON.stringify({ sha256: createHash("sha256").update(body).digest("hex") })}\n`);
  }
});

describe.runIf(hasServer)("on PostgreSQL", () => {
  test("a backup is of one moment, though others write while it is taken", async () => {
    const [source, target, file] = [await filledServer(), await server(), newFile()];
    const { rows } = await dataOf(source);
    let written;
    await withSnapshot(source.sql, async (snapshot) => {
      written = await source.sql`update task set comment = 'later'`;
      await writeBackup(file, snapshot);
    });
    await restore(target.settings, file);
    expect(written.count).toBeGreaterThan(0);
    expect((await dataOf(target)).rows).toEqual(rows);
  });

  test("an owner who is no superuser backs up and restores, whatever the server's defaults for text", async () => {
    const [source, target, file] = [await server(), await server(), newFile()];
    const owner = `owner_${randomBytes(4).toString("hex")}`;
    await source.sql.unsafe(`create role ${owner} login; alter role ${owner} set bytea_output = escape`).simple();
    for (const [{ sql, settings, url }, style] of [
      [source, "SQL, DMY"],
      [target, "SQL, MDY"],
    ]) {
      const name = new URL(url).pathname.slice(1);
      await sql
        .unsafe(
          `alter database ${name} owner to ${owner}; alter role ${owner} in database ${name} set datestyle = '${style}'`,
        )
        .simple();
      settings.databaseUrl = url.replace("postgres@", `${owner}@`);
    }
    await restore(source.settings, packed(fixtures.at(-1), temporaryFolder()));
    await backUp(source.settings, file);
    await restore(target.settings, file);
    expect(await dataOf(target)).toEqual(await dataOf(source));
  });

  test("nothing is overwritten, and another program's tables are left out", async () => {
    const [source, file] = [await filledServer(), newFile()];
    await source.sql`create table ledger (id serial)`;
    const before = await everyRow(source);
    expect((await backUp(source.settings, file)).leftOut).toEqual(["ledger"]);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    await expect(backUp(source.settings, file)).rejects.toThrow("That name is taken");
    await expect(restore(source.settings, file)).rejects.toThrow("The target is not empty");
    expect(await everyRow(source)).toEqual(before);
    await restore((await server()).settings, file);
  });

  test("a backup of nothing is refused, and one that fails leaves no file", async () => {
    const folder = temporaryFolder();
    const file = join(folder, "backup.gz");
    await expect(backUp({ dataDir: join(folder, "data") }, file)).rejects.toThrow("There is no database in");
    await expect(backUp((await server()).settings, file)).rejects.toThrow("has never run on it");
    const source = await filledServer();
    const failing = () => () => {
      throw new Error("Interrupted");
    };
    await expect(backUp(source.settings, file, failing)).rejects.toThrow("Interrupted");
    expect(readdirSync(folder)).toEqual([]);
  });

  test("an older version's backup brings its generated secret, unless another is there", async () => {
    const [source, target, other, file] = [await filledServer(), await server(), await server(), newFile()];
    const secretIn = ({ settings }) => join(settings.dataDir, "secret");
    const carried = { fingerprint: createHmac("sha256", secret).update("backup").digest("hex"), value: secret };
    await withSnapshot(source.sql, ({ manifest, batches }) =>
      writeBackup(file, { manifest: { ...manifest, secret: carried }, batches }),
    );
    writeFileSync(secretIn(other), "another secret, of another installation");
    await expect(restore(other.settings, file)).rejects.toThrow("is not the backup's secret");
    expect(await restore((await server({ secret })).settings, file)).toMatchObject({ secret: "same" });
    await restore(target.settings, file);
    expect(readFileSync(secretIn(target), "utf8")).toBe(secret);
  });
});
