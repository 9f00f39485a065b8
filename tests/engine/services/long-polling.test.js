import postgres from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { assemble } from "../../../engine/services/engine.ts";
import { onEachDatabase, onPostgres } from "../../support/databases.js";
import { catchEvent, externalTask, serviceTask, straight, timeDuration } from "../../support/models.js";
import { until, useWorkshop } from "./jobs/workshop.js";

const booking = straight("order", externalTask("book", "ledger"));
const fetch = ({ externalTasks }, workerId, more) =>
  externalTasks.fetchAndLock({ workerId, most: 1, topics: [{ topic: "ledger", lockMs: 5000 }], ...more });
const poll = (node, more) => fetch(node, "wanda", { waitMs: 20_000, ...more });

async function lockedByWalt(node) {
  await node.engine.start({ process: "order" });
  const [{ id }] = await fetch(node, "walt");
  return { id, workerId: "walt" };
}

/** Each sets the scene, and answers with what should then wake a poll. None moves the clock as far as the poll's end. */
const wakers = {
  "a new task": (node) => () => node.engine.start({ process: "order" }),
  async "an unlock"(node) {
    const task = await lockedByWalt(node);
    return () => node.externalTasks.unlock(task);
  },
  async "an expired lock"(node) {
    await lockedByWalt(node);
    return () => node.clock.move("PT5S");
  },
  async "a due retry"(node) {
    const task = await lockedByWalt(node);
    return async () => {
      await node.externalTasks.fail({ ...task, retries: 1, retryAfterMs: 1000 });
      await until(() => expect(node.clock.alarms()).toContainEqual(new Date("2030-01-07T09:00:01Z")));
      node.clock.move("PT1S");
    };
  },
  async "new retries"(node) {
    const task = await lockedByWalt(node);
    await node.externalTasks.fail({ ...task, retries: 0, retryAfterMs: 0 });
    return () => node.externalTasks.change({ ...task, retries: 1 });
  },
  async "a resume"(node) {
    const { id: requestId } = await node.engine.start({ process: "order" });
    await node.engine.suspend({ requestId });
    return () => node.engine.resume({ requestId });
  },
};

async function expectWoken(shop, waker, { acting, polling }) {
  await shop.deploy(booking);
  const wake = await wakers[waker](acting);
  const answer = poll(await polling());
  await shop.asleep({ polls: 1 });
  await wake();
  expect(await answer).toMatchObject([{ topic: "ledger", workerId: "wanda" }]);
}

onEachDatabase((database) => {
  const shop = useWorkshop(database);

  test.each(Object.keys(wakers))("a poll is woken by %s", (waker) =>
    expectWoken(shop, waker, { acting: shop, polling: () => shop }),
  );

  test("more polls than connections hold none; one gets the new task, and the rest wait out their time", async () => {
    const answers = Array.from({ length: 12 }, () => poll(shop));
    await shop.asleep({ polls: 12 });
    await shop.start(booking);
    const [task] = await Promise.race(answers);
    await shop.externalTasks.complete(task);
    await shop.asleep({ polls: 11 });
    shop.clock.move("PT20S");
    expect((await Promise.all(answers)).flat()).toEqual([task]);
  });

  test("a poll sleeps on through another tenant's task", async () => {
    const answer = poll(shop, { actor: { id: "robot", tenant: "acme" } });
    await shop.start(booking, {}, { tenant: "globex" });
    await shop.asleep({ polls: 1 });
    await shop.start(booking, {}, { tenant: "acme" });
    expect(await answer).toMatchObject([{ tenant: "acme" }]);
  });

  test("a poll that no wake-up reaches looks again within half a minute", async () => {
    const answer = poll(assemble({ sql: database.sql, clock: shop.clock }), { waitMs: 600_000 });
    await shop.asleep({ polls: 1 });
    await shop.start(booking);
    shop.clock.move("PT30S");
    expect(await answer).toHaveLength(1);
  });

  test("a caller who has gone ends the poll, and keeps no task locked", async () => {
    const [waiting, fetching] = [new AbortController(), new AbortController()];
    const answer = poll(shop, { signal: waiting.signal });
    await shop.asleep({ polls: 1 });
    waiting.abort();
    expect(await answer).toEqual([]);
    await shop.asleep({ polls: 0 });

    await shop.start(booking);
    const underWay = poll(shop, { signal: fetching.signal });
    fetching.abort();
    expect(await underWay).toEqual([]);
    expect(await fetch(shop, "walt")).toHaveLength(1);
  });

  test("polls answer at once when their node shuts down", async () => {
    const node = assemble({ sql: database.sql, clock: shop.clock });
    const answer = poll(node);
    await shop.asleep({ polls: 1 });
    node.wakeups.close();
    expect([await answer, await poll(node)]).toEqual([[], []]);
  });
});

