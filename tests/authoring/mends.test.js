import { expect, test } from "vitest";
import { blankBranch } from "../../authoring/cards/blanks.ts";
import { readDesign } from "../../authoring/cards/read/read.ts";
import { writeDesign } from "../../authoring/cards/write/write.ts";
import { mendsIn } from "../../authoring/mends.ts";
import {
  approvers,
  bpmn,
  chain,
  element,
  end,
  exclusive,
  extensions,
  field,
  flow,
  loop,
  policy,
  start,
  straight,
  userTask,
} from "../support/models.js";
import { read } from "../support/reading.js";
import { approval, designOf } from "./cards/support.js";

const rulesIn = (xml) => read(xml).findings.map(({ rule }) => rule);
const nodeIn = (xml, id) => read(xml).processes[0].model.nodes.get(id);
const ends = { rejectionEndsRequest: true };
const vote = (listener, ...more) =>
  userTask("vote", undefined, {}, extensions(listener, approvers("ana", "ben", "cy")), more);

/** A gateway with a flow to a task of its own for each condition. */
const split = (conditions, fallback) =>
  bpmn(
    "split",
    ...[start(field("sum", "long", { required: true })), exclusive("size", fallback && "size-end"), end()],
    conditions.flatMap((condition, at) => [
      userTask(`t${at}`, "ana"),
      flow("size", `t${at}`, condition),
      flow(`t${at}`, "end"),
    ]),
    chain("start", "size"),
    fallback && flow("size", "end"),
  );

function mended(xml, rule) {
  const finding = read(xml).findings.find((each) => each.rule === rule);
  const next = mendsIn(xml)(finding).apply();
  // The finding is still shown until the next check, and must not be mended twice.
  expect(mendsIn(next)(finding)).toBeUndefined();
  return next;
}

const pay = userTask("pay", "clerk");
const counted = loop("users", { until: "${nrOfCompletedInstances > 1}" });

test.each([
  ["rounded-share", straight("a", vote(policy("percentage", { share: "0.67" }, ends)))],
  ["rejection-continues", straight("a", vote(policy("all-pass", {}, { rejectionEndsRequest: false })), pay)],
  ["rejection-continues", straight("a", vote(policy("all-pass")), pay)],
  ["ignored", straight("a", userTask("vote", "${user}", {}, extensions(policy("all-pass", {}, ends)), counted))],
  ["flow-never-taken", split(["${sum > 10}", "${sum > 100}"], true)],
  ["empty-condition", split(["${sum > 10}", " "])],
  ["invalid-condition", split(["sum < 10 && sum > 1"], true)],
])("%s is gone after its mend, and nothing else is found", (rule, xml) => {
  expect(rulesIn(mended(xml, rule))).toEqual([]);
});

test("a branch moves only as far ahead as it must", () => {
  const xml = mended(split(["${sum < 0}", "${sum > 10}", "${sum == 5}", "${sum > 100}"], true), "flow-never-taken");
  expect(nodeIn(xml, "size").outgoing.map(({ target }) => target.id)).toEqual(["t0", "t3", "t1", "t2", "end"]);
});

test.each([
  ["a twin, which would cut off the other", "flow-never-taken", split(["${sum > 10}", "${sum > 10}"], true)],
  ["a condition that nothing fits", "flow-never-taken", split(["${sum < 0}", "${sum > 9 && sum < 3}"], true)],
  ["a blank condition beside a default", "empty-condition", split([" "], true)],
  ["a word that is no comparison", "invalid-condition", split(["yes"], true)],
])("there is no mend for %s", (_, rule, xml) => {
  const finding = read(xml).findings.find((each) => each.rule === rule);
  expect(finding).toBeDefined();
  expect(mendsIn(xml)(finding)).toBeUndefined();
});

test("naming whom to ask keeps the step's other settings, and the rest of the file", () => {
  const settings = element("countersign:step", {}, '{"guards": ["sum"], "veto": "anyone"}');
  const xml = straight("a", `<!-- ours -->${vote([policy("all-pass", {}, ends), settings])}`);
  const finding = { rule: "no-manager", elementId: "vote", subject: "Zed" };
  const next = mendsIn(xml)(finding).apply("cfo");
  const whenNobody = { kind: "ask", person: "cfo" };
  expect(nodeIn(next, "vote").settings).toEqual({ ...nodeIn(xml, "vote").settings, whenNobody });
  expect(next).toContain("<!-- ours -->");
  expect(mendsIn(next)(finding)).toBeUndefined();
});

test("a mended design still opens as cards", () => {
  const tier = (value) => blankBranch({ id: `from${value}`, rule: [[{ field: "sum", test: "at-least", value }]] });
  const cards = [
    approval("vote", "ana", { policy: "percentage", policySettings: { share: "67%" } }),
    { kind: "condition", id: "size", name: "", branches: [tier("10"), tier("100"), blankBranch({ id: "rest" })] },
  ];
  const fields = [{ name: "sum", label: "Sum", type: "integer", required: true }];
  const xml = mended(mended(writeDesign(designOf("a", { fields, cards })), "rounded-share"), "flow-never-taken");
  const asked = mendsIn(xml)({ rule: "no-manager", elementId: "vote" }).apply("cfo");
  expect(readDesign(asked).design.cards).toMatchObject([
    { policySettings: { share: "2/3" }, settings: { whenNobody: { person: "cfo" } } },
    { branches: [{ id: "from100" }, { id: "from10" }, { id: "rest" }] },
  ]);
});
