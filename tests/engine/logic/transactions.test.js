import { describe, expect, test } from "vitest";
import { onPostgres } from "../../support/databases.js";
import { boundary, element, errorEvent, exclusive, inCamunda, parallel, serviceTask } from "../../support/models.js";
import { refusalOf } from "../../support/office.js";
import { call, cancel, endAt, file, handler, path, startAt, task, terminate } from "../elements/drawing.js";
import { gate, until } from "../services/jobs/workshop.js";
import {
  assign,
  broken,
  catching,
  each,
  flowOf,
  http,
  logic,
  settings,
  sql,
  transaction,
  usePlant,
  write,
} from "./plant.js";
import { relayTo } from "./relay.js";

onPostgres((database) => {
  const plant = usePlant(database);
  const deferred = (id) => sql(id, "insert into ledger (note, once) values ('twin', 1), ('twin', 1)");

  // The same models, with their calls made inline and by a job.
  describe.each([
    ["at the start", []],
    ["after a vote", [task("ana")]],
  ])("%s", (_, before) => {
    /** Answers with the request, or with the error that its start or its job ended in. */
    async function run(parts, beside, variables, convert = String) {
      const starting = plant.start(convert(logic([...before, ...parts], { beside })), {
        base: plant.service.url,
        ...variables,
      });
      const request = await starting.catch(async () => ({ error: (await refusalOf(starting)).message }));
      if (before.length) await request.complete("ana");
      const error = request.error ?? (await plant.jobsOf(request))[0]?.error;
      expect(
        await plant.books
          .sql`select from pg_stat_activity where datname = current_database() and state like 'idle in%'`,
      ).toEqual([]);
      return Object.assign(request, { error, notes: await plant.books.notes() });
    }

    test("a failure after the second write leaves nothing", async () => {
      const parts = [transaction("both", [write("a"), write("b"), broken("fails")])];
      expect(await run(parts)).toMatchObject({ notes: [], error: '"fails" failed: division by zero (22012).' });
      const caught = await run(parts, catching("both", undefined, write("handled")));
      expect([caught.notes, await plant.runsOf(caught)]).toEqual([
        ["handled"],
        ["a undone", "b undone", "fails failed", "handled done"],
      ]);
    });

    test("it reads its own writes, which nobody else sees before its end, on any of its paths", async () => {
      plant.service.answer = async () => ({ outside: await plant.books.notes() });
      const look = [
        sql("count", "select count(*) as n from ledger", { outputs: { inside: "${result.row.n}" } }),
        http("look", "${base}", { outputs: { outside: "${result.body.outside}" } }),
      ];
      const request = await run([
        transaction("all", [parallel("fork"), write("a"), parallel("join"), ...look], path("fork", write("b"), "join")),
      ]);
      expect([request.notes.sort(), await request.variables()]).toMatchObject([["a", "b"], { inside: 2, outside: [] }]);
    });

    test("a failure that is caught inside undoes only its own statement", async () => {
      const inner = transaction(
        "all",
        [write("a"), broken("fails")],
        catching("fails", "sql-failed", write("instead")),
      );
      expect(await run([inner])).toMatchObject({ notes: ["a", "instead"], error: undefined });
    });

    test("a commit that fails is the transaction's error", async () => {
      const request = await run(
        [transaction("all", [write("a"), deferred("twins")])],
        catching("all", "transaction-failed"),
      );
      expect([request.notes, (await request.variables()).reason]).toEqual([
        [],
        expect.stringContaining("duplicate key"),
      ]);
    });

    test("a cancel end event, an error in any dialect and an interrupting handler each roll back", async () => {
      const ending = (definition) =>
        element("transaction", { id: "all" }, path(startAt("in"), write("a"), endAt("out", definition)));
      expect(await run([ending(cancel())], path(boundary("cancelled", "all", cancel()), "end"))).toMatchObject({
        notes: [],
        error: undefined,
      });
      const asCamunda = (xml) =>
        inCamunda(xml.replace('<process id="logic"', '<process id="logic" flowable:versionTag="1"'));
      expect(await run([ending(errorEvent("NO"))], [], {}, asCamunda)).toMatchObject({
        notes: [],
        error: 'Nothing catches the error "NO" from "out".',
      });
      const handled = transaction(
        "all",
        [write("a"), broken("fails")],
        handler("onError", errorEvent(), [write("handled")]),
      );
      expect(await run([handled])).toMatchObject({ notes: ["handled"], error: undefined });
    });

    test("each round of a loop is a transaction, and a break commits its own", async () => {
      const round = [write("row", { note: "${item}" }), exclusive("test", "test-roundEnd")];
      const loop = transaction(
        "round",
        round,
        each("items"),
        path("test", "${item == 'b'}", endAt("break", terminate())),
      );
      expect(await run([loop], [], { items: [..."abc"] })).toMatchObject({ notes: ["a", "b"], error: undefined });
    });

    test("its timeout rolls it back, and can be caught", async () => {
      plant.service.answer = () => void plant.clock.move("PT1S");
      const slow = transaction(
        "all",
        [write("a"), http("slow", "${base}"), write("never")],
        settings({ timeoutMs: 1000 }),
      );
      const request = await run([slow], catching("all", "timeout", write("handled")));
      expect(await plant.runsOf(request)).toEqual(["a undone", "slow failed", "handled done"]);
      expect(request.notes).toEqual(["handled"]);
    });

    test("a called flow joins it, and one that is transactional itself cannot be half kept", async () => {
      await plant.deploy(file(flowOf("plain", [write("called")])));
      await plant.deploy(file(flowOf("whole", [write("half"), broken("fails")], { transactional: true })));
      expect(await run([transaction("all", [call("ask", "plain"), broken("fails")])])).toMatchObject({ notes: [] });
      const swallowed = await run([transaction("all", [write("a"), call("ask", "whole")], catching("ask"))]);
      expect(swallowed).toMatchObject({
        notes: [],
        error: '"all" failed: the flow "whole" wrote in it and was broken off.',
      });
      expect(await run([write("a"), call("ask", "whole")], catching("ask"))).toMatchObject({
        notes: ["a"],
        error: undefined,
      });
    });

    test("a called process that waits while it is open is refused", async () => {
      await plant.deploy(file(flowOf("waiting", [task("ben")])));
      expect(await run([transaction("all", [write("a"), call("ask", "waiting")])])).toMatchObject({
        notes: [],
        error: '"all" failed: it came to wait while its database transaction was open.',
      });
    });

    test("writing to two data sources is refused before the first write where a server cannot prepare, and reading is not", async () => {
      const refused = await run(
        [transaction("all", [write("a"), write("b", { dataSource: "stock" })])],
        catching("all"),
      );
      expect(refused.error).toMatch(/the server of "books" has prepared transactions turned off/);
      expect(await plant.books.sql`select is_called from ledger_id_seq`).toEqual([{ is_called: false }]);
      const reading = await run([
        transaction("all", [sql("read", "select * from ledger", { dataSource: "stock" }), write("a")]),
      ]);
      expect(reading).toMatchObject({ notes: ["a"], error: undefined });
    });
  });

  test("a transactional flow commits only once its end listeners have run", async () => {
    const listener = '<countersign:executionListener event="end" class="work" />';
    plant.work = () => Promise.reject(new Error("no"));
    await refusalOf(
      plant.run(logic([write("a")], { transactional: true }).replace("<extensionElements>", `$&${listener}`)),
    );
    expect(await plant.books.notes()).toEqual([]);
  });

  test("more flows than a pool has connections can each hold one and ask for a second", async () => {
    const held = gate();
    plant.service.answer = () => held.pass().then(() => ({}));
    await plant.deploy(
      logic([write("a"), http("all", "${base}"), transaction("inner", [write("b")])], { transactional: true }),
    );
    const starts = Array.from({ length: 12 }, () =>
      plant.engine.start({ process: "logic", variables: { base: plant.service.url } }),
    );
    await held.reached(10);
    held.open();
    await Promise.all(starts);
    expect(await plant.books.notes()).toHaveLength(24);
  });

  test("a job that is tried again does not repeat an independent transaction, nor one that has committed", async () => {
    const outer = transaction("outer", [write("a"), transaction("inner", [write("audit")]), http("flaky", "${base}")]);
    const request = await plant.start(logic([task("ana"), outer, serviceTask("next", "work")]), {
      base: plant.service.url,
    });
    plant.service.answer = (_, response) => response.writeHead(503).end();
    await request.complete("ana");
    expect(await plant.books.notes()).toEqual(["audit"]);
    Object.assign(plant, { work: () => Promise.reject(new Error("not yet")) }).service.answer = () => ({});
    await plant.after("PT10S");
    plant.work = () => {};
    await plant.after("PT10S");
    expect([await request.status(), await plant.books.notes(), plant.service.calls.length]).toEqual([
      "completed",
      ["audit", "a"],
      2,
    ]);
  });

  test("history shows the route that was committed, though a parallel step changed its variables meanwhile", async () => {
    const held = gate();
    plant.service.answer = () => held.pass().then(() => ({}));
    const inside = [
      http("slow", "${base}"),
      exclusive("size", "size-small"),
      write("small"),
      assign("set", { state: "booked" }),
    ];
    const booking = transaction("booking", inside, path("size", "${amount > 100}", write("large"), "set"));
    const parts = [parallel("fork"), task("ana"), booking, parallel("join"), assign("after", { seen: "${amount}" })];
    const request = await plant.start(logic(parts, { beside: path("fork", task("ben"), "join") }), {
      base: plant.service.url,
      amount: 5,
      state: "new",
    });
    const completing = request.complete("ana");
    await held.reached();
    await request.complete("ben", { variables: { amount: 500, state: "edited" } });
    held.open();
    await completing;
    expect([await plant.books.notes(), await plant.runsOf(request)]).toEqual([
      ["small"],
      ["slow done", "small done", "set done", "after done"],
    ]);
    expect(await request.variables()).toMatchObject({ amount: 500, seen: 500, state: "booked" });
  });

  test.each([
    ["got there", true],
    ["never arrived", false],
  ])("a commit whose answer is lost and that %s ends in one row", async (_, passes) => {
    const relay = await relayTo(plant.books.url, { word: "commit", passes });
    const node = await plant.node({ dataSources: { books: relay.through(plant.books.url) } });
    const request = await plant.start(
      logic([task("ana"), write("row")], { beside: catching("row", undefined, write("wrong")) }),
    );
    relay.dead.then(relay.cut);
    await node.engine.decide({ taskId: await request.taskOf("ana"), actor: { id: "ana" }, action: "complete" });
    expect(await plant.jobsOf(request)).toMatchObject([
      { error: '"row" failed: the data source "books" did not say whether it committed.' },
    ]);
    await until(async () =>
      expect(
        await plant.books
          .sql`select from pg_stat_activity where datname = current_database() and state like 'idle in%'`,
      ).toEqual([]),
    );
    await plant.after("PT10S");
    expect([await request.status(), await plant.books.notes()]).toEqual(["completed", ["row"]]);
  });

  test("a connection that is lost in mid-transaction is not replaced by one outside it", async () => {
    plant.service.answer = async () => {
      await plant.books.sql`select pg_terminate_backend(pid, 5000) from pg_stat_activity
        where datname = current_database() and state like 'idle in%'`;
      return {};
    };
    const xml = logic([write("a"), http("meanwhile", "${base}"), write("b")], {
      transactional: true,
      beside: catching("b", undefined, write("c")),
    });
    expect((await refusalOf(plant.run(xml))).reason).toBe('the connection to the data source "books" was lost');
    await plant.run(logic([write("later")]));
    expect(await plant.books.notes()).toEqual(["later"]);
  });
});
