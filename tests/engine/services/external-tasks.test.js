import { expect, test } from "vitest";
import { onEachDatabase, onPostgres } from "../../support/databases.js";
import {
  adding,
  boundary,
  chain,
  errorEvent,
  externalTask,
  inCamunda,
  loop,
  policy,
  serviceTask,
  step,
  straight,
  userTask,
} from "../../support/models.js";
import { refusalOf } from "../../support/office.js";
import { useWorkshop } from "./jobs/workshop.js";

const booking = (process = "order", attributes = {}, ...children) =>
  straight(process, externalTask("book", "ledger", attributes, children), userTask("pay", "clerk"));
const text = (value) => ({ type: "String", value });
const codeOf = async (call) => (await refusalOf(call)).code;

/** An outside worker, whose locks last a minute. */
function workerOn(node, workerId) {
  const call = (name) => (task, more) => node.externalTasks[name]({ id: task.id, workerId, ...more });
  const names = ["complete", "fail", "throwBpmnError", "extendLock", "lock", "unlock", "change"];
  return {
    ...Object.fromEntries(names.map((name) => [name, call(name)])),
    fetch: (filter, more) =>
      node.externalTasks.fetchAndLock({
        workerId,
        most: 10,
        topics: [{ topic: "ledger", lockMs: 60_000, ...filter }],
        ...more,
      }),
  };
}

