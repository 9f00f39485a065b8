// Under a request's lock, a call to another system is a job.
import { expect, test } from "vitest";
import { start as startCommand } from "../../../engine/commands/start.ts";
import { newRun } from "../../../engine/services/runs.ts";
import { onPostgres } from "../../support/databases.js";
import {
  approvers,
  boundary,
  catchEvent,
  element,
  errorEvent,
  extensions,
  parallel,
  policy,
  retryCycle,
  serviceTask,
  timeDuration,
} from "../../support/models.js";
import { refusalOf } from "../../support/office.js";
import { call, endAt, file, handler, path, subProcess, task, through } from "../elements/drawing.js";
import { gate, until } from "../services/jobs/workshop.js";
import {
  assign,
  catching,
  each,
  flowOf,
  http,
  logic,
  script,
  settings,
  sql,
  transaction,
  usePlant,
  write,
} from "./plant.js";

onPostgres((database) => {
  const plant = usePlant(database);
  const start = (parts, options, variables) =>
    plant.start(logic(parts, options), { base: plant.service.url, ...variables });
  const down = (_, response) => response.writeHead(503).end();
  const keys = () => new Set(plant.service.calls.map(({ headers }) => headers["idempotency-key"]));
  const post = (id, more, ...children) => http(id, "${base}", { method: "POST", ...more }, children);
  const holdAnswer = () => {
    const held = gate();
    plant.service.answer = () => held.pass().then(() => ({}));
    return held;
  };

  test("with the service down the votes stand, the ledger has one row, and the call is retried with its key", async () => {
    const vote = element(
      "userTask",
      { id: "vote" },
      extensions(policy("all-pass"), approvers("ana", "ben")),
      element("multiInstanceLoopCharacteristics"),
    );
    const request = await start([vote, write("ledger"), post("notify")]);
    plant.service.answer = down;
    await request.approve("ana");
    await request.approve("ben");
    await plant.after("PT10S");
    await plant.after("PT10S");
    expect([await request.states(), await request.status()]).toEqual([["ana approved", "ben approved"], "running"]);
    const [incident] = await plant.jobsOf(request);
    expect(incident).toMatchObject({
      element: "notify",
      retries: 0,
      error: '"notify" failed: the server answered 503.',
    });

    plant.service.answer = () => ({});
    await plant.jobs.change({ jobId: incident.id, retries: 1 });
    await plant.engine.runDueJobs();
    expect([await request.status(), await plant.books.notes(), keys().size]).toEqual(["approved", ["ledger"], 1]);
    expect(await plant.runsOf(request)).toEqual([
      "ledger done",
      "notify failed",
      "notify failed",
      "notify failed",
      "notify done",
    ]);
  });

  test("the caller sees what a quick system led to, and does not wait for a slow one", async () => {
    const request = await start([task("ana"), write("a"), post("quick"), task("ben"), post("slow")]);
    await request.complete("ana");
    expect(await request.open()).toEqual(["ben: ben"]);
    const held = holdAnswer();
    const completing = request.complete("ben");
    await held.reached();
    plant.clock.move("PT2S");
    await completing;
    held.open();
    await until(async () => expect(await request.status()).toBe("completed"));
  });

  test("while a call is out no transaction is open, and a parallel step is decided and stays so", async () => {
    const beside = path("fork", task("ben"), "join");
    const request = await start([parallel("fork"), task("ana"), post("slow"), parallel("join")], { beside });
    const held = holdAnswer();
    const completing = request.complete("ana");
    await held.reached();
    expect(
      await database.sql`select from pg_stat_activity where datname = current_database() and state like 'idle in%'`,
    ).toEqual([]);
    await request.complete("ben");
    held.open();
    await completing;
    expect([await request.status(), await request.states("ben"), plant.service.calls.length]).toEqual([
      "completed",
      ["ben completed"],
      1,
    ]);
  });

  test("calls that hang keep no timer from its worker", async () => {
    const held = holdAnswer();
    await plant.deploy(logic([catchEvent("soon", timeDuration("PT1S")), post("slow")]));
    for (const _ of "12345") await plant.engine.start({ process: "logic", variables: { base: plant.service.url } });
    const timed = await start([catchEvent("later", timeDuration("PT2S"))]);
    plant.startWorker({ concurrency: 2 });
    plant.clock.move("PT1S");
    await held.reached(5);
    plant.clock.move("PT1S");
    await until(async () => expect(await timed.status()).toBe("completed"));
  });

  test("a failure that the model catches is not retried, and one that it does not follows its retry cycle", async () => {
    plant.service.answer = down;
    const caught = await start([task("ana"), post("call")], { beside: catching("call", "HTTP503", task("clerk")) });
    await caught.complete("ana");
    expect([await caught.open(), await plant.runsOf(caught)]).toEqual([["clerk: clerk"], ["call failed"]]);
    const patient = element(
      "serviceTask",
      { id: "call" },
      settings({ type: "http", url: "${base}" }, retryCycle("R9/PT1H")),
    );
    const retried = await start([task("ana"), patient]);
    await retried.complete("ana");
    expect(await plant.jobsOf(retried)).toMatchObject([
      { retries: 8, dueAt: new Date(plant.clock.now().getTime() + 3_600_000) },
    ]);
  });

  test("a row is written once, however often what follows it fails", async () => {
    const insert = sql("row", "insert into ledger (note) values ('once') returning id", {
      outputs: { id: "${result.row.id}" },
    });
    const request = await start([task("ana"), insert, serviceTask("next", "work")]);
    plant.work = () => Promise.reject(new Error("not yet"));
    await request.complete("ana");
    await plant.after("PT10S");
    plant.work = () => {};
    await plant.after("PT10S");
    expect(await request.read()).toMatchObject({ status: "completed", variables: { id: 1 } });
    expect([await plant.books.notes(), await plant.runsOf(request)]).toEqual([["once"], ["row done"]]);
  });

  test("with several workers a request makes one call at a time, so a sum over parallel instances is whole", async () => {
    const add = script("add", "execution.setVariable('sum', sum + item)", {}, each("items", { sequential: false }));
    const request = await start([task("ana"), add], {}, { sum: 0, items: [1, 2, 3, 4, 5, 6, 7, 8] });
    plant.startWorker();
    plant.startWorker({}, await plant.node({ joined: true }));
    await request.complete("ana");
    expect(await request.read()).toMatchObject({ status: "completed", variables: { sum: 36 } });
  });

  test("a write whose request is cancelled, or whose step is interrupted, before its commit is not committed", async () => {
    const beside = path(boundary("late", "row", timeDuration("PT1S")), endAt("gaveUp"));
    const interruptions = [({ id }) => plant.engine.cancel({ requestId: id }), () => plant.after("PT1S")];
    for (const interrupt of interruptions) {
      const request = await start([task("ana"), write("row")], { beside });
      let completing;
      await plant.books.sql.begin(async (holder) => {
        await holder`lock table ledger`;
        completing = request.complete("ana");
        await until(async () =>
          expect(
            await plant.books.sql`select from pg_locks where not granted and relation = 'ledger'::regclass`,
          ).toHaveLength(1),
        );
        await interrupt(request);
      });
      await completing;
      expect([await plant.books.notes(), await plant.jobsOf(request)]).toEqual([[], []]);
    }
  });

  test("a suspended request makes no call until it is resumed", async () => {
    plant.service.answer = down;
    const request = await start([task("ana"), post("call")]);
    await request.complete("ana");
    await plant.engine.suspend({ requestId: request.id });
    const [{ id: jobId }] = await plant.jobsOf(request);
    expect(await refusalOf(plant.jobs.execute({ jobId }))).toMatchObject({ code: "suspended" });
    expect([await plant.after("PT1M"), plant.service.calls.length]).toEqual([0, 1]);
    await plant.engine.resume({ requestId: request.id });
    expect(await plant.engine.runDueJobs()).toBe(1);
  });

  test("an Assign needs no job, and a return stops at a write but not at a read", async () => {
    const assigning = await start([task("ana"), assign("set", { n: "${1}" })]);
    expect(await assigning.complete("ana")).toMatchObject({ requestStatus: "completed" });
    const returnAfter = async (work) => {
      const request = await start([task("ana"), work, task("ben")]);
      await request.complete("ana");
      await request.act("ben", "return", { to: "ana", comment: "Look again" });
      return request.open();
    };
    expect(await returnAfter(sql("read", "select * from ledger for update"))).toEqual(["ana: ana"]);
    expect(await refusalOf(returnAfter(write("row")))).toMatchObject({ code: "cannot-return" });
  });

  test.each([
    ["a row", () => [write("row"), serviceTask("next", "work")]],
    ["a call", () => [post("call")]],
    ["a transaction", () => [transaction("all", [sql("read", "select 1"), write("row")]), serviceTask("next", "work")]],
  ])("no return from a parallel step goes back past %s whose job has not ended", async (_, work) => {
    plant.service.answer = down;
    plant.work = () => Promise.reject(new Error("not yet"));
    const beside = path("fork", task("ben"), task("cy"), "end");
    const request = await start([task("ana"), parallel("fork"), ...work()], { beside });
    await request.complete("ana");
    await request.complete("ben");
    for (const to of ["ana", "requester"]) {
      const refusal = await refusalOf(request.act("cy", "return", { to, comment: "Look again" }));
      expect(refusal).toMatchObject({ code: "cannot-return", targets: ["ben"] });
    }
  });

  test("a request that is cancelled while its call is out still shows that call", async () => {
    const request = await start([task("ana"), post("order")]);
    const held = holdAnswer();
    const completing = request.complete("ana");
    await held.reached();
    await plant.engine.cancel({ requestId: request.id });
    held.open();
    await completing;
    expect([await request.status(), await plant.runsOf(request)]).toEqual(["cancelled", ["order done"]]);
  });

  test("a run that is only for looking calls nobody", async () => {
    await plant.deploy(logic([write("row"), post("call")]));
    const run = await newRun(
      { ...plant, sql: database.sql, timeZone: "UTC" },
      { tenant: "", key: "logic" },
      { actor: { id: "rita" } },
    );
    await startCommand(run, { variables: { base: plant.service.url } });
    expect(run.tokens.all()).toMatchObject([{ elementId: "row", held: true }]);
    expect(await plant.books.notes()).toEqual([]);
  });

  test("a block's timeout fires while it waits, takes away its work, and can be caught", async () => {
    const block = subProcess("block", settings({ timeoutMs: 60_000 }), through("block", task("ana"), write("never")));
    const request = await start([block], { beside: catching("block", "timeout", write("handled")) });
    await plant.after("PT59S");
    expect(await request.open()).toEqual(["ana: ana"]);
    await plant.after("PT1S");
    expect([await request.states("ana"), await plant.books.notes()]).toEqual([["ana cancelled"], ["handled"]]);
  });

  test("a loop's timeout that nothing catches is an incident, and a retry goes on where it stopped", async () => {
    const request = await start(
      [task("ana"), post("all", { json: { item: "${item}" }, timeoutMs: 5000 }, each("items"))],
      {},
      { items: [1, 2, 3] },
    );
    plant.service.answer = (call, response) => (call.body.includes("2") ? down(call, response) : {});
    await request.complete("ana");
    for (const _ of "123") await plant.after("PT10S");
    const stopped = { retries: 0, error: '"all" was stopped: it took longer than 5000 ms.' };
    expect(await plant.jobsOf(request)).toMatchObject([stopped, stopped]);
    expect(await request.states("ana")).toEqual(["ana completed"]);

    plant.service.answer = () => ({});
    const limit = (await plant.jobsOf(request)).find(({ kind }) => kind === "timer");
    await plant.jobs.change({ jobId: limit.id, retries: 1 });
    await plant.engine.runDueJobs();
    expect(plant.service.calls.map(({ body }) => JSON.parse(body).item)).toEqual([1, 2, 2, 3]);
    expect([await request.status(), await plant.jobsOf(request)]).toEqual(["completed", []]);
  });

  test("a flow catches its own timeout in an event subprocess, and its caller at the call", async () => {
    const onTimeout = handler("late", errorEvent("timeout"), [write("own")]);
    const own = await start([task("ana")], { timeoutMs: 1000, beside: onTimeout });
    await plant.deploy(file(flowOf("slow", [task("ben")], { timeoutMs: 2000 })));
    const caller = await start([call("ask", "slow")], { beside: catching("ask", "timeout", write("caller")) });
    await plant.after("PT1S");
    await plant.after("PT1S");
    expect([await own.status(), await caller.status(), await plant.books.notes()]).toEqual([
      "completed",
      "completed",
      ["own", "caller"],
    ]);
  });
});
