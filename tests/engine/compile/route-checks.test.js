import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  approvers,
  boundary,
  bpmn,
  catchEvent,
  chain,
  element,
  end,
  exclusive,
  extensions,
  flow,
  form,
  loop,
  parallel,
  policy,
  start,
  stepSettings,
  straight,
  timeDuration,
  userTask,
} from "../../support/models.js";
import { read } from "../../support/reading.js";

const work = (...ids) => ids.map((id) => userTask(id, "ana"));
const inclusive = (id, defaultFlow) => element("inclusiveGateway", { id, default: defaultFlow });
const vote = (id, rule = policy("all-pass", {}, { rejectionEndsRequest: true }), ...more) =>
  userTask(id, "ana", {}, extensions(rule, ...more));

/** A gateway with a flow to `a` and one to `b`. */
const split = (toA, toB, gateway = exclusive("gate"), first = start()) =>
  bpmn("p", first, gateway, work("a", "b"), flow("start", "gate"), flow("gate", "a", toA), flow("gate", "b", toB));
const choosing = (options) =>
  split(
    "${kind == 'x'}",
    "${kind == 'y'}",
    undefined,
    start(form({ name: "kind", type: "choice", options: options.map((value) => ({ value, label: value })) })),
  );
const blank = (xml) => xml.replace("${blank}", " ");

/** Two branches between a gateway `split` and a gateway `join`. */
const diamond = (opening, closing, { toA, fromA, more = [] } = {}) =>
  bpmn(
    "p",
    start(),
    opening,
    closing,
    work("a", "b"),
    end(),
    flow("start", "split"),
    flow("split", "a", toA),
    flow("a", "join", fromA),
    chain("split", "b", "join", "end"),
    more,
  );
const forked = (options) => diamond(parallel("split"), parallel("join"), options);
const late = (interrupting, to) =>
  forked({ more: [boundary("late", "a", timeDuration("P1D"), { interrupting }), to, flow("late", "stop")] });
const terminate = element("endEvent", { id: "stop" }, element("terminateEventDefinition"));

const racing = (events, ...more) =>
  bpmn(
    "p",
    start(),
    element("eventBasedGateway", { id: "race" }),
    flow("start", "race"),
    events.map((id) => [catchEvent(id, timeDuration("P1D")), flow("race", id)]),
    more,
  );
const until = (condition) => straight("p", userTask("vote", "${user}", {}, loop("users", { until: condition })));
const counting = (count, ...sources) =>
  straight("p", userTask("vote", undefined, {}, extensions(policy("count", { count }), approvers(...sources))));
const routed = (onRejection) =>
  bpmn(
    "p",
    start(),
    vote("vote", policy("all-pass")),
    exclusive("gate"),
    exclusive("merge"),
    work("pay"),
    end(),
    chain("start", "vote", "gate"),
    flow("gate", "pay", "${nextSeqId == 'accept'}"),
    flow("gate", "merge", "${nextSeqId == 'reject'}"),
    flow("merge", onRejection),
    flow("pay", "end"),
  );

const amount = start(form({ name: "amount", type: "number" }, { name: "note", type: "text" }));
const editing = (id, name = "amount") =>
  userTask(id, "ben", {}, extensions(stepSettings({ fields: [{ name, access: "editable" }] })));
const inOrder = (first, second, ...steps) => bpmn("p", amount, steps, end(), chain("start", first, second, "end"));
const reworked = (after) =>
  bpmn(
    "p",
    amount,
    vote("boss"),
    vote("audit", policy("all-pass")),
    editing("rework"),
    work("pay"),
    chain("start", "boss", "audit"),
    flow("audit", "pay", "${nextSeqId == 'accept'}"),
    flow("audit", "rework", "${nextSeqId == 'reject'}"),
    flow("rework", after),
  );

