import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import { countedByHand, resubmitting } from "../../support/host-code-models.js";
import {
  bpmn,
  chain,
  element,
  exclusive,
  executionListener,
  extensions,
  flow,
  loop,
  serviceTask,
  start,
  straight,
  taskListener,
  userTask,
} from "../../support/models.js";
import { refusalOf, Story, useOffice } from "../../support/office.js";
import { read } from "../../support/reading.js";
import { changeBindings, changePolicy } from "./publishing.js";

const routedBy = (key, condition) =>
  bpmn(
    key,
    ...[start(), exclusive("gate", "gate-small"), userTask("large", "cfo"), userTask("small", "ana")],
    ...[chain("start", "gate", "small"), flow("gate", "large", condition)],
  );

test("every class, bean, function and script is listed with its place, and a variable's methods are not", () => {
  const [{ model }] = read(
    straight(
      "order",
      userTask("check", "${staff.buyerOf(items.size())}", {}, extensions(taskListener("create", "com.example.Remind"))),
      serviceTask("reserve", "${stock.reserve(execution)}"),
      element("serviceTask", { id: "book", "flowable:delegateExpression": "${ledger}" }),
      element("scriptTask", { id: "total", scriptFormat: "groovy" }, element("script", {}, "total = 1")),
      element("serviceTask", { id: "thank", "flowable:type": "mail" }),
      userTask("vote", "${user}", {}, loop("staff.board()", { until: "${votes.enough(tax:rate())}" })),
    ),
  ).processes;
  const code = model.hostCode.flatMap(({ name, uses }) => uses.map(({ place }) => `${name} ${place}`));
  expect(code.sort()).toEqual([
    "com.example.Remind task-listener",
    "field:items field",
    "ledger service",
    "mail:thank service",
    "script:total service",
    "staff.board collection",
    "staff.buyerOf assignee",
    "stock.reserve service-call",
    "tax:rate condition",
    "votes.enough completion",
  ]);
  expect(model.unbound.toSorted().join(" ")).toBe(
    "com.example.Remind ledger mail:thank script:total staff stock tax:rate votes",
  );
});

