// A node dies here by losing its pool for good in mid-job. tests/chaos has processes that really run out of memory.
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { assemble } from "../../../../engine/services/engine.ts";
import { serverPool } from "../../../../server/platform/database/pool.ts";
import { movableClock } from "../../../support/clock.js";
import { onPostgres } from "../../../support/databases.js";
import { serviceTask, straight, timeDuration, userTask } from "../../../support/models.js";
import { scheduled } from "./models.js";
import { gate, until, useWorkshop } from "./workshop.js";

const payment = straight("payment", serviceTask("wire", "work", { "flowable:async": true }), userTask("file", "clerk"));
const never = () => new Promise(() => {});
const cause = expect.stringContaining("ended with no outcome: the server stopped");

onPostgres((database) => {
  const shop = useWorkshop(database);
  const left = () => database.sql`select from job where retries > 0 and due_at <= ${shop.clock.now()}::timestamptz`;
  const incidents = () => database.sql`select id, kind, error from job where retries = 0 order by due_at`;

  /** A new node, once the last one's leases are over. `work` is given the way to end it. */
  function newNode(work) {
    shop.clock.move("PT15S");
    const sql = serverPool(database.url);
    const node = { sql, isDead: false };
    node.die = () => {
      node.isDead = true;
      return sql.end({ timeout: 0 }).then(never);
    };
    const notify = (context) => work(context, node);
    const plugins = [({ registerListener }) => registerListener({ name: "work", notify })];
    const { engine } = assemble({ sql, plugins, clock: movableClock(shop.clock.now()), onError() {} });
    return Object.assign(node, { worker: engine.startWorker() });
  }

  async function bury() {
    const held = () => database.sql`select from pg_stat_activity
      where datname = current_database() and xact_start is not null and backend_type = 'client backend' and pid <> pg_backend_pid()`;
    await until(async () => expect(await held()).toHaveLength(0));
  }

  /** Starts one node after another until nothing is due, and answers with the number that died. */
  async function deathsFrom(work) {
    for (let deaths = 0; deaths < 12; deaths++) {
      const node = newNode(work);
      await until(async () => expect(node.isDead || !(await left()).length).toBe(true));
      if (!node.isDead) {
        await node.worker.stop().then(() => node.sql.end());
        return deaths;
      }
      await bury();
    }
    return "without end";
  }

  const endTransactions = () => database.sql`select pg_terminate_backend(pid, 10000) from pg_stat_activity
    where datname = current_database() and state = 'idle in transaction'`;
  const dying = (_, node) => node.die();

  test("a job that kills three nodes is an incident, the jobs beside it are done, and a retry is one attempt", async () => {
    const requests = [];
    for (const kills of [false, false, true, false, false]) requests.push(await shop.start(payment, { kills }));
    const work = ({ getVariable }, node) => (getVariable("kills") ? node.die() : setTimeout(100));
    expect(await deathsFrom(work)).toBe(3);

    const [killer] = requests.splice(2, 1);
    const [job] = await shop.jobsOf(killer);
    expect(job).toMatchObject({ retries: 0, error: cause });
    expect(await killer.events("incident-opened")).toMatchObject([{ element: "wire", work: job.id }]);
    for (const request of requests) expect(await request.open()).toEqual(["file: clerk"]);

    await shop.jobs.change({ jobId: job.id, retries: 3 });
    expect(await deathsFrom(work)).toBe(1);
    await shop.jobs.change({ jobId: job.id, retries: 1 });
    expect(await deathsFrom(() => {})).toBe(0);
    expect(await killer.open()).toEqual(["file: clerk"]);
  });

  test("several such jobs at once cost an innocent one nothing", async () => {
    const innocent = await shop.start(payment, { kills: false });
    for (let count = 0; count < 3; count++) await shop.start(payment, { kills: true });
    await deathsFrom(({ getVariable }, node) => (getVariable("kills") ? node.die() : setTimeout(100)));
    expect([await innocent.open(), (await incidents()).length]).toEqual([["file: clerk"], 3]);
  });

  test("a start timer that kills its nodes is an incident", async () => {
    await shop.deploy(scheduled("audit", timeDuration("PT1S")));
    expect(await deathsFrom(dying)).toBe(3);
    expect(await incidents()).toMatchObject([{ kind: "start-timer", error: cause }]);
  });

  test("once a schedule's start is such an incident, its next starts kill no more nodes", async () => {
    await shop.deploy(scheduled("hourly"));
    await shop.flowTriggers.add({ tenant: "", key: "hourly", kind: "schedule", on: "R2/PT1H" });
    const deaths = [];
    for (const _ of [1, 2]) {
      shop.clock.move("PT1H");
      deaths.push(await deathsFrom(dying));
    }
    expect(deaths).toEqual([3, 0]);
    expect(await incidents()).toMatchObject(Array(2).fill({ kind: "event", error: cause }));
  });

  test("a job that always holds its lock until that is taken from it is an incident", async () => {
    const request = await shop.start(payment);
    const trueNow = performance.now.bind(performance);
    let aheadMs = 0;
    const time = vi.spyOn(performance, "now").mockImplementation(() => trueNow() + aheadMs);
    onTestFinished(() => time.mockRestore());
    shop.work = async () => {
      aheadMs += 60_000;
      await endTransactions();
    };
    const { engine } = await shop.node({ onError() {} });
    for (let count = 0; count < 4; count++) {
      shop.clock.move("PT15S");
      await engine.runDueJobs().catch(() => {});
    }
    expect([aheadMs / 60_000, ...(await shop.jobsOf(request))]).toMatchObject([3, { retries: 0, error: cause }]);
  });

  test.each([
    [
      "is told to stop, and then ended",
      async (node) => {
        void node.worker.stop();
        await until(async () => expect(await database.sql`select from job where unfinished > 0`).toHaveLength(0));
        void node.die();
      },
    ],
    [
      "loses its database",
      async (node, bank) => {
        await endTransactions();
        bank.open();
        await until(async () => expect(await database.sql`select from job where unfinished > 0`).toHaveLength(0));
        await node.worker.stop().then(() => node.sql.end());
      },
    ],
  ])("a job loses no attempt, however often its node %s", async (_, fault) => {
    const request = await shop.start(payment);
    for (let count = 0; count < 4; count++) {
      const bank = gate();
      const node = newNode(bank.pass);
      await bank.reached();
      await fault(node, bank);
      await bury();
    }
    expect(await deathsFrom(() => {})).toBe(0);
    expect(await request.open()).toEqual(["file: clerk"]);
  });
});
