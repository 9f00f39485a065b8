import { expect, test } from "vitest";
import { wideLoop } from "../../../engine/runtime/alike.ts";
import { onDatabase } from "../../support/databases.js";
import {
  element,
  end,
  exclusive,
  executionListener,
  extensions,
  field,
  loop,
  parallel,
  policy,
  serviceTask,
  start,
  taskListener,
  userTask,
} from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";
import { call, file, model, parameters, passIn, passOut, path, process, stepsOf, task } from "../elements/drawing.js";
import { assign, script } from "../logic/plant.js";
import { admin, review } from "./support.js";

const begin = start(field("amount", "long"), field("note"));
const paid = end("paid", "approved");
const sets = (name, value) => `\${execution.setVariable('${name}', ${value})}`;
const asking = (id, name, ...more) => task(id, extensions(policy("all-pass"), field(name, "long"), ...more));
const manager = asking("manager", "extra");
const add = assign("add", { amount: "${amount + extra}" });

/** 1,000 or more goes to the CFO first, and every request then goes through `rest`, so its sum is made again. */
const tiers = (rest, { before = [], condition = "${amount >= 1000}" } = {}) => [
  ...path(begin, before, exclusive("size", "size-merge"), condition, review("cfo"), exclusive("merge"), rest, paid),
  ...path("size", "merge"),
];
const claim = (...args) => model("claim", tiers(...args));

const amountOnly = { source: "amount", target: "amount" };
const calling = (inside, after = []) =>
  file(
    process(
      "claim",
      path(begin, call("ask", "called", {}, extensions(passIn(amountOnly), passOut(amountOnly))), after, paid),
    ),
    process("called", inside),
  );
const calledStart = element("startEvent", { id: "called-start" });

const plugins = [
  ({ registerListener }) => {
    registerListener({ name: "Book", notify() {} });
    registerListener({
      name: "Add",
      notify: ({ getVariable, setVariable }) => setVariable("amount", getVariable("amount") + getVariable("extra")),
    });
  },
];

