import { expect, test } from "vitest";
import { typed } from "../../../engine/base/value.ts";
import { onDatabase } from "../../support/databases.js";
import {
  adding,
  boundary,
  catchEvent,
  element,
  end,
  exclusive,
  executionListener,
  extensions,
  externalTask,
  field,
  loop,
  parallel,
  policy,
  serviceTask,
  start,
  stepSettings,
  timeDuration,
  userTask,
} from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";
import {
  call,
  compensate,
  conditional,
  escalation,
  file,
  handler,
  message,
  model,
  parameters,
  passIn,
  passOut,
  path,
  process,
  signal,
  stepsOf,
  subProcess,
  task,
  through,
  throwEvent,
  undone,
  visitsTo,
} from "../elements/drawing.js";
import { assign, script } from "../logic/plant.js";
import { admin, review } from "./support.js";

const begin = start(field("amount", "long"), field("note"));
const edits = { fields: ["amount", "note"].map((name) => ({ name, access: "editable" })) };
const manager = review("manager", edits);
const paid = end("paid", "approved");

/** A large request goes to the CFO, and any other through `small`. Both go on to `joined`. */
const tiers = (condition = "${amount >= 1000}", small = [manager], joined = "paid") => [
  ...path(exclusive("size", `size-${/ id="(\w+)"/.exec(small[0])[1]}`), condition, review("cfo"), joined),
  ...path("size", small, joined),
];
const claim = (before = [], condition, small) =>
  model("claim", path(begin, before, "size"), tiers(condition, small), paid);

const plugins = [
  ({ registerListener }) => {
    registerListener({ name: "Book", notify() {} });
    registerListener({ name: "Start", notify: ({ start }) => start("other", {}) });
  },
];

