import { expect, test } from "vitest";
import { blankApproval, blankBranch, blankDesign } from "../../../../authoring/cards/blanks.ts";
import { withTierPlaced } from "../../../../authoring/cards/tiers.ts";
import { writeDesign } from "../../../../authoring/cards/write/write.ts";
import { useApi } from "../../../support/api.js";
import { onDatabase } from "../../../support/databases.js";
import { bpmn, chain, end, exclusive, field, flow, start } from "../../../support/models.js";
import { read } from "../../../support/reading.js";

const tier = (id, test, value, name = "amount") =>
  blankBranch({
    id,
    rule: [[{ field: name, test, value }]],
    cards: [{ ...blankApproval(id), approvers: [{ kind: "person", id: "admin" }] }],
  });
const condition = (...tiers) => ({
  kind: "condition",
  id: "by",
  name: "",
  branches: [...tiers, blankBranch({ id: "else" })],
});

test.for([
  ["at-least", ["15000"], "100000", "new 0 other else"],
  ["at-least", ["100000", "15000"], "50000", "0 new 1 other else"],
  ["at-least", ["100000", "15000"], "5000", "0 1 other new else"],
  ["at-most", ["1000"], "5000", "0 other new else"],
  ["at-most", ["1000"], "500", "new 0 other else"],
])("a tier %s, typed after %j as %s, is placed where it can run", ([test, limits, typed, order]) => {
  const others = [...limits.map((limit, index) => tier(`${index}`, test, limit)), tier("other", "is", "x", "kind")];
  let card = condition(...others, tier("new", test, ""));
  for (let length = 1; length <= typed.length; length++)
    card = withTierPlaced(card, tier("new", test, typed.slice(0, length)), others.length);
  expect(card.branches.map(({ id }) => id).join(" ")).toBe(order);
});

const neverTaken = (xml) =>
  read(xml).findings.flatMap(({ rule, elementId }) => (rule === "flow-never-taken" ? elementId : []));
const fields = start(field("n", "long", { required: true }));

test.for([
  [["amount >= 15000", "amount >= 100000"], ["gate-e1"]],
  [["amount >= 100000", "amount >= 15000"], []],
  [["15000 < amount", "vars:gte(amount, 15000.5) && kind == 'it'"], ["gate-e1"]],
  [["amount > 15000", "amount >= 15000"], []],
  [["amount <= 5000", "amount < -1"], ["gate-e1"]],
  [["amount < 10", "amount >= 10 && amount < 99", "amount > 5 && amount < 20"], ["gate-e2"]],
  [["amount >= 15000", "amount >= 100000 || urgent"], []],
  [["amount > 9 && amount < 3"], ["gate-e0"]],
  [["day >= '2027-01-01'", "day >= '2028-01-01'"], ["gate-e1"]],
  [["amount <= 3", "amount >= 4", "urgent"], []],
  [["n <= 3", "n >= 4", "urgent"], ["gate-e2"]],
  [["amount > limit", "amount > budget"], []],
])("in an upload with %j, %j is never taken", ([conditions, found]) => {
  const flows = conditions.map((each, index) => [end(`e${index}`), flow("gate", `e${index}`, `\${${each}}`)]);
  const xml = bpmn("p", fields, exclusive("gate", "gate-end"), end(), chain("start", "gate", "end"), flows);
  expect(neverTaken(xml)).toEqual(found);
});

test("so is a tier that a gateway straight before it has cut off", () => {
  const gates = [exclusive("one", "one-two"), exclusive("two", "two-end"), end("a"), end("b"), end()];
  const flows = [flow("one", "a", "${amount >= 15000}"), flow("two", "b", "${amount >= 100000}")];
  expect(neverTaken(bpmn("p", start(), gates, chain("start", "one", "two", "end"), flows))).toEqual(["two-b"]);
});

onDatabase((database) => {
  const api = useApi(database, {});

  test("cards with a tier that can never run are not published, and their file gets a finding", async () => {
    const xml = writeDesign({
      ...blankDesign("Spend"),
      fields: [{ name: "amount", label: "Amount", type: "number" }],
      cards: [condition(tier("cfo", "at-least", "15000"), tier("board", "at-least", "100000"))],
    });
    const { id, revision } = (await api.post("admin", "/process-drafts", { xml })).body;
    const finding = { rule: "flow-never-taken", elementId: "board" };
    const refused = await api.post("admin", `/process-drafts/${id}/publish`, { revision });
    expect(refused.body).toMatchObject({ code: "invalid-model", findings: [{ ...finding, severity: "error" }] });
    expect((await api.upload(xml)).body.findings).toMatchObject([finding]);
  });
});
