import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chownSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import postgres from "postgres";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { createEngine, migrate } from "../../../../engine/index.ts";
import { backUp, restore } from "../../../../server/backup/commands.ts";
import { createContext } from "../../../../server/boot/context.ts";
import { openDatabase } from "../../../../server/platform/database/open.ts";
import { temporaryFolder } from "../../../support/folders.js";
import { committee, policy } from "../../../support/models.js";
import { Story } from "../../../support/office.js";
import { findPgbouncer, startPgbouncer } from "../../../support/pgbouncer.js";
import {
  createDatabase,
  dropDatabase,
  serverAccount,
  startPostgres,
  withConnection,
} from "../../../support/postgres.js";
import { canRun } from "../../../support/requirements.js";

/** Read with day and month swapped, it is another valid date. */
const fourthOfMarch = new Date("2030-03-04T05:06:07.089Z");
const now = () => fourthOfMarch;
const bytes = Buffer.from(committee("budget", policy("all-pass")));
const run = (url, script) => withConnection(url, (sql) => sql.unsafe(script).simple());
const tablesNamed = async (url, name) =>
  (await run(url, `select schemaname from pg_tables where tablename = '${name}' order by 1`)).map(
    ({ schemaname }) => schemaname,
  );

async function newDatabase(options) {
  const url = await createDatabase(inject("postgresUrl"), options);
  onTestFinished(() => dropDatabase(url));
  return { url, name: new URL(url).pathname.slice(1) };
}

async function approveOne(engine) {
  await engine.deploy({ bytes });
  let readBack;
  const alongside = (connection, { id }) => {
    readBack = connection.unsafe("select started_at as at from instance where id = $1", [id]);
    return [readBack];
  };
  const { id } = await engine.start({ process: "budget", variables: { users: ["ana", "b\\én"] }, alongside });
  expect(await readBack).toEqual([{ at: fourthOfMarch }]);
  const story = new Story(engine, id);
  for (const person of ["ana", "b\\én"]) await story.approve(person);
  expect(await story.verdicts()).toEqual(["accepted"]);
  return id;
}

/** Opens it as a node does, and uses both the engine and Prisma. */
async function runProduct(databaseUrl) {
  const database = await openDatabase({ databaseUrl });
  const { engine, prisma, live, sql } = createContext({ database, secret: "a secret for tests", now });
  try {
    await live.listen();
    const id = await approveOne(engine);
    expect((await prisma.instance.findUniqueOrThrow({ where: { id } })).startedAt).toEqual(fourthOfMarch);
    expect(Buffer.from((await prisma.resource.findFirstOrThrow()).bytes)).toEqual(bytes);
    const [session] = await sql`select current_setting('jit') as jit, current_setting('lock_timeout') as "lockTimeout",
      interval '1 day'::text as day, (0.1::float8 + 0.2)::text as sum, '\\' as slash, '{NULL}'::text[] as nothing,
      current_setting('transaction_isolation') as isolation, length(${"请假"}) as length`;
    expect(session).toEqual({
      ...{ jit: "off", lockTimeout: "8s", day: "1 day", sum: "0.30000000000000004", slash: "\\", nothing: [null] },
      ...{ isolation: "read committed", length: 2 },
    });
    return (await sql`select ssl from pg_stat_ssl where pid = pg_backend_pid()`)[0];
  } finally {
    live.close();
    await database.close();
  }
}

const oddSettings = (name) =>
  [
    ...["datestyle = 'SQL, DMY'", "intervalstyle = sql_standard", "bytea_output = escape", "extra_float_digits = -3"],
    ...["standard_conforming_strings = off", "default_transaction_isolation = serializable", "array_nulls = off"],
    ...["client_encoding = latin1", "timezone = 'Asia/Shanghai'", "jit = on"],
  ]
    .map((setting) => `alter database ${name} set ${setting}`)
    .join(";");

const applicationTables = `create table task (id int, due_on date); insert into task values (1, '2030-03-04');
  create table _prisma_migrations (id text, migration_name text); insert into _prisma_migrations values ('1', '0_init')`;

