import { spawn } from "node:child_process";
import { once } from "node:events";
import { buildSync } from "esbuild";
import { afterAll, afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { onPostgres } from "../../support/databases.js";
import { refusalOf } from "../../support/office.js";
import { startPostgres } from "../../support/postgres.js";
import { task } from "../elements/drawing.js";
import { broken, logic, openLedger, sql, transaction, usePlant, write } from "../logic/plant.js";
import { relayTo } from "../logic/relay.js";
import { until } from "../services/jobs/workshop.js";

/** A node that completes a task, or else starts the flow. Its clock stands where the test's does. */
const program = `import postgres from "postgres";
  import { createEngine } from "./engine/index.ts";
  const { url, dataSources, taskId, now } = JSON.parse(process.argv.at(-1));
  const engine = createEngine({ sql: postgres(url), dataSources, now: () => new Date(now) });
  await (taskId ? engine.decide({ taskId, actor: { id: "ana" }, action: "complete" }) : engine.start({ process: "logic" }));`;

onPostgres((database) => {
  let server, east, west, bundle;
  afterAll(() => Promise.all([east.sql.end(), west.sql.end()]).then(server.stop));
  const plant = usePlant(database, async () => {
    server = await startPostgres({ preparedTransactions: 10 });
    [east, west] = [await openLedger(server.url), await openLedger(server.url)];
    const options = { bundle: true, write: false, packages: "external", platform: "node", format: "esm" };
    bundle = buildSync({ stdin: { contents: program, resolveDir: "." }, ...options }).outputFiles[0].text;
    return { dataSources: { east: east.url, west: west.url } };
  });
  const inDoubt = async () => (await east.sql`select from pg_prepared_xacts`).length;
  const rows = async () => [await east.notes(), await west.notes()];
  beforeEach(() =>
    Promise.all([east.sql`truncate ledger`, west.sql`truncate ledger`, database.sql`delete from pending_commit`]),
  );
  afterEach(async () => expect(await inDoubt()).toBe(0));
  const both = [write("a", { dataSource: "east" }), write("b", { dataSource: "west" })];

  /** Runs the program until its way to the data sources goes dead, and kills it there. */
  async function killAt(point, taskId) {
    const relay = await relayTo(server.url, point);
    const dataSources = { east: relay.through(east.url), west: relay.through(west.url) };
    const settings = JSON.stringify({ url: database.url, dataSources, taskId, now: plant.clock.now() });
    const node = spawn(process.execPath, ["--input-type=module", "-", settings], {
      stdio: ["pipe", "inherit", "inherit"],
    });
    onTestFinished(() => node.kill());
    node.stdin.end(bundle);
    await relay.dead;
    node.kill("SIGKILL");
    await once(node, "exit");
    relay.cut();
  }

  test("two data sources commit together", async () => {
    await plant.run(logic(both, { transactional: true }));
    expect([await rows(), await database.sql`select from pending_commit`]).toEqual([[["a"], ["b"]], []]);
  });

  test("a failure after the second write leaves nothing in either, also when it comes as the second prepares", async () => {
    const twins = sql("twins", "insert into ledger (once) values (1), (1)", { dataSource: "west" });
    for (const [last, errorCode] of [
      [broken("fails"), "sql-failed"],
      [twins, "transaction-failed"],
    ]) {
      expect(await refusalOf(plant.run(logic([...both, last], { transactional: true })))).toMatchObject({ errorCode });
      expect(await rows()).toEqual([[], []]);
    }
  });

  const afterPrepare = { word: "prepare transaction", count: 2, passes: true };
  const afterDecision = { word: "commit prepared" };

  test.each([
    ["after the first prepare", { word: "prepare transaction", count: 2 }, 1, [[], []]],
    ["after both, before the decision", afterPrepare, 2, [[], []]],
    ["after the decision", afterDecision, 2, [["a"], ["b"]]],
    ["between the two commits", { word: "commit prepared", count: 2 }, 1, [["a"], ["b"]]],
  ])("a kill %s is resolved at restart", async (_, point, prepared, expected) => {
    await plant.deploy(logic(both, { transactional: true }));
    await killAt(point);
    await until(async () => expect(await inDoubt()).toBe(prepared));
    await plant.startWorker().stop();
    expect(await rows()).toEqual(expected);
  });

  test.each([
    ["before", afterPrepare],
    ["after", afterDecision],
  ])("a job that is killed %s the decision writes once in each", async (_, point) => {
    const request = await plant.start(logic([task("ana"), transaction("both", both)]));
    await killAt(point, await request.taskOf("ana"));
    expect(await inDoubt()).toBe(2);
    await plant.after("PT15S");
    expect([await request.status(), await rows()]).toEqual(["completed", [["a"], ["b"]]]);
  });

  test("a commit that a data source cannot confirm after its restart waits for a person, whose retry writes again", async () => {
    const request = await plant.start(logic([task("ana"), both[0]]));
    await killAt({ word: "commit", passes: true }, await request.taskOf("ana"));
    await server.whileDown("immediate", () => {});
    for (const _ of "123") await plant.after("PT15S");
    const [incident] = await plant.jobsOf(request);
    expect(incident).toMatchObject({ retries: 0, error: expect.stringContaining("can no longer say whether") });
    expect(await east.notes()).toEqual(["a"]);

    await east.sql`delete from ledger`;
    await plant.jobs.execute({ jobId: incident.id });
    expect([await request.status(), await east.notes()]).toEqual(["completed", ["a"]]);
  });

  test("recovery leaves another program's prepared transaction alone", async () => {
    await east.sql.begin((own) => own.prepare("theirs"));
    await plant.engine.runDueJobs();
    expect(await inDoubt()).toBe(1);
    await east.sql`rollback prepared 'theirs'`;
  });
});