onDatabase((database) => {
  const plugin = ({ registerListener, registerFunction }) => {
    registerListener({ name: "stamp", sets: ["stamp"], notify: (call) => call.setVariable("stamp", call.fields.ink) });
    registerFunction({ name: "over", call: ({ getVariable }, limit) => getVariable("amount") > limit });
  };
  const directory = { membersOf: async () => [], managerOf: async (_, __, person) => `boss of ${person}` };
  const office = useOffice(database, { plugins: [plugin], directory });

  async function bind(xml, bindings) {
    const [{ definitionId }] = (await office.deploy(xml)).processes;
    return changeBindings(office, definitionId, new Map(Object.entries(bindings)));
  }
  async function begin({ processes: [{ key }] }, values = {}) {
    const { id } = await office.engine.start({ process: key, actor: { id: "rita" }, ...values });
    return new Story(office.engine, id);
  }
  const expression = (text) => ({ kind: "expression", expression: text });
  const nothing = { kind: "nothing" };

  test("starting is refused, naming what is left, until everything is bound", async () => {
    const xml = straight("pay", serviceTask("send", "com.example.Bank"), serviceTask("log", "${audit.log()}"));
    const partly = await bind(xml, { "audit.log": nothing });
    expect(await refusalOf(begin(partly))).toMatchObject({ code: "unbound", unbound: ["com.example.Bank"] });
    const bound = await bind(xml, { "com.example.Bank": expression("${execution.setVariable('sent', true)}") });
    expect(await (await begin(bound)).read()).toMatchObject({ status: "completed", variables: { sent: true } });
    expect((await bind(xml, { "audit.log": null })).unbound).toEqual(["audit"]);
  });

  test("a plugin's listener gets the fields that the file gives the class", async () => {
    const listener = extensions(executionListener("start", "com.example.Seal", { ink: "red" }));
    const bound = await bind(straight("seal", userTask("sign", "ana", {}, listener)), {
      "com.example.Seal": { kind: "plugin", name: "stamp" },
    });
    expect(await (await begin(bound)).variables()).toMatchObject({ stamp: "red" });
  });

  test.each([
    ["plugin", { kind: "plugin", name: "over" }],
    ["expression", expression("${amount > arg1}")],
  ])("a call that is bound to a %s gets its arguments", async (key, binding) => {
    const bound = await bind(routedBy(key, "${limits.exceeds(100)}"), { "limits.exceeds": binding });
    const openAt = async (amount) => (await begin(bound, { variables: { amount } })).open();
    expect([await openAt(100), await openAt(101)]).toEqual([["small: ana"], ["large: cfo"]]);
  });

  test("a plugin's function needs no binding where the file uses its name", async () => {
    expect(await (await office.start(routedBy("own", "${over(5)}"), { amount: 6 })).open()).toEqual(["large: cfo"]);
  });

  test.each([
    ["requester", { kind: "requester" }, "rita"],
    ["manager", { kind: "manager" }, "boss of rita"],
    ["people", { kind: "people", people: ["ana"] }, "ana"],
  ])("%s stands in for a listener, an assignee, a collection and a step with nobody", async (key, binding, who) => {
    const xml = straight(
      `by-${key}`,
      userTask("first", undefined, {}, extensions(taskListener("all", "com.example.Assign"))),
      userTask("second", "${staff.find()}"),
      userTask("third", "${user}", {}, loop("staff.list()")),
      userTask("fourth", "rule:whoever"),
      userTask("fifth"),
    );
    const names = ["com.example.Assign", "staff.find", "staff.list", "people:rule:whoever", "step:fifth"];
    const request = await begin(await bind(xml, Object.fromEntries(names.map((name) => [name, binding]))));
    await request.transfer(who, "deputy");
    await request.complete("deputy");
    for (const step of ["second", "third", "fourth", "fifth"]) await request.complete(who, { step });
    expect(await request.status()).toBe("completed");
  });

  test("a step's own people come back when a later file names someone else", async () => {
    await bind(straight("renamed", userTask("sign", "old")), { "people:old": { kind: "requester" } });
    expect(await (await office.start(straight("renamed", userTask("sign", "ana")))).open()).toEqual(["sign: ana"]);
  });

  test.each([
    ["class", "com.example.Bank", "com.example.Bank"],
    ["call", "${bank.send(execution)}", "bank.send"],
  ])("a service task's %s becomes an external task", async (key, written, name) => {
    const bound = await bind(straight(key, serviceTask("send", written)), { [name]: { kind: "topic", topic: "bank" } });
    const { id } = await begin(bound);
    const tasks = await database.sql`select topic from external_task where root_id = ${id}`;
    expect([...tasks]).toEqual([{ topic: "bank" }]);
  });

  const twoOfThree = { kind: "policy", policy: "count", settings: { count: 2 }, acceptedFlows: ["gate-pay"] };
  const committee = { form: { users: ["ana", "ben", "cy"] } };

  test("a policy in place of a counting listener decides the route, whatever the file's count says", async () => {
    const bound = await bind(countedByHand("counted"), { countVotes: twoOfThree });
    expect(bound.findings).toEqual([]);
    const request = await begin(bound, committee);
    await request.approve("ana");
    await request.reject("ben");
    await request.reject("cy");
    expect(await request.open()).toEqual(["rework: rita"]);
    await request.complete("rita", { form: { pass: true } });
    await request.approve("cy");
    expect(await request.open()).toEqual(["vote: ana", "vote: ben"]);
    await request.approve("ben");
    expect(await request.complete("clerk")).toMatchObject({ requestStatus: "approved" });
  });

  test("a binding is inherited by later files, but not once the flow that it names has gone", async () => {
    const running = await begin(await bind(countedByHand("kept"), { countVotes: twoOfThree }), committee);
    expect((await office.deploy(countedByHand("kept"))).unbound).toEqual([]);
    const redrawn = await office.deploy(countedByHand("kept").replace('id="gate-pay"', 'id="other"'));
    expect(redrawn.unbound).toEqual(["countVotes"]);
    await running.approve("ana");
    await running.approve("ben");
    expect(await running.open()).toEqual(["pay: clerk"]);
  });

  test("a policy that is saved into the file counts instead of the bound one, which keeps the route", async () => {
    const [{ definitionId }] = (await bind(countedByHand("edited"), { countVotes: twoOfThree })).processes;
    const allPass = { policy: "all-pass", settings: {}, accept: "accept", reject: "reject", sequential: false };
    const edited = await changePolicy(office, definitionId, "vote", allPass);
    const { model } = await office.repository.compiled(edited.processes[0].definitionId);
    expect(model.hostCode[0].uses).toMatchObject([{ hasOwnPolicy: true }]);
    const request = await begin(edited, committee);
    await request.approve("ana");
    await request.approve("ben");
    expect(await request.open()).toEqual(["vote: cy"]);
    await request.approve("cy");
    expect(await request.open()).toEqual(["pay: clerk"]);
  });

  test("an expression that counts votes hears each voter, and not the requester", async () => {
    const counting = expression("${execution.setVariable('yeses', yeses + (approved ? 1 : 0))}");
    const bound = await bind(countedByHand("summed"), { countVotes: counting });
    expect(bound.findings).toMatchObject([{ rule: "no-default-flow" }]);
    const cheating = begin(bound, { form: { ...committee.form, approved: true } });
    expect(await refusalOf(cheating)).toMatchObject({ code: "invalid-form" });
    const request = await begin(bound, committee);
    await request.approve("ana");
    await request.reject("ben");
    await request.approve("cy");
    expect([(await request.variables()).yeses, await request.open()]).toEqual([2n, ["rework: rita"]]);
  });

  const endedByBean = (key) =>
    straight(
      key,
      userTask("vote", "${user}", {}, loop("users", { until: "${votes.enough()}" })),
      userTask("pay", "clerk"),
    );

  test("a policy in place of a completion condition ends the step, and a rejection the request", async () => {
    const anyOne = { kind: "policy", policy: "count", settings: { count: 1 }, rejectionEndsRequest: true };
    const bound = await bind(endedByBean("ended"), { "votes.enough": anyOne });
    const accepted = await begin(bound, committee);
    await accepted.approve("ben");
    expect(await accepted.open()).toEqual(["pay: clerk"]);
    const rejected = await begin(bound, committee);
    for (const voter of committee.form.users) await rejected.reject(voter);
    expect([await rejected.status(), await rejected.open()]).toEqual(["rejected", []]);
  });

  test("with nothing in place of a completion condition, the step waits for everyone", async () => {
    const request = await begin(await bind(endedByBean("waiting"), { "votes.enough": nothing }), committee);
    await request.complete("ana");
    expect(await request.open()).toEqual(["vote: ben", "vote: cy"]);
  });

  const [counted, routed] = [countedByHand("refused"), routedBy("refused", "${limits.exceeds(1)}")];
  test.each([
    ["not-named", counted, "other", nothing],
    ["wrong-kind", counted, "countVotes", { kind: "manager" }],
    ["wrong-kind", routed, "limits.exceeds", nothing],
    ["one-person", straight("refused", userTask("sign", "${a.b()}")), "a.b", { kind: "people", people: ["c", "d"] }],
    ["unknown-plugin", counted, "countVotes", { kind: "plugin", name: "over" }],
    ["unknown-policy", counted, "countVotes", { ...twoOfThree, policy: "dice" }],
    ["unreadable", counted, "countVotes", { ...twoOfThree, settings: { count: 0 } }],
    ["unknown-flow", counted, "countVotes", { ...twoOfThree, acceptedFlows: ["pay-end"] }],
    ["both-flows", counted, "countVotes", { ...twoOfThree, acceptedFlows: ["gate-pay", "gate-rework"] }],
    ["verdict-unused", counted, "countVotes", { ...twoOfThree, acceptedFlows: [] }],
    ["verdict-unused", counted, "countVotes", { ...twoOfThree, acceptedFlows: [], rejectionEndsRequest: true }],
    ["plain-text", counted, "countVotes", expression("yeses + 1")],
    ["unreadable", counted, "countVotes", expression("${yeses +}")],
    ["unknown-call", counted, "countVotes", expression("${votes.count(task)}")],
  ])("a binding that could not run is refused: %s", async (problem, xml, name, binding) => {
    expect(await refusalOf(bind(xml, { [name]: binding }))).toMatchObject({ code: "invalid-binding", name, problem });
  });

  test("a recused requester still gets their own request back, and answers afresh each time", async () => {
    const request = await office.start(resubmitting("again"), undefined, { form: {}, recuse: true });
    await request.reject("ana", { form: {} });
    expect(await request.open()).toEqual(["rework: rita"]);
    expect(await refusalOf(request.complete("rita", { form: {} }))).toMatchObject({ problems: [{ field: "pass" }] });
    await request.complete("rita", { form: { pass: "1" } });
    await request.approve("ana", { form: {} });
    expect(await request.read()).toMatchObject({ status: "approved", variables: { pass: 1 } });
  });
});