onDatabase((database) => {
  const office = useOffice(database, { plugins });
  const file900 = (xml) => office.start(xml, undefined, { form: { amount: 900, note: "Taxi" } });
  const correct = ({ id }, form) => office.integration.correct({ requestId: id, actor: admin, form, comment: "Typo" });
  const reroutes = async (request) => (await request.events("request-rerouted")).map(({ element }) => element);

  test.each([
    ["an approver's edit", (request) => request.approve("manager", { form: { amount: 900_000 } })],
    ["an admin's correction", (request) => correct(request, { amount: 900_000 })],
  ])("%s past a threshold takes the request to the CFO", async (_, change) => {
    const request = await file900(claim());
    await change(request);
    expect(await request.open()).toEqual(["cfo: cfo"]);
    expect(await request.events("request-rerouted")).toMatchObject([{ element: "size", fields: ["amount"] }]);
    await request.approve("cfo");
    expect(await request.read()).toMatchObject({ status: "approved", variables: { amount: 900_000n } });
  });

  const tier = "${tier == 'high'}";
  const byAmount = "amount >= 1000 ? 'high' : 'low'";
  const setsTier = `\${execution.setVariable('tier', ${byAmount})}`;
  const inScript = `execution.setVariable("tier", ${byAmount})`;
  const listening = (listener) => element("task", { id: "work" }, extensions(listener));
  const scriptListener = element(
    "camunda:executionListener",
    { event: "end" },
    element("camunda:script", { scriptFormat: "javascript" }, inScript),
  );

  test.each([
    ["a condition", claim()],
    ["getVariable", claim([], "${execution.getVariable('amount') >= 1000}")],
    ["a function", claim([], "${vars:gte(amount, 1000)}")],
    ["an assignment", claim([assign("work", { tier: `\${${byAmount}}` })], tier)],
    ["a script", claim([script("work", inScript)], tier)],
    ["an expression", claim([serviceTask("work", setsTier)], tier)],
    ["a listener", claim([listening(executionListener("start", setsTier))], tier)],
    ["a listener's script", claim([listening(scriptListener)], tier)],
    [
      "the process's own listener",
      claim([], tier).replace(/<process[^>]*>/, (tag) => tag + extensions(executionListener("start", setsTier))),
    ],
    ["a subprocess that has ended", claim([subProcess("sub", through("sub", serviceTask("work", setsTier)))], tier)],
    [
      "a fork that has joined",
      model(
        "claim",
        path(begin, parallel("fork"), serviceTask("work", setsTier), parallel("join"), "size"),
        path("fork", "join"),
        tiers(tier),
        paid,
      ),
    ],
    [
      "the choice of an approver",
      model("claim", path(begin, review("manager", edits, "${amount >= 1000 ? 'cfo' : 'manager'}"), paid)),
    ],
  ])("%s is asked again, and sends the request back only if it comes out differently", async (_, xml) => {
    const same = await file900(xml);
    await same.approve("manager", { form: { amount: 950, note: "Train" } });
    expect(await same.status()).toBe("approved");
    expect(await reroutes(same)).toEqual([]);

    const raised = await file900(xml);
    await raised.approve("manager", { form: { amount: 900_000 } });
    await office.engine.runDueJobs();
    expect((await raised.open()).map((each) => each.split(": ")[1])).toEqual(["cfo"]);
    await raised.approve("cfo");
    expect(await raised.status()).toBe("approved");
  });

  test("what the old route has set is taken back, and what is worked out is not worked out twice", async () => {
    const count = serviceTask("count", "${execution.setVariable('sum', sum + amount)}");
    const small = [serviceTask("flag", "${execution.setVariable('isSmall', true)}"), manager];
    const request = await office.start(claim([count], undefined, small), { sum: 0 }, { form: { amount: 900 } });
    await request.approve("manager", { form: { amount: 5000 } });
    expect(await request.variables()).toMatchObject({ sum: 5000n });
    expect(await request.variables()).not.toHaveProperty("isSmall");
  });

  test("a resubmission starts from what the model had set at the start", async () => {
    const small = [serviceTask("flag", "${execution.setVariable('isSmall', true)}"), manager];
    const request = await file900(claim([], "${amount >= 1000 && empty vars:get(isSmall)}", small));
    await request.act("manager", "return", { to: "requester" });
    await request.complete("rita", { form: { amount: 5000 } });
    expect(await stepsOf(request)).toEqual(["cfo"]);
  });

  test.each([
    [{}, ["boss"]],
    [{ guards: ["amount"] }, []],
  ])("a step that approved the old value is asked again if it guards it (%j)", async (settings, steps) => {
    const request = await file900(model("claim", path(begin, review("boss", settings), manager, paid)));
    await request.approve("boss");
    await request.approve("manager", { form: { note: "Yacht" } });
    expect(await stepsOf(request)).toEqual(steps);
    expect(await request.status()).toBe(steps.length ? "running" : "approved");
  });

  test("what is entered after an approval, and changed again, was never that step's concern", async () => {
    const noting = (id) => task(id, extensions(field("receipt")));
    const request = await file900(model("claim", path(begin, review("boss"), noting("ana"), noting("ben"), paid)));
    await request.approve("boss");
    await request.complete("ana", { form: { receipt: "1" } });
    await request.complete("ben", { form: { receipt: "2" } });
    expect(await request.status()).toBe("approved");
  });

  test("with no policy, the voters before an edit are asked again", async () => {
    const vote = userTask(
      "vote",
      "${user}",
      {},
      extensions(field("amount", "long"), field("approved", "boolean")),
      loop("users"),
    );
    const request = await office.start(
      model("claim", path(begin, vote, "${approved}", paid)),
      { users: ["ana", "ben"] },
      { form: { amount: 900 } },
    );
    await request.approve("ana", { form: {} });
    await request.approve("ben", { form: { amount: 5000 } });
    expect(await request.open()).toEqual(["vote: ana", "vote: ben"]);
  });

  test("only the branch that read the value goes back", async () => {
    const request = await file900(
      model(
        "claim",
        path(begin, parallel("fork"), "size"),
        tiers(undefined, undefined, "merge"),
        path(exclusive("merge"), parallel("join"), paid),
        path("fork", review("legal", { guards: ["note"] }), "join"),
      ),
    );
    await request.approve("legal");
    await request.approve("manager", { form: { amount: 5000 } });
    expect(await stepsOf(request)).toEqual(["cfo"]);
    await request.approve("cfo");
    expect(await request.status()).toBe("approved");
  });

  test("conditions on a step's own flows are asked again without the step", async () => {
    const request = await file900(
      model(
        "claim",
        path(begin, task("clerk"), "${amount < 1000}", manager, paid),
        path("clerk", "${amount >= 1000}", review("cfo"), "paid"),
      ),
    );
    await request.complete("clerk");
    await request.approve("manager", { form: { amount: 5000 } });
    expect(await stepsOf(request)).toEqual(["cfo"]);
  });

  test.each([
    ["a plugin", serviceTask("book", "Book")],
    ["a worker that may have begun", externalTask("book", "books")],
  ])("a change that would repeat a write by %s is refused, and one that would not is taken", async (_, book) => {
    const request = await file900(claim([], undefined, [book, manager]));
    expect(await refusalOf(correct(request, { amount: 5000 }))).toMatchObject({
      code: "would-write-again",
      changed: ["amount"],
      work: "book",
    });
    await correct(request, { amount: 950 });
    expect(await request.variables()).toMatchObject({ amount: 950n });
  });

  test("the approver's vote is refused with such a change, unless the write may be repeated", async () => {
    const booking = (attributes) => file900(claim([], undefined, [serviceTask("book", "Book", attributes), manager]));
    const once = await booking();
    expect(await refusalOf(once.approve("manager", { form: { amount: 5000 } }))).toMatchObject({
      code: "would-write-again",
    });
    expect(await once.read()).toMatchObject({ status: "running", variables: { amount: 900n } });
    const repeatable = await booking({ "countersign:repeatable": true });
    await repeatable.approve("manager", { form: { amount: 5000 } });
    expect(await stepsOf(repeatable)).toEqual(["cfo"]);
  });

  test("a suspended request goes back once it is resumed", async () => {
    const request = await file900(claim());
    await office.engine.suspend({ requestId: request.id });
    await correct(request, { amount: 5000 });
    expect(await reroutes(request)).toEqual([]);
    await office.engine.resume({ requestId: request.id });
    expect(await stepsOf(request)).toEqual(["cfo"]);
  });

  /** A rejection leads through a write to the requester, who gives up or sends it to `backTo` again. */
  const reworked = (backTo) =>
    model(
      "claim",
      path(begin, "size"),
      tiers(undefined, [
        review("boss"),
        task("manager", extensions(policy("all-pass"))),
        exclusive("verdict", "verdict-paid"),
      ]),
      path(
        "verdict",
        "${nextSeqId == 'reject'}",
        serviceTask("tell", "Book"),
        userTask("amend", "${initiator}", {}, extensions(field("amount", "long"), field("again", "boolean"))),
      ),
      path("amend", exclusive("choice", "choice-dropped"), "${again}", backTo),
      path("choice", end("dropped")),
      paid,
    );
  async function amended(backTo, form) {
    const request = await file900(reworked(backTo));
    await request.approve("boss");
    await request.reject("manager");
    await request.complete("rita", { form });
    return request;
  }

  test.each([
    ["manager", 5000, "cfo"],
    ["manager", 950, "boss"],
    ["manager", 900, "manager"],
    ["boss", 950, "boss"],
    ["size", 5000, "cfo"],
  ])("a model's own loop back to %s with %i goes to %s", async (backTo, amount, step) => {
    const request = await amended(backTo, { amount, again: true });
    expect(await stepsOf(request)).toEqual([step]);
    for (let [next] = await stepsOf(request); next; [next] = await stepsOf(request)) await request.approve(next);
    expect(await request.status()).toBe("approved");
  });

  test("a requester who gives up is not sent round by what they changed", async () => {
    expect(await (await amended("manager", { amount: 5000, again: false })).status()).toBe("rejected");
  });

  test("a second try at a step is no change to what its first try led to", async () => {
    const scoring = task("judge", extensions(field("score", "long")));
    const request = await file900(
      model(
        "claim",
        path(begin, scoring, exclusive("gate", "gate-rework"), "${score > 5}", paid),
        path("gate", task("rework"), "judge"),
      ),
    );
    await request.complete("judge", { form: { score: 3 } });
    await request.complete("rework");
    await request.complete("judge", { form: { score: 8 } });
    expect(await request.status()).toBe("approved");
  });

  test("each step can name the next one's approver in the same variable", async () => {
    const naming = (id) => userTask(id, "${next}", {}, extensions(field("next", "user")));
    const request = await office.start(
      model("chain", path(start(field("next", "user")), naming("first"), naming("second"), end())),
      undefined,
      { form: { next: "ana" } },
    );
    await request.complete("ana", { form: { next: "ben" } });
    expect(await request.open()).toEqual(["second: ben"]);
  });

  const granting = task(
    "manager",
    parameters({ outputs: { amount: "${granted}" } }).replace(">", `>${policy("all-pass")}${field("granted", "long")}`),
  );
  const amountOnly = { source: "amount", target: "amount" };
  const calling = (...passings) =>
    file(
      process("claim", path(begin, "size"), tiers(undefined, [call("ask", "called", {}, extensions(passings))]), paid),
      process(
        "called",
        path(
          start(field("amount", "long")).replace('"start"', '"called-start"'),
          review("manager", { fields: [edits.fields[0]] }),
          end("called-end"),
        ),
      ),
    );

  test("a called process is started again with the corrected value", async () => {
    const request = await file900(calling(passIn(amountOnly)));
    await correct(request, { amount: 950 });
    expect(await reroutes(request)).toEqual(["ask"]);
  });

  test.each([
    ["a call's", calling(passIn(amountOnly), passOut(amountOnly)), { amount: 5000 }],
    ["a step's", claim([], undefined, [granting]), { granted: 5000 }],
    [
      "a later assignment's",
      claim([], undefined, [
        task("manager", extensions(policy("all-pass"), field("granted", "long"))),
        assign("copy", { amount: "${granted}" }),
      ]),
      { granted: 5000 },
    ],
    [
      "a sum's",
      claim([], undefined, [
        task("manager", extensions(policy("all-pass"), field("granted", "long"))),
        assign("sum", { amount: "${granted * 100}" }),
      ]),
      { granted: 50 },
    ],
  ])("an edit that %s mapping carries into the request counts too", async (_, xml, form) => {
    const request = await file900(xml);
    await request.approve("manager", { form });
    expect(await stepsOf(request)).toEqual(["cfo"]);
    expect(await request.variables()).toMatchObject({ amount: 5000n });
  });

  test("an edit that a call will pass back is followed, or refused, before the called process acts on it", async () => {
    const paying = (before) =>
      file(
        process(
          "claim",
          path(begin, "size"),
          tiers(undefined, [...before, call("ask", "called", {}, extensions(passIn(amountOnly), passOut(amountOnly)))]),
          paid,
        ),
        process(
          "called",
          path(
            start(field("amount", "long")).replace('"start"', '"called-start"'),
            review("manager", { fields: [edits.fields[0]] }),
            externalTask("pay", "payments"),
            end("called-end"),
          ),
        ),
      );
    const request = await file900(paying([]));
    await request.approve("manager", { form: { amount: 5000 } });
    expect(await stepsOf(request)).toEqual(["cfo"]);
    expect(await visitsTo(request, "pay")).toBe(0);

    const booked = await file900(paying([serviceTask("book", "Book")]));
    expect(await refusalOf(booked.approve("manager", { form: { amount: 5000 } }))).toMatchObject({ work: "book" });
  });

  const setting = (name, value) => serviceTask("flag", `\${execution.setVariable('${name}', ${value})}`);

  test.each([
    ["a variable that was not set", "empty vars:get(isSmall)", setting("isSmall", true)],
    ["a form's value", "note == 'Taxi'", setting("note", "'In review'")],
    ["a variable with a computed name", "empty execution.getVariable(note)", setting("Taxi", true)],
  ])("a condition is asked again with %s as it was, whatever the old route has set", async (_, also, sets) => {
    const request = await file900(claim([], `\${amount >= 1000 && ${also}}`, [sets, manager]));
    await correct(request, { amount: 5000 });
    expect(await stepsOf(request)).toEqual(["cfo"]);
  });

  test("a condition is asked again with all the edits since, and with the verdict that it first saw", async () => {
    const plain = (id) => task(id, extensions(field("approved", "boolean"), stepSettings({ guards: [] })));
    const request = await file900(
      model(
        "claim",
        path(begin, plain("boss"), "size"),
        tiers("${approved && amount >= 1000 && note == 'Yacht'}", [plain("manager"), exclusive("gate", "gate-paid")]),
        path("gate", "${!approved}", userTask("amend", "${initiator}", {}, extensions(stepSettings(edits))), "manager"),
        paid,
      ),
    );
    await request.approve("boss");
    await correct(request, { note: "Yacht" });
    await request.reject("manager");
    await request.complete("rita", { form: { amount: 5000 } });
    expect(await stepsOf(request)).toEqual(["cfo"]);
  });

  test.each([3, 50])("what a loop of %i passes has added up is added up again from its first", async (passes) => {
    const request = await office.start(
      model(
        "claim",
        path(begin, exclusive("top"), assign("add", { pass: "${pass + 1}", sum: "${sum + amount}" })),
        path("add", exclusive("more", "more-manager"), `\${pass < ${passes}}`, "top"),
        path("more", manager, paid),
      ),
      { pass: 0, sum: 0 },
      { form: { amount: 900 } },
    );
    await correct(request, { amount: 1000 });
    expect(await request.variables()).toMatchObject({ sum: BigInt(passes * 1000) });
    const [{ size }] = await database.sql`select length(state::text) as size from instance where id = ${request.id}`;
    expect(size).toBeLessThan(12_000);
  });

  const narrow = { ...edits, guards: ["note"] };

  test.each([
    ["ends the request", review("cfo", narrow)],
    ["the model ignores", task("cfo", extensions(policy("all-pass"), stepSettings(narrow)))],
    ["has no policy", task("cfo", extensions(field("approved", "boolean"), stepSettings(edits)))],
  ])("a rejection that %s is not undone by the edit that came with it", async (_, cfo) => {
    const xml = model(
      "claim",
      path(begin, exclusive("size", "size-paid"), "${amount >= 100}", cfo, paid),
      path("size", "paid"),
    );
    const request = await file900(xml);
    await request.reject("cfo", { form: { amount: 50 } });
    expect(await request.status()).toBe("rejected");
  });

  test("a change after a rejection is followed before work that an acceptance leads to as well", async () => {
    const small = [task("manager", extensions(policy("all-pass"))), exclusive("verdict", "verdict-pay")];
    const request = await file900(
      model(
        "claim",
        path(begin, "size"),
        tiers(undefined, small, "pay"),
        path("verdict", "${nextSeqId == 'reject'}", task("clerk", extensions(stepSettings(edits))), "pay"),
        path(serviceTask("pay", "Book"), paid),
      ),
    );
    await request.reject("manager");
    await request.complete("clerk", { form: { amount: 5000 } });
    expect(await stepsOf(request)).toEqual(["cfo"]);
    expect(await visitsTo(request, "pay")).toBe(0);
  });

  /** After the manager's rejection, the requester's task leads straight back to the manager. */
  const shortCut = (skipped) =>
    model(
      "claim",
      path(
        begin,
        userTask("draft", "${initiator}", {}, extensions(stepSettings(edits))),
        exclusive("again", "again-first"),
      ),
      path("again", element("task", { id: "first" }), skipped, "manager"),
      path(
        "again",
        "${vars:eq(wasSeen, true)}",
        task("manager", extensions(policy("all-pass"))),
        exclusive("gate", "gate-paid"),
        paid,
      ),
      path("gate", "${nextSeqId == 'reject'}", setting("wasSeen", true), "draft"),
    );
  const bySize = (xml) => adding(xml, path("size", "${amount >= 1000}", review("cfo"), "manager"));

  test.each([
    ["an approval", shortCut(review("cfo")), 900, "manager"],
    ["an approval", shortCut(review("cfo")), 950, "cfo"],
    ["a condition", bySize(shortCut(exclusive("size", "size-manager"))), 950, "manager"],
    ["a condition", bySize(shortCut(exclusive("size", "size-manager"))), 5000, "cfo"],
  ])("a loop's short cut past %s holds only while that is not outdated (%#)", async (_, xml, amount, step) => {
    const request = await file900(xml);
    await request.complete("rita");
    if ((await stepsOf(request)).includes("cfo")) await request.approve("cfo");
    await request.reject("manager");
    await request.complete("rita", { form: { amount } });
    if (step === "cfo") await request.complete("rita");
    expect(await stepsOf(request)).toEqual([step]);
  });

  test("a change is refused if a loop's short cut leaves out a write that going back would repeat", async () => {
    const request = await file900(shortCut([review("cfo"), serviceTask("book", "Book")]));
    await request.complete("rita");
    await request.approve("cfo");
    await request.reject("manager");
    expect(await refusalOf(request.complete("rita", { form: { amount: 950 } }))).toMatchObject({ work: "book" });
  });

  const beside = (trigger, work = serviceTask("book", "Book")) =>
    handler("aside", trigger, [work], { interrupting: false });
  const throwing = (trigger, ...more) =>
    model("claim", path(begin, "size"), tiers(undefined, [throwEvent("throw", trigger), manager]), paid, more);
  const starting = (work) =>
    file(
      process(
        "claim",
        path(begin, "size"),
        tiers(undefined, [element("task", { id: "throw" }, extensions(executionListener("start", "Start"))), manager]),
        paid,
      ),
      process("other", through("other", work)),
    );

  test.each([
    ["an escalation", throwing(escalation("due"), beside(escalation("due")))],
    ["a signal", throwing(signal("local"), beside(signal("local")))],
    ["a signal to other requests", throwing(signal("pay"))],
    ["a flow that it starts", starting(serviceTask("book", "Book"))],
  ])("a write that the route has set off by %s is not set off again", async (_, xml) => {
    const request = await file900(xml);
    expect(await refusalOf(correct(request, { amount: 5000 }))).toMatchObject({ work: "throw" });
    expect(await refusalOf(request.act("manager", "return", { to: "requester" }))).toMatchObject({
      code: "cannot-return",
    });
  });

  test.each([
    ["an escalation", throwing(escalation("due"), beside(escalation("due"), setting("told", true)))],
    ["a flow", starting(setting("told", true))],
  ])("%s that writes nothing can be set off again", async (_, xml) => {
    const request = await file900(xml);
    await correct(request, { amount: 5000 });
    expect(await stepsOf(request)).toEqual(["cfo"]);
  });

  test("a worker whom a timer has cut off may have written", async () => {
    const late = path(boundary("late", "book", timeDuration("PT0S")), "manager");
    const request = await file900(adding(claim([], undefined, [externalTask("book", "books"), manager]), late));
    await office.engine.runDueJobs();
    expect(await refusalOf(request.approve("manager", { form: { amount: 5000 } }))).toMatchObject({ work: "book" });
  });

  test("nor is a write that compensation has made", async () => {
    const undoing = [task("hold"), throwEvent("throw", compensate()), manager];
    const request = await file900(adding(claim([], undefined, undoing), undone("hold", serviceTask("book", "Book"))));
    await request.complete("hold");
    expect(await refusalOf(correct(request, { amount: 5000 }))).toMatchObject({ code: "would-write-again" });
  });

  const clerk = task("clerk", extensions(stepSettings(edits)));

  test.each([
    [50, "rejected"],
    [500, "approved"],
  ])(
    "a rejection whose path has ended stands, unless the new route asks its step again (%i)",
    async (amount, status) => {
      const request = await file900(
        model(
          "claim",
          path(begin, exclusive("size", "size-fork"), "${amount < 100}", paid),
          path("size", serviceTask("fork", "${execution.setVariable('twice', amount * 2)}"), clerk, "paid"),
          path("fork", task("legal", extensions(policy("all-pass"))), exclusive("gate", "gate-fine"), end("fine")),
          path("gate", "${nextSeqId == 'reject'}", end("refused", "rejected")),
        ),
      );
      await request.reject("legal");
      await request.complete("clerk", { form: { amount } });
      for (const step of await stepsOf(request)) await request[step === "legal" ? "approve" : "complete"](step);
      expect(await request.status()).toBe(status);
    },
  );

  test.each([
    ["an event subprocess", handler("stop", message("stop"), [clerk, end("stopped", "rejected")])],
    ["a boundary event", path(boundary("stop", "manager", message("stop")), clerk, end("stopped", "rejected"))],
  ])("a change does not revive a request that %s is ending", async (_, stopping) => {
    const request = await file900(model("claim", path(begin, "size"), tiers(), paid, stopping));
    await office.engine.message({ name: "stop", requestId: request.id });
    await request.complete("clerk", { form: { amount: 5000 } });
    expect(await request.status()).toBe("rejected");
  });

  test("a branch that has had another's signal goes back with it, and so does not wait for ever", async () => {
    const request = await file900(
      model(
        "claim",
        path(
          begin,
          parallel("fork"),
          review("boss", { guards: [] }),
          throwEvent("throw", signal("local")),
          parallel("join"),
          paid,
        ),
        path("fork", review("ana"), catchEvent("catch", signal("local")), manager, "join"),
      ),
    );
    for (const form of [{ amount: 950 }, {}]) {
      await request.approve("ana");
      await request.approve("boss");
      await request.approve("manager", { form });
    }
    expect(await request.status()).toBe("approved");
  });

  const isLarge = conditional("${amount >= 1000}");

  test.each([
    [
      "on a step",
      adding(
        model("claim", path(begin, task("ana"), manager, paid)),
        path(boundary("large", "ana", isLarge), review("cfo"), "manager"),
      ),
    ],
    [
      "in a subprocess",
      model(
        "claim",
        path(
          begin,
          subProcess("sub", through("sub", task("ana")), handler("large", isLarge, [review("cfo")])),
          manager,
          paid,
        ),
      ),
    ],
  ])("a conditional event %s that has been passed is asked again", async (_, xml) => {
    for (const [amount, steps] of [
      [950, []],
      [5000, ["cfo"]],
    ]) {
      const request = await file900(xml);
      await request.complete("ana");
      await request.approve("manager", { form: { amount } });
      expect(await stepsOf(request)).toEqual(steps);
    }
  });

  test("the preview sees an edit that a step's mapping will carry", async () => {
    const request = await file900(claim([], undefined, [granting]));
    const taskId = await request.taskOf("manager");
    const preview = (granted) =>
      office.previews.decision({ taskId, actor: { id: "manager" }, action: "approve", form: { granted } });
    expect(await preview(5000)).toMatchObject({ reroute: { ahead: ["cfo"] } });
    expect(await preview(900)).toEqual({ restarts: [] });
  });

  test("an integration's change takes the peers' route, and is on the record as a correction", async () => {
    const request = await file900(claim());
    const values = new Map([
      ["amount", typed("amount", 5000)],
      ["approved", typed("approved", true)],
    ]);
    await office.integration.complete({
      taskId: await request.taskOf("manager"),
      actor: { id: "manager", operates: true },
      typed: values,
    });
    expect(await request.status()).toBe("approved");
    expect(await request.events("data-corrected")).toMatchObject([{ fields: ["amount"] }]);
  });

  /** As a release that kept no routes has stored it. */
  async function untraced(request) {
    const [{ state }] = await database.sql`select state from instance where id = ${request.id}`;
    const stored = JSON.stringify(state, (name, value) => (["route", "waypoint"].includes(name) ? undefined : value));
    await database.sql`update instance set state = ${stored}::text::jsonb where id = ${request.id}`;
    return request;
  }

  test.each([
    ["a condition", claim()],
    ["an assignment", claim([assign("work", { tier: `\${${byAmount}}` })], tier)],
    ["a script", claim([script("work", inScript)], tier)],
    ["a listener's script", claim([listening(scriptListener)], tier)],
  ])("a request that was running before routes were kept follows its data too, through %s", async (_, xml) => {
    for (const [amount, steps] of [
      [950, []],
      [5000, ["cfo"]],
    ]) {
      const request = await untraced(await file900(xml));
      await request.approve("manager", { form: { amount } });
      await office.engine.runDueJobs();
      expect(await stepsOf(request)).toEqual(steps);
    }
  });

  test("so does one whose called process has approved the old value, or is being edited", async () => {
    const asking = (called, ...after) =>
      file(
        process("claim", path(begin, call("ask", "called", {}, extensions(passIn(amountOnly))), after, paid)),
        process(
          "called",
          start(field("amount", "long")).replace('"start"', '"called-start"'),
          called,
          end("called-end"),
        ),
      );
    const approved = await file900(asking(path("called-start", review("boss"), "called-end"), manager));
    await approved.approve("boss");
    await (await untraced(approved)).approve("manager", { form: { amount: 950 } });
    expect(await stepsOf(approved)).toEqual(["boss"]);

    const inner = review("manager", { fields: [edits.fields[0]] });
    const edited = await untraced(
      await file900(asking([path("called-start", "size"), tiers(undefined, [inner], "called-end")])),
    );
    await edited.approve("manager", { form: { amount: 5000 } });
    await edited.approve("manager", { form: { amount: 5000 } });
    expect(await stepsOf(edited)).toEqual(["cfo"]);
  });
});
