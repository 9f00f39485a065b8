import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { blankCard } from "../../../authoring/cards/blanks.ts";
import { withCard } from "../../../authoring/cards/edits.ts";
import { problemsOf } from "../../../authoring/cards/problems.ts";
import { readDesign } from "../../../authoring/cards/read/read.ts";
import { writeDesign } from "../../../authoring/cards/write/write.ts";
import { withPolicy } from "../../../authoring/edits/policy.ts";
import { withStepSettings } from "../../../authoring/edits/step-settings.ts";
import { defaultStepSettings } from "../../../engine/model/step-settings.ts";
import * as m from "../../support/models.js";
import { errorsIn, read } from "../../support/reading.js";
import { approval, cardNamed, designOf, onlyIf, reopened, template, text, together } from "./support.js";

const outline = (cards) =>
  cards.map((card) => (card.branches?.length ? card.branches.map((each) => outline(each.cards)) : card.name));
const designIn = (bytes) => readDesign(Buffer.from(bytes).toString()).design;

test("a hand-written file, whose branches meet with no gateway, opens as cards and keeps its steps", () => {
  const xml = readFileSync("examples/processes/contract.bpmn", "utf8");
  const { design } = readDesign(xml);
  expect(outline(design.cards)).toEqual([
    "Manager",
    [["Legal review"], ["Finance review"]],
    [["Executive sign-off"], []],
    "Seal and file",
  ]);
  const stepsIn = (file) =>
    [...read(file).processes[0].model.nodes.values()]
      .filter(({ form }) => form)
      .map(({ id, form, settings, countersign, candidateGroups, multiInstance }) => ({
        ...{ id, form, settings, countersign, sequential: multiInstance?.sequential },
        groups: candidateGroups?.map(({ source }) => source),
      }));
  expect(stepsIn(writeDesign(design))).toEqual(stepsIn(xml));
});

test("what the policy and step settings pages write is on the card", () => {
  const design = template("purchase");
  const manager = cardNamed(design, "Manager");
  const rule = {
    policy: "count",
    approvers: [{ kind: "managers", levels: 3 }],
    sequential: true,
    rejectionEndsRequest: false,
  };
  const settings = { ...defaultStepSettings, veto: "anyone", fields: [{ name: "supplier", access: "hidden" }] };
  const edit = { ...rule, settings: { count: 2 }, accept: "accept", reject: "reject" };
  const bytes = withStepSettings(withPolicy(Buffer.from(writeDesign(design)), manager.id, edit), manager.id, settings);
  expect(designIn(bytes)).toEqual(withCard(design, { ...manager, ...rule, policySettings: { count: 2 }, settings }));
});

test("a handling that is given a policy keeps its people, its form and its outcomes' routes", () => {
  const design = template("purchase");
  const { id, holders } = cardNamed(design, "Place the order");
  const edit = { policy: "all-pass", settings: {}, accept: "accept", reject: "reject", rejectionEndsRequest: true };
  const changed = designIn(withPolicy(Buffer.from(writeDesign(design)), id, edit));
  expect(changed.cards.slice(-2)).toMatchObject([
    { kind: "approval", holders, approvers: [], fields: [{ label: "Outcome" }, { label: "Order number" }] },
    { kind: "condition", branches: [{ name: "Not available", ends: "completed" }, { name: "Ordered" }] },
  ]);
  expect(reopened(changed)).toEqual(changed);
});

const blank = (kind, more) => ({ ...blankCard(kind, kind), ...more });
const withSettings = (settings) => approval("vote", "ana", { settings: { ...defaultStepSettings, ...settings } });

