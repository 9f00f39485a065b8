import { expect, test } from "vitest";
import { movableClock } from "../../../support/clock.js";
import { everyRow, onEachDatabase, onPostgres } from "../../../support/databases.js";
import {
  adding,
  boundary,
  catchEvent,
  chain,
  loop,
  serviceTask,
  straight,
  timeDuration,
  userTask,
} from "../../../support/models.js";
import { scheduled } from "./models.js";
import { gate, until, useWorkshop } from "./workshop.js";

const payment = straight("payment", serviceTask("wire", "work", { "flowable:async": true }), userTask("file", "clerk"));
const reaches = (request, open) => until(async () => expect(await request.open()).toEqual(open));

onEachDatabase((database) => {
  const shop = useWorkshop(database);

  test("new work wakes a sleeping worker, though no time passes", async () => {
    shop.startWorker();
    await shop.deploy(payment);
    await shop.asleep({ workers: 1 });
    await shop.engine.start({ process: "payment" });
    await reaches((await shop.requestsOf("payment")).at(-1), ["file: clerk"]);
  });

  test("a worker sleeps until a timer is due, and then until the retry is", async () => {
    const model = straight("late", catchEvent("wait", timeDuration("PT2S")), serviceTask("wire", "work"));
    const request = await shop.start(model);
    const sleepsUntil = (time) => until(() => expect(shop.clock.alarms()).toContainEqual(new Date(time)));
    shop.work = () => Promise.reject(new Error("The bank is closed."));
    shop.startWorker();
    await sleepsUntil("2030-01-07T09:00:02Z");
    shop.clock.move("PT2S");
    await sleepsUntil("2030-01-07T09:00:12Z");
    shop.work = () => {};
    shop.clock.move("PT10S");
    await until(async () => expect(await request.status()).toBe("completed"));
  });

  test("stop waits for the job in hand, takes no other, and leaves no alarm", async () => {
    const bank = gate();
    shop.work = bank.pass;
    const [first, second] = [await shop.start(payment), await shop.start(payment)];
    const worker = shop.startWorker({ concurrency: 1 });
    await bank.reached();
    const stopping = worker.stop().then(() => shop.notes.push("stopped"));
    await new Promise(setImmediate);
    shop.notes.push("the bank answers");
    bank.open();
    await stopping;
    expect(shop.notes).toEqual(["the bank answers", "stopped"]);
    expect([...(await first.open()), ...(await second.open())]).toEqual(["file: clerk"]);
    expect(shop.clock.alarms()).toEqual([]);
  });

  test("of two deadlines that both passed while no worker ran, the earlier one decides", async () => {
    const model = adding(
      straight("claim", userTask("check", "ana")),
      boundary("late", "check", timeDuration("PT2H")).replace("attachedToRef", 'camunda:jobPriority="9" $&'),
      boundary("early", "check", timeDuration("PT1H")),
      [userTask("pay", "clerk"), userTask("escalate", "boss"), chain("late", "pay"), chain("early", "escalate")],
    );
    const claims = [];
    for (let count = 0; count < 4; count++) claims.push(await shop.start(model));
    shop.clock.move("PT3H");
    shop.startWorker({ concurrency: 8 });
    await until(async () => expect(await database.sql`select from job`).toHaveLength(0));
    for (const claim of claims) expect(await claim.open()).toEqual(["escalate: boss"]);
  });
});

