import { expect, test } from "vitest";
import { namedFlow } from "../../support/host-code-models.js";
import { bpmn, chain, element, end, extensions, field, flow, start, straight, userTask } from "../../support/models.js";
import { read } from "../../support/reading.js";

/** The start event and the step `check`, which a gateway with these named flows follows. */
function before(branches, { assignee = "ana", startFields = [], fields = [] } = {}) {
  const ways = Object.entries(branches).map(([name, condition], index) => [
    end(`end${index}`),
    namedFlow(name, "gate", `end${index}`, condition),
  ]);
  const fallback = Object.values(branches).indexOf(undefined);
  const gate = { id: "gate", name: "What now?", default: fallback < 0 ? undefined : `gate-end${fallback}` };
  const xml = bpmn(
    "claim",
    ...[start(...startFields), userTask("check", assignee, {}, extensions(fields)), element("exclusiveGateway", gate)],
    ...[chain("start", "check", "gate"), ways],
  );
  return Object.fromEntries(read(xml).processes[0].model.nodes);
}

test.each([
  [{ 同意: "${state == 1}", 驳回: "${state == 2}" }, [1, 2]],
  [{ Reject: "${pass == 1}", Approve: "${pass == 0}" }, [0, 1]],
  [{ Yes: "${pass == '1'}", No: "${pass == '0'}" }, ["1", "0"]],
  [{ 不通过: "${audit == 'false'}", 付款: "${audit == 'true'}" }, [true, false]],
  [{ Rejected: "${blocked}", Onward: undefined }, [false, true]],
])("the flows %j are an approver's yes and no", (branches, [approved, rejected]) => {
  expect(before(branches).check).toMatchObject({ outcome: { approved, rejected }, form: [] });
});

test.each([
  { "": "${pass == 1}", " ": "${pass == 0}" },
  { Yes: "${urgent}", No: "${!urgent}" },
  { Approve: "${needsApproval}", Skip: undefined },
  { Reject: "${next == 'reject'}", Escalate: "${next == 'escalate'}" },
  { Approve: "${state == 1}", Reject: "${state == 2}", Return: "${state == 3}" },
  { Approve: "${state == 1}", Reject: "${state == 2}", Otherwise: undefined },
])("the flows %j are not guessed at: the step is asked", (branches) => {
  const { check, start } = before(branches);
  expect([check.outcome, check.form.length, start.form]).toEqual([undefined, 1, []]);
});

test("a question is worded as the gateway and its flows are", () => {
  const { check } = before({ "By bank": "${way == 'b'}", "In cash": "${way == 'c'}" });
  const options = [
    { value: "b", label: "By bank" },
    { value: "c", label: "In cash" },
  ];
  expect(check.form).toMatchObject([{ name: "way", label: "What now?", type: "choice", options }]);
});

test("the name of a lone flow for yes is the question", () => {
  const ways = [namedFlow("High voltage", "check", "end", "${hv}"), flow("check", "other", "${!hv}")];
  const xml = bpmn("outage", start(), userTask("check", "ana"), end(), end("other"), chain("start", "check"), ways);
  expect(read(xml).processes[0].model.nodes.get("check").form).toMatchObject([
    { label: "High voltage", type: "boolean" },
  ]);
});

test("several pickers each say which step they are for", () => {
  const xml = straight("loan", userTask("a", "${who1}", { name: "Check" }), userTask("b", "${who2}", { name: "Sign" }));
  expect(read(xml).processes[0].model.start.form.map(({ label }) => label)).toEqual(["Who1 (Check)", "Who2 (Sign)"]);
});

test("a flow's name never hands the requester's own field to an approver", () => {
  const startFields = [field("blocked", "boolean")];
  const { check } = before({ Reject: "${blocked}", Approve: "${!blocked}" }, { startFields });
  expect([check.outcome, check.form]).toEqual([undefined, []]);
});

test("a declared form that forgets an answer gets it, but never an amount", () => {
  const declared = { startFields: [field("reason")], fields: [field("note")] };
  const { check } = before({ On: "${again && amount > 5}", Off: undefined }, declared);
  expect(check.form.map(({ name }) => name)).toEqual(["note", "again"]);
});

test("one variable can name the approver and then hold their answer", () => {
  const { start, check } = before({ 通过: "${cfo == 'true'}", "": "${cfo == 'false'}" }, { assignee: "${cfo}" });
  expect(start.form).toMatchObject([{ name: "cfo", type: "person" }]);
  expect(check.outcome).toEqual({ variable: "cfo", approved: "true", rejected: "false" });
});

test("a text field that names an assignee is a picker, and a page's script is no field", () => {
  const { start } = before(
    { On: undefined },
    { assignee: "${lead}", startFields: [field("lead"), field("on", "javascript")] },
  );
  expect(start.form).toMatchObject([{ name: "lead", type: "person" }]);
});