onEachDatabase((database) => {
  const shop = useWorkshop(database);
  const [wanda, walt] = [workerOn(shop, "wanda"), workerOn(shop, "walt")];

  test("Wanda locks a task, which only she can complete, and only once", async () => {
    const order = await shop.start(booking(), { price: 9007199254740993n, memo: "chairs" });
    const [task] = await wanda.fetch({ variableNames: ["price"] });
    expect(task).toMatchObject({ rootId: order.id, retries: null, lockedUntil: new Date("2030-01-07T09:01Z") });
    expect([...task.variables]).toEqual([["price", { type: "Long", value: 9007199254740993n }]]);
    expect(await walt.fetch()).toEqual([]);
    for (const name of ["complete", "fail", "throwBpmnError", "extendLock", "lock"])
      expect(await codeOf(walt[name](task, { lockMs: 1, retries: 1, retryAfterMs: 0, code: "NO" }))).toBe(
        "lock-not-held",
      );

    await wanda.complete(task, {
      values: new Map([["entry", text("E-7")]]),
      localValues: new Map([["draft", text("x")]]),
    });
    expect(await order.open()).toEqual(["pay: clerk"]);
    expect(await order.variables()).toEqual({
      initiator: "rita",
      price: 9007199254740993n,
      memo: "chairs",
      entry: "E-7",
    });
    expect(await codeOf(wanda.complete(task))).toBe("not-found");
  });

  test("a lock that has run out still completes, until Walt takes the task", async () => {
    const [first, second] = [await shop.start(booking()), await shop.start(booking())];
    const tasks = await wanda.fetch();
    shop.clock.move("PT59.999S");
    expect(await walt.fetch()).toEqual([]);
    shop.clock.move("PT0.001S");
    expect(await codeOf(wanda.extendLock(tasks[0], { lockMs: 1000 }))).toBe("lock-not-held");
    await wanda.complete(tasks[0]);
    expect(await walt.fetch()).toMatchObject([{ id: tasks[1].id }]);
    expect(await codeOf(wanda.complete(tasks[1]))).toBe("lock-not-held");
    expect([...(await first.open()), ...(await second.open())]).toEqual(["pay: clerk"]);
  });

  test("a lock is extended from now, given up by anyone, and taken by id", async () => {
    await shop.start(booking());
    const [task] = await wanda.fetch();
    shop.clock.move("PT30S");
    await wanda.extendLock(task, { lockMs: 60_000 });
    shop.clock.move("PT59S");
    expect(await walt.fetch()).toEqual([]);
    await walt.unlock(task);
    expect(await codeOf(wanda.complete(task))).toBe("lock-not-held");
    await walt.lock(task, { lockMs: 1000 });
    expect(await wanda.fetch()).toEqual([]);
    shop.clock.move("PT1S");
    expect(await wanda.fetch()).toMatchObject([{ id: task.id }]);
  });

  test("Java's longest lock, and its longest wait for a retry, last for good", async () => {
    const forEver = 2 ** 63;
    await shop.start(booking());
    const [task] = await wanda.fetch({ lockMs: forEver });
    await wanda.extendLock(task, { lockMs: forEver });
    await wanda.fail(task, { retries: 1, retryAfterMs: forEver });
    shop.clock.move("P99999D");
    expect(await walt.fetch()).toEqual([]);
  });

  test("a failure hides the task for its wait, and the last one is an incident until Olga adds retries", async () => {
    const order = await shop.start(booking());
    const [task] = await wanda.fetch();
    await wanda.fail(task, { retries: 1, retryAfterMs: 5000, error: "e".repeat(700), errorDetails: "at line 3" });
    expect(await walt.fetch()).toEqual([]);
    shop.clock.move("PT5S");
    expect(await walt.fetch()).toMatchObject([{ retries: 1, error: "e".repeat(666), errorDetails: "at line 3" }]);

    await walt.fail(task, { retries: 0, retryAfterMs: 0, error: "The ledger is closed." });
    shop.clock.move("P1D");
    expect(await wanda.fetch()).toEqual([]);
    expect(await order.events("incident-opened")).toMatchObject([{ element: "book", work: task.id }]);
    await shop.externalTasks.change({ id: task.id, retries: 2, actor: { id: "olga" } });
    expect(await wanda.fetch()).toMatchObject([{ retries: 2, error: "The ledger is closed." }]);
  });

  test("a completion that the process cannot follow changes nothing, and can be sent again", async () => {
    const order = await shop.start(straight("order", externalTask("book", "ledger"), serviceTask("ship", "work")));
    const [task] = await wanda.fetch();
    shop.work = () => Promise.reject(new Error("No van."));
    expect(await codeOf(wanda.complete(task, { values: new Map([["entry", text("E-7")]]) }))).toBe("listener-failed");
    expect(await order.variables()).not.toHaveProperty("entry");
    shop.work = () => {};
    await wanda.complete(task);
    expect(await order.status()).toBe("completed");
  });

  test("a filter narrows a topic", async () => {
    const start = async (process, businessKey, variables) => {
      const [{ definitionId, key }] = (await shop.deploy(booking(process))).processes;
      await shop.engine.start({ process: key, businessKey, variables });
      return definitionId;
    };
    await start("order", "A", { amount: 9007199254740993n, city: "Oslo", urgent: true });
    const definitionId = await start("order", "B", { amount: 9007199254740992n, city: null });
    await start({ id: "refund", "camunda:versionTag": "spring" }, "C", { amount: 5, city: "5" });
    const having = (name, type, value) => ({ variables: new Map([[name, { type, value }]]) });
    for (const [filter, keys] of [
      [{}, "ABC"],
      [{ topic: "mail" }, ""],
      [{ businessKey: "B" }, "B"],
      [{ processKeys: ["order"] }, "AB"],
      [{ processKeys: ["order"], businessKey: "C" }, ""],
      [{ definitionIds: [definitionId] }, "B"],
      [{ versionTag: "spring" }, "C"],
      [having("amount", "Long", 9007199254740993n), "A"],
      [having("amount", "Double", 5), "C"],
      [having("city", "Integer", 5), ""],
      [having("city", "String", "Oslo"), "A"],
      [having("city", "Null", null), "B"],
      [having("urgent", "Boolean", true), "A"],
    ]) {
      shop.clock.move("PT1M");
      expect((await wanda.fetch(filter)).map(({ businessKey }) => businessKey).join("")).toBe(keys);
    }
  });

  test("one fetch serves several topics, each with its own lock and variables", async () => {
    await shop.start(booking("order", {}, loop("users")), { users: ["ana"] });
    await shop.start(straight("letter", externalTask("post", "${kind}")), { kind: "mail" });
    const topics = [
      { topic: "mail", lockMs: 1000, variableNames: [] },
      { topic: "ledger", lockMs: 2000, localOnly: true },
    ];
    const tasks = await wanda.fetch({}, { topics });
    expect(
      tasks.map((task) => [task.topic, task.lockedUntil - shop.clock.now(), [...task.variables.keys()].sort()]),
    ).toEqual([
      ["ledger", 2000, ["loopCounter", "user"]],
      ["mail", 1000, []],
    ]);
  });

  test("tasks come oldest first, or by priority if that is asked for", async () => {
    const model = booking("order", { "camunda:taskPriority": "${rank}" });
    for (const rank of [9, 100, -1, 20]) await shop.start(model, { rank });
    await shop.start(booking({ id: "order", "camunda:taskPriority": 50 }));
    const ranks = async (more) => {
      shop.clock.move("PT1M");
      return (await wanda.fetch({}, { most: 3, ...more })).map(({ priority }) => Number(priority));
    };
    expect(await ranks()).toEqual([9, 100, -1]);
    expect(await ranks({ newestFirst: true })).toEqual([50, 20, -1]);
    expect(await ranks({ byPriority: true })).toEqual([100, 50, 20]);
  });

  test("a tenant's worker can neither fetch nor touch another tenant's task", async () => {
    for (const tenant of ["acme", "globex", ""]) await shop.start(booking(), {}, { tenant });
    const tenantsOf = async (filter, tenant) => {
      shop.clock.move("PT1M");
      return (await wanda.fetch(filter, { actor: { id: "robot", tenant } })).map((task) => task.tenant);
    };
    expect(await tenantsOf({}, "acme")).toEqual(["acme"]);
    expect(await tenantsOf({}, "")).toEqual([""]);
    expect(await tenantsOf({ tenants: ["globex", ""] }, "acme")).toEqual([]);
    expect(await tenantsOf({ tenants: ["globex", ""] })).toEqual(["globex", ""]);

    shop.clock.move("PT1M");
    const [task] = await wanda.fetch({ tenants: ["globex"] });
    const call = { actor: { id: "robot", tenant: "acme" }, lockMs: 1, retries: 1, retryAfterMs: 0, code: "NO" };
    for (const name of ["complete", "fail", "throwBpmnError", "extendLock", "lock", "unlock", "change"])
      expect(await codeOf(wanda[name](task, call))).toBe("not-found");
  });

  const guarded = (model) =>
    adding(
      model,
      [boundary("any", "book", errorEvent()), userTask("look", "olga"), chain("any", "look")],
      boundary(
        "short",
        "book",
        errorEvent("FUNDS", { "camunda:errorCodeVariable": "code", "camunda:errorMessageVariable": "why" }),
      ),
      [userTask("top-up", "tess"), chain("short", "top-up")],
    );

  test("a BPMN error goes to the boundary event with its code, or else to the one with none", async () => {
    const [short, other] = [await shop.start(guarded(booking())), await shop.start(guarded(booking()))];
    const tasks = await wanda.fetch();
    await wanda.throwBpmnError(tasks[0], { code: "FUNDS", message: "5 short", values: new Map([["bank", text("B")]]) });
    await wanda.throwBpmnError(tasks[1], { code: "CLOSED" });
    expect([await short.open(), await other.open()]).toEqual([["top-up: tess"], ["look: olga"]]);
    expect(await short.variables()).toMatchObject({ code: "FUNDS", why: "5 short", bank: "B" });
  });

  test("an error in one instance of a loop withdraws the others", async () => {
    const order = await shop.start(guarded(booking("order", {}, loop("users"))), { users: [1, 2] });
    const tasks = await wanda.fetch();
    await wanda.throwBpmnError(tasks[1], { code: "FUNDS" });
    expect(await codeOf(wanda.complete(tasks[0]))).toBe("not-found");
    expect(await order.open()).toEqual(["top-up: tess"]);
  });

  async function approved(dialect) {
    const model = straight("order", step("vote", policy("all-pass")), externalTask("book", "ledger"));
    const order = await shop.start(dialect(model), { users: ["ana"] });
    await order.approve("ana");
    return [order, ...(await wanda.fetch())];
  }

  test("in Flowable's dialect an error that nothing catches is refused", async () => {
    const [order, task] = await approved((xml) => xml);
    expect(await codeOf(wanda.throwBpmnError(task, { code: "FUNDS" }))).toBe("uncaught-error");
    await wanda.complete(task);
    expect(await order.status()).toBe("approved");
  });

  test("in Camunda's it ends the path, and the request does not count as approved", async () => {
    const [order, task] = await approved(inCamunda);
    await wanda.throwBpmnError(task, { code: "FUNDS" });
    expect(await order.status()).toBe("completed");
  });
});

onPostgres((database) => {
  const shop = useWorkshop(database);

  test("eight workers on two nodes never share a task", async () => {
    const orders = [];
    const users = Array.from({ length: 10 }, (_, index) => index);
    for (const _ of users) orders.push(await shop.start(booking("order", {}, loop("users")), { users }));
    const nodes = [shop, await shop.node()];
    const fetched = [];
    const drain = async (worker) => {
      const next = () => worker.fetch({}, { most: 3 });
      for (let tasks = await next(); tasks.length; tasks = await next()) {
        fetched.push(...tasks.map(({ id }) => id));
        for (const task of tasks) await worker.complete(task);
      }
    };
    await Promise.all(users.slice(0, 8).map((index) => drain(workerOn(nodes[index % 2], `w${index}`))));
    expect([fetched.length, new Set(fetched).size]).toEqual([100, 100]);
    for (const order of orders) expect(await order.open()).toEqual(["pay: clerk"]);
  });
});
