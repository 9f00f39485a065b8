import { describe, inject, test } from "vitest";
import { isOutage } from "../../../../engine/host.ts";
import { createApi } from "../../../../server/api/api.ts";
import { withSnapshot } from "../../../../server/backup/snapshot.ts";
import { createContext } from "../../../../server/boot/context.ts";
import { openDatabase } from "../../../../server/platform/database/open.ts";
import { serverPool } from "../../../../server/platform/database/pool.ts";
import { Sessions } from "../../../../server/platform/database/sessions.ts";
import { straight, userTask } from "../../../support/models.js";
import { createDatabase, dropDatabase } from "../../../support/postgres.js";
import { silentProxy } from "../../../support/silent-proxy.js";

const patiently = { timeout: 60_000, interval: 100 };
const failureOf = (work) => Promise.resolve(work).then(() => false, isOutage);

/** A new database with two nodes. `far` reaches it through a proxy, behind which it looks frozen or is cut off. */
async function twoNodes({ onTestFinished }) {
  const url = await createDatabase(inject("postgresUrl"), { migrated: true });
  const proxy = await silentProxy(url);
  const [near, far] = await Promise.all([url, proxy.url].map((databaseUrl) => openDatabase({ databaseUrl })));
  const contexts = [near, far].map((database) => createContext({ database, secret: "a secret for tests" }));
  onTestFinished(async () => {
    for (const { live } of contexts) live.close();
    await proxy.close();
    await Promise.all([near.close(), far.close()]);
    await dropDatabase(url);
  });
  await near.sql`create table slot as select generate_series(1, 3) as id`;
  const sessions = (where) =>
    near.sql`select client_port as port from pg_stat_activity where datname = current_database() and ${where}`;
  return { url, proxy, near, far, contexts, sessions };
}

