import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import {
  bpmn,
  chain,
  committee,
  end,
  exclusive,
  executionListener,
  extensions,
  flow,
  policy,
  start,
  straight,
  userTask,
} from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";
import { read } from "../../support/reading.js";

const checkedBy = (condition) =>
  bpmn(
    "expense",
    ...[start(), userTask("check", "${boss}"), exclusive("gate", "gate-end"), userTask("pay", "clerk"), end()],
    ...[chain("start", "check", "gate", "end"), flow("gate", "pay", condition), chain("pay", "end")],
  );

function formsOf(xml, plugins) {
  const forms = [...read(xml, plugins).processes[0].model.nodes.values()].filter(({ form }) => form?.length);
  return Object.fromEntries(forms.map(({ id, form }) => [id, form.map(({ name, type }) => `${name}: ${type}`)]));
}

test("a step's list becomes a people picker, and nothing else is asked", () => {
  expect(formsOf(committee("budget", policy("all-pass")))).toEqual({ start: ["users: people"] });
});

test("the requester gives the facts, and the approver the answers", () => {
  expect(formsOf(checkedBy("${approved && amount > 100 && route == 'bank'}"))).toEqual({
    start: ["boss: person", "amount: number"],
    check: ["route: text"],
  });
});

test("the start form offers nothing that a listener sets", () => {
  const plugin = ({ registerListener }) => registerListener({ name: "FindBoss", sets: ["boss"], notify() {} });
  const listeners = ["FindBoss", "${execution.setVariable('deputy', 'dee')}"].map((each) =>
    executionListener("start", each),
  );
  const model = straight(
    "leave",
    userTask("first", "${boss}", {}, extensions(listeners)),
    ...["deputy", "initiator", "other"].map((name) => userTask(name, `\${${name}}`)),
  );
  expect(formsOf(model, [plugin])).toEqual({ start: ["other: person"] });
});

onDatabase((database) => {
  const office = useOffice(database);

  test.each([
    ["${approved}", "approved", true],
    ["${approved == 'true'}", "approved", true],
    ["${result == '同意'}", "result", "同意"],
    ["${decision != 'reject'}", "decision", "approve"],
  ])("with %s, the buttons answer, and the requester cannot", async (condition, name, yes) => {
    const begin = (more) => office.start(checkedBy(condition), undefined, { form: { boss: "ana", ...more } });
    expect(await refusalOf(begin({ [name]: yes }))).toMatchObject({ problems: [{ field: name, problem: "unknown" }] });

    const approved = await begin();
    expect(await refusalOf(approved.complete("ana", { form: {} }))).toMatchObject({ code: "vote-missing" });
    await approved.approve("ana", { form: {} });
    expect(await approved.variables()).toMatchObject({ [name]: yes });
    expect(await approved.complete("clerk")).toMatchObject({ requestStatus: "approved" });

    const rejected = await begin();
    expect(await rejected.reject("ana", { form: {} })).toMatchObject({ requestStatus: "rejected" });
  });

  test("an approver cannot change the amount that routes the request", async () => {
    const form = { boss: "ana", amount: "101" };
    const request = await office.start(checkedBy("${amount > 100}"), undefined, { form });
    expect(await refusalOf(request.complete("ana", { form: { amount: 1 } }))).toMatchObject({ code: "invalid-form" });
  });

  test("where a policy's flows read `approved`, they get the verdict and not the last vote", async () => {
    const model = committee("budget", policy("designated", { people: ["cfo"] }))
      .replace("nextSeqId == 'accept'", "approved")
      .replace("nextSeqId == 'reject'", "!approved");
    const request = await office.start(model, undefined, { form: { users: ["ana"] } });
    await request.approve("ana", { form: {} });
    expect(await request.reject("cfo", { form: {} })).toMatchObject({ requestStatus: "rejected" });
  });
});

test.each([
  "execution.getVariable('amount') > 1000",
  "execution.getVariables().amount > 1000",
  "execution.processInstance.getVariable('amount') > 1000",
  "vars:gt(amount, 1000)",
  "variables:greaterThan('amount', 1000)",
  "vars:getOrDefault(amount, 0) > 1000",
])("a threshold that is read as %s is asked for on the start form", (condition) => {
  const routed = [exclusive("gate", "gate-end"), userTask("big", "cfo"), end(), chain("start", "gate", "end")];
  const { processes } = read(bpmn("a", start(), routed, flow("gate", "big", `\${${condition}}`)));
  expect(processes[0].model.start.form).toMatchObject([{ name: "amount", type: "number", required: true }]);
});
