import { expect, test } from "vitest";
import {
  boundary,
  bpmn,
  catchEvent,
  chain,
  element,
  end,
  errorEvent,
  extensions,
  externalTask,
  inCamunda,
  start,
  userTask,
} from "../../support/models.js";
import { errorsIn, read } from "../../support/reading.js";
import {
  call,
  cancel,
  compensate,
  conditional,
  endAt,
  escalation,
  link,
  message,
  model,
  node,
  parameters,
  path,
  signal,
  startAt,
  subProcess,
  task,
  throwEvent,
  times,
  undone,
} from "./drawing.js";

const problemsIn = (xml) => errorsIn(xml).map(({ message }) => message);
const alone = (...parts) => model("wrong", start(), parts);

test.each([
  ["<adHocSubProcess> is not supported", node("adHocSubProcess", "free")],
  ["An event with several definitions", node("intermediateCatchEvent", "both", message("a"), signal("b"))],
  ["An event gateway that starts a process", element("eventBasedGateway", { id: "race", instantiate: true })],
  ["The attribute caseRef", call("call", "other", { "camunda:caseRef": "case" })],
  ["cannot stand in a catch event", catchEvent("wait", errorEvent("late"))],
  ["A thrown error needs a code", endAt("fail", errorEvent())],
  ["A conditional event needs a condition", catchEvent("wait", conditional(""))],
  ['No catch event beside it has the link "on"', throwEvent("jump", link("on"))],
  ['Another event catches the link "on" too', ["a", "b"].map((id) => catchEvent(id, link("on")))],
  ["A cancel end event belongs directly in a transaction", endAt("off", cancel())],
  ["A cancel boundary event belongs on a transaction", [task("ana"), boundary("off", "ana", cancel())]],
  ['Its activityRef "ghost" is not an activity beside it', endAt("undo", compensate("ghost"))],
  ["An event gateway leads only to catch events", path(node("eventBasedGateway", "race"), task("ana"))],
  ['already waits for the message "m"', [task("ana"), ["a", "b"].map((id) => boundary(id, "ana", message("m")))]],
  ["It cannot have output parameters", task("ana", parameters({ outputs: { a: "b" } }), times(2))],
  ["It needs a start event", subProcess("sub", task("ana"))],
  ["Its jobPriority cannot be used", element("task", { id: "work", "camunda:jobPriority": "high" })],
  ["Its taskPriority cannot be used", externalTask("work", "topic", { "camunda:taskPriority": "high" })],
  ["A call activity needs a calledElement", call("call")],
])("a file is refused with: %s", (problem, parts) => {
  expect(problemsIn(alone(parts))).toEqual([expect.stringContaining(problem)]);
});

test.each([
  ["a link that is caught once", [throwEvent("jump", link("on")), catchEvent("land", link("on"))]],
  ["a compensation of a neighbour", [task("ana"), undone("ana", task("ben")), endAt("undo", compensate("ana"))]],
  ["catches of two messages", [task("ana"), ["a", "b"].map((id) => boundary(id, "ana", message(id)))]],
  ["output parameters outside a loop", task("ana", parameters({ outputs: { a: "b" } }))],
  ["a subprocess with a start", subProcess("sub", path(startAt("inner"), task("ana")))],
  ["an event gateway before a catch", path(node("eventBasedGateway", "race"), catchEvent("wait", signal("go")))],
])("a file is taken with %s, in Camunda's dialect too", (_, parts) => {
  expect([problemsIn(alone(parts)), problemsIn(inCamunda(alone(parts)))]).toEqual([[], []]);
});

test("one of Flowable's own events is refused by name", () => {
  const xml = alone(catchEvent("wait", extensions(element("flowable:variableListenerEventDefinition"))));
  expect(problemsIn(xml).join()).toContain("<flowable:variableListenerEventDefinition> is not supported");
});

test("a setting that is not used draws a warning", () => {
  const xml = bpmn(
    { id: "limited", "flowable:candidateStarterGroups": "sales" },
    start(),
    userTask("ana", "ana", { "flowable:owner": "ben" }),
    chain("start", "ana"),
  );
  expect(read(xml).findings).toMatchObject([
    { severity: "warning", elementId: "limited", subject: "candidateStarterGroups" },
    { severity: "warning", elementId: "ana", subject: "owner" },
  ]);
});

test("a signal needs an id", () => {
  const xml = alone().replace("</definitions>", `${element("signal", { name: "bell" })}$&`);
  expect(problemsIn(xml)).toEqual([expect.stringContaining("A signal needs an id")]);
});

test.each([
  [
    "cannot have another flow in",
    alone(path("start", node("eventBasedGateway", "race"), catchEvent("wait", signal("go"))), path("start", "wait")),
  ],
  [
    "cannot have sequence flows in or out",
    alone(path("start", element("task", { id: "undo", isForCompensation: true }))),
  ],
  [
    'needs isForCompensation="true"',
    alone(task("ana"), undone("ana", task("ben"))).replace('isForCompensation="true"', ""),
  ],
  [
    "need ids",
    alone(path(element("task", { id: "work", "flowable:asyncAfter": true }), end())).replace(' id="work-end"', ""),
  ],
  [
    'The file has no escalation "big-escalation"',
    alone(endAt("raise", escalation("big"))).replace(/<escalation .*?>/, ""),
  ],
  [
    "cannot be an expression",
    alone(startAt("told", element("messageEventDefinition", { "flowable:messageExpression": "x${1}" }))),
  ],
])("only a Camunda file is refused with: %s", (problem, xml) => {
  expect(problemsIn(xml)).toEqual([]);
  expect(problemsIn(inCamunda(xml))).toEqual([expect.stringContaining(problem)]);
});