// These wait for real deadlines, so they wait together.
describe.runIf(inject("postgresUrl")).concurrent("on PostgreSQL", () => {
  test("a frozen node's request is taken from it, and its vote is not stored", async (context) => {
    const { expect } = context;
    const { proxy, contexts } = await twoNodes(context);
    const [near, far] = contexts.map(({ engine }) => engine);
    await near.deploy({ bytes: Buffer.from(straight("note", userTask("read", "ana"))) });
    const { id, tasks } = await near.start({ process: "note" });
    const vote = { taskId: tasks[0].id, actor: { id: "ana" }, action: "complete" };

    let frozen;
    const isFrozen = new Promise((resolve) => (frozen = resolve));
    const alongside = () => {
      proxy.silenceAll();
      frozen();
      return [];
    };
    const lost = failureOf(far.decide({ ...vote, comment: "lost", alongside }));
    await isFrozen;
    const votes = await Promise.allSettled(Array.from({ length: 12 }, () => near.decide({ ...vote, comment: "kept" })));

    expect(votes.map(({ reason }) => reason?.code ?? "counted").sort()).toEqual([
      "counted",
      ...Array(11).fill("task-closed"),
    ]);
    expect(await lost).toBe(true);
    expect((await near.history(id)).flatMap(({ comment }) => comment ?? [])).toEqual(["kept"]);
  });

  test.for([
    // The driver must ask for a number's type before it can send the rest.
    ["in the middle of a batch", (sql) => sql`select ${1}::int`],
    ["being sent a large answer", (sql) => sql`select repeat('x', 20000000)`],
  ])("a session that shows as active, %s, loses its lock, as do those behind it", async ([, last], context) => {
    const { expect } = context;
    const { proxy, near, far, sessions } = await twoNodes(context);
    const lock = (sql) => sql`select pg_advisory_xact_lock(7)`;
    const write = (sql) => sql.batch([lock(sql), sql`delete from slot`, last(sql)]);
    let queued;
    await near.sql.begin(async (transaction) => {
      await lock(transaction);
      queued = [1, 2, 3].map(() => failureOf(write(far.sql)));
      await expect.poll(() => sessions(near.sql`wait_event = 'advisory'`), patiently).toHaveLength(3);
      proxy.silenceAll();
    });
    const stalled = near.sql`state = 'active' and wait_event_type = 'Client' and backend_xid is not null`;
    await expect.poll(() => sessions(stalled), patiently).toHaveLength(1);

    await lock(near.sql);
    expect(await near.sql`select from slot`).toHaveLength(3);
    expect(await Promise.all(queued)).toEqual([true, true, true]);
  });

  test("rows that a frozen node has locked are freed although everyone skips them", async (context) => {
    const { proxy, near, far } = await twoNodes(context);
    const holder = await far.sql.reserve();
    await holder`begin`;
    await holder`select from slot for update`;
    proxy.silenceAll();
    const free = () => near.sql`select from slot for update skip locked`;
    context.expect(await free()).toHaveLength(0);
    await context.expect.poll(free, patiently).toHaveLength(3);
    holder.release();
  });

  test("a slow node, a backup and another program keep their locks, and who waits is turned away", async (context) => {
    const { expect } = context;
    const { url, near, far, contexts, sessions } = await twoNodes(context);
    // A node whose watch is silent.
    const other = serverPool(url, { sessions: new Sessions() });
    let finish;
    const finished = new Promise((resolve) => (finish = resolve));
    const hold = async (transaction, id, name) => {
      if (name) await transaction`select set_config('application_name', ${name}, true)`;
      await transaction`update slot set id = -id where id = ${id}`;
      await finished;
    };
    const holders = [
      far.sql.begin((transaction) => hold(transaction, 1)),
      other.begin((transaction) => hold(transaction, 2, "psql")),
      withSnapshot(other, () => finished),
      withSnapshot(far.poolFor("upkeep"), () => finished),
    ];
    const holding = near.sql`state = 'idle in transaction' and (backend_xid is not null or query like '%last_value%')`;
    await expect.poll(() => sessions(holding), patiently).toHaveLength(4);

    const waiters = [
      failureOf(near.sql.begin((transaction) => transaction`lock table person`)),
      ...Array.from({ length: 9 }, (_, index) => failureOf(near.sql`delete from slot where id = ${1 + (index % 2)}`)),
    ];
    await expect.poll(() => near.sql.stats.connections, patiently).toBe(10);
    expect((await createApi(contexts[0]).request("/api/health")).status).toBe(200);
    expect(await Promise.all(waiters)).toEqual(Array(10).fill(true));
    finish();
    await Promise.all(holders);
    await other.end();
    expect(await near.sql`select from slot where id < 0`).toHaveLength(2);
  });

  test("after a failover, calls and health answer 503, and then every connection is a new one", async (context) => {
    const { expect } = context;
    const { proxy, near, far, contexts } = await twoNodes(context);
    const health = async () => (await createApi(contexts[1]).request("/api/health")).status;
    const heard = [];
    let listenings = 0;
    await far.sql.listen(
      "news",
      (text) => heard.push(text),
      () => listenings++,
    );
    const occupyAll = () => Promise.all(Array.from({ length: 10 }, () => far.sql`select pg_sleep(0.05)`));
    await occupyAll();
    expect(await health()).toBe(200);

    proxy.silenceAll();
    expect(await Promise.all([health(), failureOf(far.sql`select 1`)])).toEqual([503, true]);
    proxy.admit();
    await expect.poll(health, patiently).toBe(200);
    await expect.poll(() => listenings, patiently).toBe(2);
    await occupyAll();
    await near.sql.notify("news", "back");
    await expect.poll(() => heard, patiently).toEqual(["back"]);
  });

  test("a silent connection is closed with the unused ones and its lock freed, while a slow query runs on", async (context) => {
    const { expect } = context;
    const { proxy, far } = await twoNodes(context);
    const slow = far.sql`select pg_sleep(7)`.execute();
    const holder = await far.sql.reserve();
    await holder`begin`;
    const [{ port }] = await holder`delete from slot returning inet_client_port() as port`;
    const [unused] = await far.sql`select inet_client_port() as port`;
    for (const each of [port, unused.port]) proxy.silenceOne(each);

    await expect(holder`commit`).rejects.toMatchObject({ code: "CONNECTION_CLOSED" });
    holder.release();
    expect(await far.sql`select from slot for update`).toHaveLength(3);
    await slow;
  });
});
