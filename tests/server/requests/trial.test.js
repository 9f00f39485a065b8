import { expect, test } from "vitest";
import { limits } from "../../../engine/base/limits.ts";
import { createProcessDraft } from "../../../server/processes/drafts/drafts.ts";
import { prepareTrial, tryDraft } from "../../../server/requests/trial/trial.ts";
import { useApi } from "../../support/api.js";
import { everyRow, onDatabase } from "../../support/databases.js";
import {
  boundary,
  bpmn,
  catchEvent,
  chain,
  element,
  end,
  errorEvent,
  exclusive,
  executionListener,
  extensions,
  flow,
  form,
  serviceTask,
  showing,
  start,
  stepSettings,
  straight,
  timeDuration,
  userTask,
} from "../../support/models.js";
import { approval, component } from "../processes/drafts/support.js";

const amount = { name: "amount", label: "Amount", type: "integer", required: true };
const purchase = bpmn(
  "purchase",
  start(form(amount, { name: "quote", type: "files", required: true })),
  approval("boss", "Manager", ["manager"]),
  exclusive("size", "size-pay"),
  approval("board", "Board", ["group:board"], ["percentage", { share: "2/3" }]),
  catchEvent("cool", timeDuration("P2D")),
  userTask("pay", undefined, { name: "Pay", "flowable:candidateGroups": "clerks", "flowable:async": true }),
  end(),
  chain("start", "boss", "size", "pay", "end"),
  flow("size", "board", "${amount >= 1000}"),
  chain("board", "cool", "pay"),
);