describe.runIf(inject("postgresUrl"))("on PostgreSQL", () => {
  test("a server's own settings change nothing", async () => {
    const { url, name } = await newDatabase({ migrated: true });
    await run(url, oddSettings(name));
    await runProduct(url);
    await withConnection(url, (sql) => approveOne(createEngine({ sql, now })));
  });

  test("a role with no other right works in the schema that is named after it", async () => {
    const { url } = await newDatabase();
    const role = `role_${randomBytes(4).toString("hex")}`;
    await run(url, `create role ${role} login; create schema authorization ${role}`);
    await runProduct(url.replace("postgres@", `${role}@`));
    expect(await tablesNamed(url, "seat")).toEqual([role]);
  });

  test("schema= in the URL is made and used, also by a backup and its restore", async () => {
    const { url } = await newDatabase();
    const dataDir = temporaryFolder();
    const file = join(dataDir, "backup.gz");
    await runProduct(`${url}?schema=My%20App&connect_timeout=30`);
    await backUp({ databaseUrl: `${url}?schema=My+App`, dataDir }, file);
    await restore({ databaseUrl: `${url}?schema=copy`, dataDir }, file);
    expect(await tablesNamed(url, "seat")).toEqual(["My App", "copy"]);
    expect(await run(url, "select from copy.seat")).toHaveLength(2);
  });

  test("the library lives beside an application's tables, where the product finds it", async () => {
    const { url } = await newDatabase();
    await run(url, applicationTables);
    const sql = postgres(url, { onnotice() {}, max: 1, transform: postgres.camel });
    await migrate(sql);
    await migrate(sql);
    const engine = createEngine({ sql, now });
    const worker = engine.startWorker();
    await approveOne(engine);
    await worker.stop();
    expect(await sql`select id, due_on::text from task`).toEqual([{ id: 1, dueOn: "2030-03-04" }]);
    expect(await sql`select migration_name from _prisma_migrations`).toEqual([{ migrationName: "0_init" }]);
    await sql.end();
    await expect(engine.runDueJobs()).rejects.toMatchObject({ code: "CONNECTION_ENDED" });

    await runProduct(`${url}?schema=public`);
    expect(await tablesNamed(url, "seat")).toEqual(["countersign"]);
    expect(await run(url, "select from countersign.instance")).toHaveLength(2);
  });

  test("tables that are already among an application's stay there, whatever comes first on the path", async () => {
    const { url } = await newDatabase({ migrated: true });
    await run(url, "create table invoice (id int); create schema authorization postgres");
    await runProduct(url);
    await withConnection(url, async (sql) => {
      await migrate(sql);
      await approveOne(createEngine({ sql, now }));
    });
    expect(await tablesNamed(url, "seat")).toEqual(["public"]);
  });

  test("TLS is used where the server offers it, unless the URL or pg_hba.conf says otherwise", async () => {
    const server = await startPostgres();
    onTestFinished(server.stop);
    const url = await server.createDatabase();
    const [{ data_directory: folder }] = await run(url, "show data_directory");
    const [key, certificate] = ["server.key", "server.crt"].map((name) => join(folder, name));
    const request = "req -x509 -nodes -subj /CN=localhost -newkey ec -pkeyopt ec_paramgen_curve:prime256v1".split(" ");
    execFileSync("openssl", [...request, "-keyout", key, "-out", certificate], { stdio: "ignore" });
    const account = serverAccount();
    if (account) chownSync(key, account.uid, account.gid);
    await run(url, "create role plain login superuser");
    await run(url, "alter system set ssl = on");
    await server.whileDown("fast", () =>
      writeFileSync(join(folder, "pg_hba.conf"), "hostssl all plain all reject\nhost all all all trust\n"),
    );

    expect(await runProduct(url)).toEqual({ ssl: true });
    expect(await runProduct(`${url}?sslmode=disable`)).toEqual({ ssl: false });
    const plain = url.replace("postgres@", "plain@");
    expect(await runProduct(plain)).toEqual({ ssl: false });
    await expect(runProduct(`${plain}?sslmode=require`)).rejects.toThrow("pg_hba.conf rejects");
    await expect(runProduct(`${url}?sslmode=verify-full`)).rejects.toThrow(/self.signed/);
  });

  describe.runIf(canRun("PgBouncer", findPgbouncer()))("behind PgBouncer", () => {
    async function pooled(url, settings) {
      const pooler = await startPgbouncer(url, settings);
      onTestFinished(pooler.stop);
      return pooler.url;
    }

    test("in session mode everything works, with our settings and in our schema", async () => {
      const { url, name } = await newDatabase();
      await run(url, oddSettings(name));
      await runProduct(`${await pooled(url, { pool_mode: "session" })}?schema=app`);
      expect(await tablesNamed(url, "seat")).toEqual(["app"]);
    });

    test.each([
      { pool_mode: "transaction" },
      { pool_mode: "transaction", server_round_robin: 1 },
      { pool_mode: "statement" },
    ])("with %o the start says why not, and leaves the shared sessions alone", async (settings) => {
      const databaseUrl = await pooled((await newDatabase()).url, settings);
      const others = postgres(databaseUrl, { prepare: false, max: 2 });
      const settingsOf = () =>
        Promise.all([1, 2].map(() => others`select pg_sleep(0.05), current_setting('jit') as jit`));
      await settingsOf();
      await expect(openDatabase({ databaseUrl })).rejects.toThrow("Set pool_mode = session");
      expect((await settingsOf()).flat()).toMatchObject([{ jit: "on" }, { jit: "on" }]);
      await others.end();
    });
  });
});