onPostgres((database) => {
  const shop = useWorkshop(database);
  const leaseOf = async ({ id }) =>
    (await database.sql`select lease_until from job where root_id = ${id}`)[0].lease_until;

  test("new work on one node wakes a worker on another", async () => {
    const [front, back] = [await shop.node({ joined: true }), await shop.node({ joined: true })];
    await shop.deploy(payment);
    shop.startWorker({}, back);
    await shop.asleep({ workers: 1 });
    await front.engine.start({ process: "payment" });
    await reaches((await shop.requestsOf("payment")).at(-1), ["file: clerk"]);
  });

  test("a worker keeps its lease through a handler four times as slow, which runs once", async () => {
    const bank = gate();
    shop.work = bank.pass;
    const request = await shop.start(payment);
    const rival = await shop.node();
    shop.startWorker();
    await bank.reached();
    for (let second = 0; second < 60; second += 5) {
      shop.clock.move("PT5S");
      await until(async () => expect((await leaseOf(request)) - shop.clock.now()).toBe(15_000));
      expect(await rival.engine.runDueJobs()).toBe(0);
    }
    bank.open();
    await reaches(request, ["file: clerk"]);
    expect(bank.arrivals).toBe(1);
  });

  /** Its clock stands still, as a frozen process's does, so it renews nothing. */
  const frozenNode = (more) => shop.node({ clock: movableClock(shop.clock.now()), ...more });

  test.each([
    ["a frozen worker", async () => shop.startWorker({}, await frozenNode())],
    ["a frozen runDueJobs", async () => (await frozenNode()).engine.runDueJobs()],
  ])("a request's job stays with %s while its handler runs, though the lease is over", async (_, run) => {
    const bank = gate();
    shop.work = bank.pass;
    const request = await shop.start(payment);
    const running = run();
    await bank.reached();
    shop.clock.move("PT1M");
    shop.startWorker({}, await shop.node());
    await until(() => expect(shop.clock.alarms()).toContainEqual(new Date("2030-01-07T09:01:01Z")));
    bank.open();
    await running;
    await reaches(request, ["file: clerk"]);
    expect(bank.arrivals).toBe(1);
  });

  test("once PostgreSQL ends a frozen node's transaction, its job is taken over and it writes nothing", async () => {
    const bank = gate();
    shop.work = bank.pass;
    const request = await shop.start(payment);
    const frozen = (await frozenNode({ onError() {} })).engine.runDueJobs();
    await bank.reached();
    await database.sql`select pg_terminate_backend(pid, 10000) from pg_stat_activity
      where datname = current_database() and state = 'idle in transaction'`;
    shop.work = () => {};
    expect(await shop.after("PT15S")).toBe(1);
    const before = await everyRow(database);
    bank.open();
    await expect(frozen).rejects.toMatchObject({ code: "CONNECTION_CLOSED" });
    expect(await request.open()).toEqual(["file: clerk"]);
    expect(await everyRow(database)).toEqual(before);
  });

  test("a sleeping worker takes a dead one's job at the moment that its lease ends", async () => {
    const request = await shop.start(payment);
    await shop.jobs.claim(1, 12_000);
    shop.startWorker();
    await until(() => expect(shop.clock.alarms()).toContainEqual(new Date("2030-01-07T09:00:12Z")));
    expect(await request.open()).toEqual([]);
    shop.clock.move("PT12S");
    await reaches(request, ["file: clerk"]);
  });

  test("a job that was claimed and never begun is taken over as its lease ends, and the first claim is void", async () => {
    const done = [];
    shop.work = ({ jobId }) => void done.push(jobId);
    const request = await shop.start(payment);
    const [stale] = await shop.jobs.claim(1, 15_000);
    expect(await shop.after("PT14.999S")).toBe(0);
    shop.clock.move("PT0.001S");
    const [fresh] = await shop.jobs.claim(1, 15_000);
    await shop.jobs.attempt(stale);
    expect(done).toEqual([]);
    await shop.jobs.attempt(fresh);
    expect([done, await request.open()]).toEqual([[stale.id], ["file: clerk"]]);
  });

  test.each([
    ["result", () => {}],
    ["failure", () => Promise.reject(new Error("The bank is closed."))],
  ])("a worker that lost its lease cannot commit its %s", async (key, ending) => {
    const [stale, successor] = [gate(), gate()];
    shop.work = async ({ setVariable }) => {
      const isStale = stale.arrivals === 0;
      setVariable("by", isStale ? "the stale worker" : "its successor");
      await (isStale ? stale.pass().then(ending) : successor.pass());
    };
    // A start holds no lock while its handler runs, so the lease is all that it has.
    await shop.deploy(scheduled(key, timeDuration("PT1H")));
    shop.clock.move("PT1H");
    const frozen = shop.startWorker({}, await frozenNode());
    await stale.reached();
    const takeover = shop.after("PT15S");
    await successor.reached();
    stale.open();
    await frozen.stop();
    successor.open();

    expect(await takeover).toBe(1);
    const requests = await shop.requestsOf(key);
    expect(await Promise.all(requests.map((request) => request.variables()))).toMatchObject([{ by: "its successor" }]);
  });

  test("runDueJobs renews the lease of a slow start", async () => {
    const bank = gate();
    shop.work = bank.pass;
    await shop.deploy(scheduled("slow", timeDuration("PT1H")));
    const running = shop.after("PT1H");
    await bank.reached();
    shop.clock.move("PT5S");
    await until(async () =>
      expect((await database.sql`select lease_until from job`)[0].lease_until - shop.clock.now()).toBe(15_000),
    );
    bank.open();
    await running;
  });

  test("three nodes do each of 60 jobs once", async () => {
    const done = [];
    shop.work = ({ jobId }) => void done.push(jobId);
    const model = straight("batch", serviceTask("wire", "work", { "flowable:async": true }, loop("users")));
    const batches = [];
    for (let count = 0; count < 12; count++) batches.push(await shop.start(model, { users: [1, 2, 3, 4, 5] }));
    for (const node of [shop, await shop.node(), await shop.node()]) shop.startWorker({}, node);
    for (const batch of batches) await until(async () => expect(await batch.status()).toBe("completed"));
    expect([done.length, new Set(done).size]).toEqual([60, 60]);
  });
});