onDatabase((database) => {
  const called = [];
  const plugin = ({ registerListener, registerFunction }) => {
    registerListener({ name: "acme.Ledger", notify: () => void called.push("listener") });
    registerFunction({ name: "risk.of", call: () => called.push("function") });
  };
  const board = { groups: ["board"] };
  const people = {
    max: {},
    ana: { managerId: "max", ...board },
    ben: board,
    cy: board,
    di: board,
    kit: { groups: ["clerks"] },
  };
  const api = useApi(database, people, { plugins: [plugin] });

  /** Each move is found by who holds the task, or by the wait's name. */
  async function trial(xml, variables = {}, more = {}) {
    const admin = await api.viewer("admin");
    const { id: draftId } = await createProcessDraft(api.context, admin, { xml });
    const moves = [];
    const walk = { before: await everyRow(database), setup: await prepareTrial(api.context, admin, draftId) };
    const move = async (...next) => {
      const input = { draftId, requester: "ana", variables, moves: [...moves, ...next], ...more };
      walk.view = await tryDraft(api.context, admin, input);
      moves.push(...next);
      return walk;
    };
    const tasks = () => walk.view.steps.flatMap((step) => step.tasks);
    const holderOf = ({ assignee, candidates }) => (assignee ?? candidates[0])?.id;
    walk.asked = () => tasks().map(holderOf);
    walk.decide = (who, action, variables) =>
      move({ task: tasks().find((task) => holderOf(task) === who).id, action, variables });
    walk.pass = (given) => move({ wait: walk.view.waits[0].id, ...given });
    return move();
  }

  test("a trial lists what each open step's holders see, and which variables are internal", async () => {
    const set = (name) => serviceTask(name, "${7}", { "flowable:resultVariable": name });
    const blind = userTask(
      "check",
      "ben",
      {},
      extensions(stepSettings({ fields: [{ name: "amount", access: "hidden" }] })),
    );
    const model = bpmn(
      "seen",
      [showing({ name: "budget", label: "Budget left" }), start(form(amount)), set("budget"), set("token")],
      [blind, userTask("sign", "cy"), end(), chain("start", "budget", "token", "check", "sign", "end")],
    );
    const labels = (fields) => fields.map(({ label }) => label);
    const walk = await trial(model, { amount: 5 });
    expect([walk.view.steps[0].sees, walk.view.internal].map(labels)).toEqual([["Budget left"], ["Token"]]);
    await walk.decide("ben", "complete");
    expect(labels(walk.view.steps[0].sees)).toEqual(["Amount", "Budget left"]);
  });

  test("a trial asks whom a real request asks, step by step, and writes nothing", async () => {
    const walk = await trial(purchase, { amount: 1000 });
    expect(walk.asked()).toEqual(["max"]);
    await walk.decide("max", "approve");
    // The requester is recused, as a new process has it.
    expect(walk.asked()).toEqual(["ben", "cy", "di"]);
    await walk.decide("ben", "reject");
    await walk.decide("cy", "approve");
    expect(walk.view.steps[0].round.tally).toMatchObject({ seats: 3, approved: 1, rejected: 1 });
    await walk.decide("di", "approve");
    expect(walk.view).toMatchObject({ steps: [], waits: [{ kind: "timer", dueInMs: 2 * 86_400_000 }] });
    await walk.pass();
    await walk.decide("clerks", "complete");

    expect(walk.view.status).toBe("approved");
    expect(walk.view.story.at(-1)).toMatchObject({ name: "Pay", person: { id: "kit" } });
    expect(walk.view.path.passed).toEqual(expect.arrayContaining(["size-board", "cool", "end"]));
    expect(walk.view.path.passed).not.toContain("size-pay");
    expect(await everyRow(database)).toEqual(walk.before);
  });

  test("other data takes another route, a rejection ends it, and a bad form is refused", async () => {
    expect((await (await trial(purchase, { amount: 999 })).decide("max", "approve")).asked()).toEqual(["clerks"]);
    const { view } = await (await trial(purchase, { amount: 5 })).decide("max", "reject");
    expect(view).toMatchObject({ status: "rejected", path: { rejected: ["boss"], active: [] } });
    await expect(trial(purchase, { amount: "many" })).rejects.toMatchObject({ code: "invalid-form" });
    await expect(trial(purchase, { amount: 5 }, { requester: "nobody" })).rejects.toMatchObject({
      code: "unknown-person",
    });
  });

  test("no plugin runs: its work waits for a result or an error, and its function gives the sample answer", async () => {
    const xml = bpmn(
      "hosted",
      start(),
      serviceTask("book", "acme.Ledger", { name: "Book" }, extensions(executionListener("start", "acme.Ledger"))),
      element("serviceTask", {
        id: "score",
        "flowable:expression": "${scores.of(1)}",
        "flowable:resultVariable": "score",
      }),
      boundary("full", "book", errorEvent("LEDGER_FULL")),
      exclusive("risky", "risky-end"),
      userTask("look", "ben"),
      userTask("mend", "cy"),
      end(),
      chain("start", "book", "score", "risky", "end"),
      flow("risky", "look", "${risk.of(score) + score > 10}"),
      [chain("look", "end"), chain("full", "mend", "end")],
    );
    const walk = await trial(xml, {}, { answers: { "risk.of": 7 } });
    expect(walk.setup).toMatchObject({ hostCalls: ["risk.of"], skipsCode: true });
    expect(walk.view.waits).toMatchObject([{ name: "Book", errors: ["LEDGER_FULL"] }]);
    expect((await walk.pass()).view.waits).toMatchObject([{ sets: ["score"] }]);
    expect((await walk.pass({ variables: { score: 4 } })).asked()).toEqual(["ben"]);
    expect((await (await trial(xml)).pass({ error: "LEDGER_FULL" })).asked()).toEqual(["cy"]);
    expect(called).toEqual([]);
  });

  test("variables are set and scripts run, but SQL, HTTP and mail wait for a sample result unless skipped", async () => {
    const pair = (name, value) => [{ name, value }];
    const xml = straight(
      "logic",
      component("double", { type: "assign", outputs: pair("twice", "${21 * 2}") }),
      component("add", {
        type: "script",
        inputs: pair("n", "${twice}"),
        source: "n + 1",
        outputs: pair("sum", "${result}"),
      }),
      component("budget", {
        type: "sql",
        dataSource: "books",
        statement: "select 1",
        outputs: pair("left", "${result.count}"),
      }),
      component("tell", { type: "http", url: "http://127.0.0.1:9/", skip: "${left > sum}" }),
      component("write", { type: "mail", to: "ana@example.com", text: "Done" }),
    );
    const walk = await trial(xml);
    expect(walk.view.waits).toMatchObject([{ name: "budget", sets: ["left"] }]);
    expect(walk.view.internal.map(({ name, value }) => `${name} ${value.digits}`).sort()).toEqual([
      "sum 43",
      "twice 42",
    ]);
    expect((await walk.pass({ variables: { left: 44 } })).view.waits).toMatchObject([{ name: "write" }]);
    expect((await walk.pass()).view.status).toBe("completed");
    expect(await everyRow(database)).toEqual(walk.before);
    expect((await (await trial(xml)).pass({ variables: { left: 43 } })).view.waits).toMatchObject([{ name: "tell" }]);
  });

  test("a called process is walked too, and real requests of it still run their plugins", async () => {
    await api.publish(straight("booking", serviceTask("book", "acme.Ledger"), userTask("file", "kit")));
    const walk = await trial(straight("caller", element("callActivity", { id: "call", calledElement: "booking" })));
    expect((await walk.pass()).asked()).toEqual(["kit"]);
    expect(called).toEqual([]);
    await api.start("booking", {});
    expect(called.splice(0)).toEqual(["listener"]);
  });

  test("so is one that was published before today's limits on a file", async () => {
    const xml = straight("archive", userTask("file", "kit"));
    await api.publish(xml);
    const attributes = Array.from({ length: limits.attributesOfElement }, (_, index) => `xmlns:n${index}="urn:n"`);
    const stored = Buffer.from(xml.replace("<userTask ", `<userTask ${attributes.join(" ")} `));
    await database.sql`update resource set bytes = ${stored}
      where id = (select resource_id from definition where id like 'archive:%')`;
    const walk = await trial(straight("filer", element("callActivity", { id: "call", calledElement: "archive" })));
    expect(walk.asked()).toEqual(["kit"]);
  });

  test("skipping ahead meets a reminder before its deadline", async () => {
    const deadline = { due: { hours: 5 }, reminders: [1], whenDue: { kind: "escalate" } };
    const walk = await trial(
      straight("slow", approval("look", "Look", ["ana"], ["all-pass"], stepSettings({ deadline }))),
      {},
      { requester: "ben" },
    );
    expect(walk.view.waits).toMatchObject([{ kind: "reminder", dueInMs: 4 * 3_600_000 }]);
    expect((await walk.pass()).view.waits).toMatchObject([{ kind: "deadline", dueInMs: 3_600_000 }]);
    expect((await walk.pass()).asked()).toEqual(["max"]);
  });

  test("a loop of jobs that never ends is stopped", async () => {
    const xml = bpmn(
      "endless",
      start(),
      element("task", { id: "again", "flowable:async": true }),
      chain("start", "again", "again"),
    );
    await expect(trial(xml)).rejects.toMatchObject({ code: "limit-reached" });
  });
});