onDatabase((database) => {
  const office = useOffice(database, { plugins });
  const file900 = (xml) => office.start(xml, undefined, { form: { amount: 900, note: "Taxi" } });

  /** Everyone approves, each with their `forms` in turn and then with the last. */
  async function finish(request, forms) {
    const asked = [];
    while (asked.length < 20) {
      await office.engine.runDueJobs();
      const [next] = await request.open();
      if (!next) break;
      const [step, person] = next.split(": ");
      const own = [forms[person] ?? {}].flat();
      const form = own[asked.filter((each) => each === person).length] ?? own.at(-1);
      asked.push(person);
      await request.approve(person, { step, form });
    }
    const { status, variables } = await request.read();
    return { asked: asked.join(" "), status, amount: Number(variables.amount) };
  }

  const listening = (listener) => element("task", { id: "work" }, extensions(listener));
  const mapping = parameters({ outputs: { amount: "${amount + extra}" } });
  const inCall = [...path(calledStart, manager, add, end("called-end"))];

  test.each([
    ["an assignment", claim([manager, add])],
    ["a job", claim([manager, add.replace(" id=", ' flowable:async="true" id=')])],
    ["an expression", claim([manager, serviceTask("add", sets("amount", "amount + extra"))])],
    ["a script", claim([manager, script("add", 'execution.setVariable("amount", amount + extra)')])],
    ["a listener", claim([manager, listening(executionListener("end", sets("amount", "amount + extra")))])],
    ["a plugin", claim([manager, serviceTask("add", "Add", { "countersign:repeatable": true })])],
    [
      "the step's mapping",
      claim([task("manager", mapping.replace(">", `>${policy("all-pass")}${field("extra", "long")}`))]),
    ],
    ["two steps", claim([manager, assign("sum", { sum: "${amount + extra}" }), assign("copy", { amount: "${sum}" })])],
    [
      "a called process",
      file(
        process("claim", tiers([call("ask", "called", {}, extensions(passIn(amountOnly), passOut(amountOnly)))])),
        process("called", inCall),
      ),
    ],
  ])("a sum by %s that passes a threshold goes to the CFO, and is added once", async (_, xml) => {
    const outcome = await finish(await file900(xml), { manager: { extra: 5000 } });
    expect(outcome).toEqual({ asked: "manager cfo manager", status: "approved", amount: 5900 });
    const small = await finish(await file900(xml), { manager: { extra: 50 } });
    expect(small).toMatchObject({ asked: expect.not.stringContaining("cfo"), status: "approved", amount: 950 });
  });

  const keepBase = assign("keep", { base: "${amount}" });
  const addToBase = assign("add", { amount: "${base + extra}" });
  const onBase = { before: [keepBase], condition: "${base >= 1000}" };
  const isLarge = (...before) => ({ before, condition: "${isLarge}" });

  test.each([
    ["a copy that the condition tests", claim([manager, addToBase], onBase), 0],
    [
      "such a copy and another variable",
      claim([manager, assign("sum", { sum: "${base + extra}" }), assign("copy", { amount: "${sum}" })], onBase),
      0,
    ],
    [
      "a copy that the condition's variable is worked out from",
      claim([manager, addToBase], isLarge(keepBase, assign("rate", { isLarge: "${base >= 1000}" }))),
      0,
    ],
    [
      "a copy that is made together with the condition's variable",
      claim([manager, addToBase], isLarge(assign("keep", { base: "${amount}", isLarge: "${amount >= 1000}" }))),
      0,
    ],
    [
      "a copy that is tested after it has gone into the sum",
      claim(
        [assign("copy", { amount: "${sum}" })],
        isLarge(
          keepBase,
          manager,
          assign("sum", { sum: "${base + extra}" }),
          assign("rate", { isLarge: "${base >= 1000}" }),
        ),
      ),
      0,
    ],
    [
      "a fee that the condition tests",
      claim([manager, assign("add", { amount: "${amount + extra + fee}" })], {
        before: [assign("rate", { fee: "${amount - 890}" })],
        condition: "${fee >= 110}",
      }),
      10,
    ],
    [
      "a total that the condition tests",
      claim([assign("copy", { amount: "${total}" })], {
        before: [manager, assign("sum", { total: "${amount + extra}" })],
        condition: "${total >= 1000}",
      }),
      0,
    ],
  ])("a sum by way of %s goes to the CFO if it must, and is added once", async (_, xml, fee) => {
    const outcome = await finish(await file900(xml), { manager: { extra: 5000 } });
    expect(outcome).toEqual({ asked: expect.stringContaining("cfo"), status: "approved", amount: 5900 + fee });
    const small = await finish(await file900(xml), { manager: { extra: 60 } });
    expect(small).toEqual({ asked: expect.not.stringContaining("cfo"), status: "approved", amount: 960 + fee });
  });

  test.each([
    ["the entry", { extra: 7000 }, 7900],
    ["what else went into the copy", { extra: 5000, floor: 950 }, 5950],
    ["what else went into the copy, to no effect on the sum", { extra: 5000, floor: 800 }, 5900],
  ])("a sum by way of a tested copy follows a later change to %s", async (_, form, amount) => {
    const before = [assign("keep", { base: "${amount > floor ? amount : floor}" })];
    const xml = claim([asking("manager", "extra", field("floor", "long")), addToBase], {
      before,
      condition: "${base + floor >= 1000}",
    }).replace(begin, start(field("amount", "long"), field("floor", "long")));
    const request = await office.start(xml, undefined, { form: { amount: 900, floor: 0 } });
    const outcome = await finish(request, {
      manager: [
        { extra: 5000, floor: 0 },
        { floor: 0, ...form },
      ],
    });
    expect(outcome).toEqual({ asked: expect.stringMatching(/cfo manager$/), status: "approved", amount });
  });

  test("an entry counts by way of a local variable in a wide loop, though others have voted since", async () => {
    const offering = extensions(
      taskListener("create", "${execution.setVariableLocal('offer', extra * 100)}"),
      taskListener("complete", sets("amount", "loopCounter == 7 ? offer : 900")),
    );
    const xml = claim([manager, userTask("read", "${user}", {}, offering, loop("users"))]);
    const users = Array.from({ length: wideLoop }, (_, index) => `member${index}`);
    const request = await office.start(xml, { users }, { form: { amount: 900 } });
    await request.approve("manager", { form: { extra: 50 } });
    for (const person of ["member0", "member7"]) await request.complete(person);
    expect((await request.open()).slice(0, 2)).toEqual(["cfo: cfo"]);
  });

  test("the sum stays on a route that does not make it again", async () => {
    const xml = model(
      "claim",
      path(begin, exclusive("size", "size-manager"), "${amount >= 1000}", review("cfo"), paid),
      path("size", manager, add, "paid"),
    );
    const outcome = await finish(await file900(xml), { manager: { extra: 5000 } });
    expect(outcome).toEqual({ asked: "manager cfo", status: "approved", amount: 5900 });
  });

  test.each([
    [7000, "manager cfo manager cfo manager", 7900],
    [50, "manager cfo manager manager", 950],
  ])("an entry that is changed to %i the second time takes the place of the first", async (extra, asked, amount) => {
    const outcome = await finish(await file900(claim([manager, add])), { manager: [{ extra: 5000 }, { extra }] });
    expect(outcome).toEqual({ asked, status: "approved", amount });
  });

  const clerk = [asking("clerk", "more"), assign("addMore", { amount: "${amount + more}" })];
  const entries = { manager: { extra: 50 }, clerk: { more: 60 } };
  const byTier = { condition: "${isLarge}" };

  test.each([
    ["one after the other", claim([manager, add, ...clerk]), 1010],
    [
      "side by side",
      model("claim", tiers([parallel("fork"), manager, add, parallel("join")]), path("fork", clerk, "join")),
      1010,
    ],
    ["by way of a tested copy", claim([manager, addToBase, ...clerk], onBase), 1010],
    ["after a fee", claim([manager, add, ...clerk], { before: [assign("fee", { amount: "${amount + 10}" })] }), 1020],
    [
      "after a formula that also picks the route",
      claim([manager, add, ...clerk], {
        ...byTier,
        before: [assign("fee", { amount: "${amount + 10}", isLarge: "${amount + 10 >= 1000}" })],
      }),
      1020,
    ],
    [
      "after a call that tests the amount and passes it back",
      calling(
        [
          ...path(calledStart, exclusive("size", "size-done"), "${amount >= 1000}", review("cfo"), end("done")),
          ...path("size", "done"),
        ],
        [manager, add, ...clerk],
      ),
      1010,
    ],
  ])("two sums %s pass the threshold together", async (_, xml, amount) => {
    const outcome = await finish(await file900(xml), entries);
    expect(outcome).toEqual({ asked: expect.stringContaining("cfo"), status: "approved", amount });
  });

  test.each([
    ["a policy", [policy("all-pass")]],
    ["no policy", [field("approved", "boolean")]],
  ])("voters under %s each add their own, once", async (_, settings) => {
    const adds = element("flowable:taskListener", { event: "complete", expression: sets("amount", "amount + extra") });
    const vote = userTask("vote", "${user}", {}, extensions(adds, settings, field("extra", "long")), loop("users"));
    const request = await office.start(claim([vote]), { users: ["ana", "ben"] }, { form: { amount: 900 } });
    const outcome = await finish(request, { ana: { extra: 50 }, ben: { extra: 60 } });
    expect(outcome).toEqual({ asked: expect.stringContaining("cfo"), status: "approved", amount: 1010 });
  });

  test("an entry counts though the request has gone back since, or an admin made it", async () => {
    const xml = claim([
      review("boss"),
      manager,
      review("clerk", { fields: [{ name: "note", access: "editable" }] }),
      add,
    ]);
    const returned = await finish(await file900(xml), { manager: { extra: 5000 }, clerk: { note: "Train" } });
    expect(returned).toEqual({ asked: expect.stringContaining("cfo"), status: "approved", amount: 5900 });

    const withExtra = claim([review("manager"), add]).replace(
      begin,
      start(field("amount", "long"), field("extra", "long")),
    );
    const request = await office.start(withExtra, undefined, { form: { amount: 900, extra: 0 } });
    await office.integration.correct({
      requestId: request.id,
      actor: admin,
      form: { extra: 5000 },
      comment: "Late bill",
    });
    expect(await finish(request, {})).toEqual({ asked: "manager cfo manager", status: "approved", amount: 5900 });
  });

  test("an entry counts by way of a variable that is no field", async () => {
    const xml = claim([manager, assign("sum", { sum: "${extra * 100}" }), assign("copy", { amount: "${sum}" })]);
    const outcome = await finish(await file900(xml), { manager: { extra: 50 } });
    expect(outcome).toEqual({ asked: "manager cfo manager", status: "approved", amount: 5000 });
  });

  test.each([
    ["a sum", add],
    ["a copy", assign("copy", { amount: "${extra}" })],
  ])("a step that keeps votes is asked again about %s, and sees it as a revision", async (_, sets) => {
    const keeping = review("boss", { keepsVotes: true, guards: ["amount"] });
    const request = await file900(
      model("claim", path(begin, task("clerk", extensions(field("extra", "long"))), keeping, sets, paid)),
    );
    await request.complete("clerk", { form: { extra: 50 } });
    await request.approve("boss");
    expect(await request.open()).toEqual(["boss: boss"]);
    expect((await request.events("data-submitted")).at(-1).fields).toMatchObject([{ name: "amount" }]);
    await request.approve("boss");
    expect(await request.status()).toBe("approved");
  });

  test("a sum that would repeat a write is refused", async () => {
    const request = await file900(claim([serviceTask("book", "Book"), manager, add]));
    const refusal = await refusalOf(request.approve("manager", { form: { extra: 5000 } }));
    expect(refusal).toMatchObject({ code: "would-write-again", changed: ["amount"] });
  });

  test.each([
    ["amount", []],
    ["base", [keepBase]],
  ])("a loop that pays off a balance, and tests it as %s, runs as it is drawn", async (owed, before) => {
    const lower = assign("lower", { amount: `\${${owed} - part}` });
    const pass = [task("clerk", extensions(field("part", "long"))), serviceTask("pay", "Book"), lower];
    const xml = model(
      "claim",
      path(begin, exclusive("again"), before, exclusive("owed", "owed-paid"), `\${${owed} > 0}`, pass, "again"),
      path("owed", paid),
    );
    const request = await file900(xml);
    for (const _ of [1, 2, 3]) {
      expect(await stepsOf(request)).toEqual(["clerk"]);
      await request.complete("clerk", { form: { part: 300 } });
    }
    expect(await request.read()).toMatchObject({ status: "approved", variables: { amount: 0n } });
    expect(await request.events("request-rerouted")).toEqual([]);
  });
});