test.each([
  [
    "no-default-flow",
    "a gap between two ranges",
    "gate",
    split("${n > 5}", "${n < 5}"),
    split("${n > 5}", undefined, exclusive("gate", "gate-b")),
  ],
  [
    "no-default-flow",
    "an inclusive split",
    "gate",
    split("${x}", "${y}", inclusive("gate")),
    split("${x}", "${!x || y}", inclusive("gate")),
  ],
  [
    "no-default-flow",
    "a task's own flows",
    "gate",
    split("${x == 'a'}", "${y == 'b'}", work("gate")),
    split("${x == 'a'}", "${x != 'a'}", work("gate")),
  ],
  ["no-default-flow", "an option with no flow", "gate", choosing(["x", "y", "z"]), choosing(["x", "y"])],
  ["flow-never-taken", "two flows with no condition", "gate-b", split(), split("${x}")],
  [
    "empty-condition",
    "a blank on the last flow",
    "gate-b",
    blank(split("${x}", "${blank}")),
    blank(split("${x}", "${blank}", exclusive("gate", "gate-b"))),
  ],
  ["invalid-condition", "a condition with no ${}", "gate-a", split("n > 5"), split("${n > 5}")],
  [
    "endless-join",
    "a choice that ends at a parallel join",
    "join",
    diamond(exclusive("split", "split-b"), parallel("join"), { toA: "${x}" }),
    forked(),
  ],
  [
    "endless-join",
    "an optional branch",
    "join",
    diamond(inclusive("split"), parallel("join"), { toA: "${x}" }),
    diamond(inclusive("split"), inclusive("join"), { toA: "${x}" }),
  ],
  ["endless-join", "a branch that times out", "join", late(true, end("stop")), late(true, terminate)],
  ["endless-join", "an interruption, unlike a reminder", "join", late(true, end("stop")), late(false, end("stop"))],
  ["event-gateway", "one event", "race", racing(["a"]), racing(["a", "b"])],
  ["event-gateway", "two flows in", "race", racing(["a", "b"], flow("a", "race")), racing(["a", "b"])],
  [
    "unreachable-step",
    "a stretch with no way in",
    "a",
    bpmn("p", start(), work("a", "b"), chain("a", "b")),
    straight("p", ...work("a", "b")),
  ],
  [
    "unreachable-step",
    "a ring",
    "a",
    bpmn("p", start(), work("a", "b"), chain("a", "b", "a")),
    bpmn("p", start(), work("a", "b"), chain("start", "a", "b", "a")),
  ],
  [
    "misspelt-counter",
    "a missing letter",
    "vote",
    until("${nrOfCompletedInstance > 1}"),
    until("${nrOfCompletedInstances > 1}"),
  ],
  [
    "impossible-share",
    "a percentage for a share",
    "vote",
    until("${nrOfCompletedInstances / nrOfInstances >= 60}"),
    until("${nrOfCompletedInstances / nrOfInstances >= 0.6}"),
  ],
  ["impossible-rule", "three of two", "vote", counting(3, "ana", "ben", "ana"), counting(3, "ana", "ben", "cy")],
  ["rejection-continues", "both verdicts paying", "vote", routed("pay"), routed("end")],
  [
    "edited-after-approval",
    "an edit behind the vote",
    "fix",
    inOrder("vote", "fix", vote("vote"), editing("fix")),
    inOrder("fix", "vote", vote("vote"), editing("fix")),
  ],
  [
    "edited-after-approval",
    "a guarded field",
    "fix",
    inOrder("vote", "fix", vote("vote", undefined, stepSettings({ guards: ["amount"] })), editing("fix")),
    inOrder("vote", "fix", vote("vote", undefined, stepSettings({ guards: ["amount"] })), editing("fix", "note")),
  ],
  ["edited-after-approval", "rework that passes the first approver by", "rework", reworked("audit"), reworked("boss")],
])("%s: %s", (rule, _, elementId, wrong, right) => {
  expect(read(wrong).findings).toMatchObject([{ rule, elementId, severity: "warning" }]);
  expect(read(right).findings).toEqual([]);
});

test("a condition on a flow into a join is found, and the gap that it leaves", () => {
  expect(read(forked({ fromA: "${x}" })).findings).toMatchObject([
    { rule: "no-default-flow", elementId: "a" },
    { rule: "condition-before-join", elementId: "a-join" },
  ]);
  const skipping = flow("split", "join", "${y}");
  expect(
    read(diamond(exclusive("split", "split-b"), exclusive("join"), { toA: "${x}", more: [skipping] })).findings,
  ).toEqual([]);
});

test("a fault behind a fork of 200 branches is found", () => {
  const branches = Array.from({ length: 200 }, (_, index) => [work(`t${index}`), chain("fork", `t${index}`, "gather")]);
  const wide = diamond(exclusive("split", "split-b"), parallel("join"), {
    toA: "${x}",
    more: [parallel("fork"), parallel("gather"), branches, flow("gather", "split")],
  });
  const xml = wide.replace('targetRef="split"', 'targetRef="fork"');
  expect(read(xml).findings).toMatchObject([{ rule: "endless-join", elementId: "join" }]);
});

test.each(readdirSync("examples/processes"))("the example %s has no findings", (name) => {
  expect(read(readFileSync(`examples/processes/${name}`)).findings).toEqual([]);
});