onPostgres((database) => {
  const shop = useWorkshop(database);
  const joined = () => shop.node({ joined: true });

  test.each(Object.keys(wakers))("a poll on one node is woken by %s on another", async (waker) =>
    expectWoken(shop, waker, { acting: await joined(), polling: joined }),
  );

  /** A node that lists its statements. */
  function counting() {
    const statements = [];
    const sql = postgres(database.url, { debug: (_, text) => statements.push(text) });
    const node = assemble({ sql, clock: shop.clock });
    onTestFinished(() => sql.end());
    return { ...node, statements };
  }

  test.each([
    ["the same filter", () => ({})],
    ["filters that differ, and all match", (number) => ({ processKeys: ["order", `other${number}`] })],
    ["a business key each", (number) => ({ businessKey: `key${number}` })],
  ])("a new task costs a few statements, with 200 polls that have %s", async (_, filterOf) => {
    await shop.deploy(booking);
    const node = counting();
    const answers = Array.from({ length: 200 }, (_, number) =>
      poll(node, { topics: [{ topic: "ledger", lockMs: 60_000, ...filterOf(number) }] }),
    );
    await shop.asleep({ polls: 200 });
    const fetched = [];
    for (const answer of answers) answer.then((tasks) => fetched.push(...tasks));
    node.statements.length = 0;
    for (let number = 0; number < 5; number++) {
      await shop.engine.start({ process: "order", businessKey: `key${number}` });
      node.wakeups.ring("topic ledger");
      await until(() => expect(fetched).toHaveLength(number + 1));
    }
    node.wakeups.close();
    await Promise.all(answers);
    expect(node.statements.length / 5).toBeLessThan(12);
  });

  test("many tasks at once reach as many polls", async () => {
    const node = counting();
    const answers = Array.from({ length: 30 }, () => poll(node, { most: 2 }));
    await shop.asleep({ polls: 30 });
    for (let count = 0; count < 20; count++) await shop.start(booking);
    node.wakeups.ring("topic ledger");
    await until(async () => expect(await database.sql`select from external_task where worker_id is null`).toEqual([]));
    node.wakeups.close();
    expect(new Set((await Promise.all(answers)).flat().map(({ id }) => id)).size).toBe(20);
  });

  test("callers who wait for their flows are not woken by other requests' jobs", async () => {
    await shop.deploy(straight("pause", catchEvent("wait", timeDuration("PT5S"))));
    await shop.deploy(straight("other", serviceTask("wire", "${true}", { "flowable:async": true })));
    const node = counting();
    const runs = Array.from({ length: 20 }, () => node.engine.runFlow({ process: "pause" }));
    await until(() => expect(shop.clock.alarms()).toHaveLength(20));
    node.statements.length = 0;
    await node.engine.start({ process: "other" });
    await until(() => expect(shop.clock.alarms()).toHaveLength(20));
    expect(node.statements.length).toBeLessThan(15);
    shop.clock.move("PT5S");
    for (const { status } of await Promise.all(runs)) expect(status).toBe("completed");
  });
});