test.each([
  ["rule", blank("condition")],
  ["rule", onlyIf("size", ["amount", "above", ""])],
  ["rule", onlyIf("size", ["note", "contains", ""])],
  ["wait", blank("delay", { wait: { length: Number.NaN, unit: "hours" } })],
  ["wait", blank("delay", { wait: { until: "" } })],
  ["process", blank("call")],
  ["settings", withSettings({ whenNobody: { kind: "ask", person: "" } })],
  [
    "settings",
    withSettings({ deadline: { due: { hours: null }, reminders: [], whenDue: { kind: "reassign", to: "" } } }),
  ],
  [
    "settings",
    { kind: "component", id: "sql", name: "SQL", settings: { type: "sql", outputs: [{ name: "", value: "" }] } },
  ],
  [
    "fields",
    blank("handling", { holders: [{ kind: "requester" }], fields: [text("why", { label: "", maxLength: "x" })] }),
  ],
])("a card with unfinished %s opens again, and cannot be published (%#)", (kind, card) => {
  const design = designOf("unfinished", { fields: [text("note"), text("amount", { type: "number" })], cards: [card] });
  expect(reopened(design)).toEqual(design);
  expect(problemsOf(design).map((problem) => problem.kind)).toEqual([kind]);
  expect(errorsIn(writeDesign(design))).not.toEqual([]);
});

const sound = writeDesign(
  designOf("sound", {
    fields: [text("amount", { type: "number" })],
    cards: [
      together([approval("legal", "ana")], [approval("finance", "ben")]),
      onlyIf("size", ["amount", "above", "5"]),
    ],
  }),
);
const legal = '<userTask id="legal" name="legal">';
const ask = (id) => m.userTask(id, "ana");

test.each([
  ["element", "late", m.adding(sound, m.boundary("late", "legal", m.timeDuration("P1D")))],
  ["element", "note", m.adding(sound, m.element("textAnnotation", { id: "note" }))],
  ["setting", "legal", sound.replace(legal, '<userTask id="legal" countersign:async="true">')],
  ["setting", "legal", sound.replace("<countersign:approvers>", '<countersign:executionListener event="end" />$&')],
  ["setting", "legal", sound.replace('policy="all-pass"', '$& accept="yes"')],
  ["setting", "legal", sound.replace("<countersign:approvers>", '<countersign:step>{"veto": 3}</countersign:step>$&')],
  ["setting", "end", sound.replace('<endEvent id="end"', '$& countersign:outcome="approved"')],
  ["setting", "sound", sound.replace('isExecutable="true"', 'isExecutable="false"')],
  ["label", "end", sound.replace('<endEvent id="end"', '$& name="Paid"')],
  ["expression", "legal", sound.replace(legal, '<userTask id="legal" name="Check ${amount}">')],
  ["condition", "sizeYes", sound.replace("${amount &#62; 5}", "${amount * 2 > 5}")],
  ["condition", "sizeYes", sound.replace("${amount &#62; 5}", "${amount > 1 and (amount > 5 or amount == 2)}")],
  ["default", "size", sound.replace(/ default="\w+"/, "")],
  ["shape", "fork", sound.replace('<parallelGateway id="fork-join"', '<exclusiveGateway id="fork-join"')],
  ["shape", "legal", m.adding(sound, m.flow("legal", "finance"))],
  ["shape", "stray", m.adding(sound, m.userTask("stray"))],
  ["shape", "a", m.bpmn("loop", m.start(), ask("a"), ask("b"), m.chain("start", "a", "b", "a"))],
  ["form", "sound", sound.replace(/<countersign:form>.*<\/countersign:form>/, "")],
  [
    "dialect",
    "work",
    m.inCamunda(m.straight("work", ask("a"))).replace("flowable.org/bpmn", "camunda.org/schema/1.0/bpmn"),
  ],
  ["call", "sub", m.straight("caller", m.element("callActivity", { id: "sub", calledElement: "other" }))],
])("what cards cannot say is named, and no cards are made: %s at %s (%#)", (reason, elementId, xml) => {
  expect(readDesign(sound).design).toBeDefined();
  expect(readDesign(xml)).toEqual({ obstacles: [expect.objectContaining({ reason, elementId })] });
});

test("a character that XML cannot hold becomes a space, and makes no expression of what is around it", () => {
  const design = designOf("odd", { cards: [approval("vote", "ana", { name: "$\0{1}\uD800" })] });
  expect(read(writeDesign(design)).processes[0].model.nodes.get("vote").name).toBe("$ {1}\uFFFD");
});
