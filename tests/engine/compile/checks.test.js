import { expect, test } from "vitest";
import {
  bpmn,
  chain,
  committee,
  end,
  exclusive,
  extensions,
  field,
  flow,
  loop,
  policy,
  start,
  step,
  stepSettings,
  straight,
  taskListener,
  userTask,
} from "../../support/models.js";
import { read } from "../../support/reading.js";

const byDefault = (condition) =>
  bpmn("a", start(), exclusive("gate", "gate-end"), end(), chain("start", "gate"), flow("gate", "end", condition));
const until = (condition) =>
  straight("a", userTask("vote", "${user}", {}, extensions(policy("all-pass")), loop("users", { until: condition })));
const thenPay = (attributes) =>
  straight("a", step("vote", policy("all-pass", {}, attributes)), userTask("pay", "clerk"));
const testing = (condition) =>
  bpmn(
    "a",
    start(),
    step("vote", policy("all-pass")),
    userTask("pay", "clerk"),
    flow("start", "vote"),
    exclusive("gate", "gate-end"),
    end(),
    flow("vote", "gate"),
    flow("gate", "pay", condition),
    flow("gate", "end"),
  );
const weighing = (weight) =>
  committee("a", [policy("percentage", { share: "1/2" }), stepSettings({ weights: [{ person: "ana", weight }] })]);
const voting = (until, condition, ...more) =>
  bpmn(
    "a",
    ...[start(), userTask("vote", "${user}", {}, more, loop("users", { until })), exclusive("gate", "gate-end")],
    ...[userTask("pay", "clerk"), end(), chain("start", "vote", "gate", "end"), flow("gate", "pay", condition)],
  );
const asking = (name) => bpmn("a", start(field(name)), userTask("check", "${boss}"), chain("start", "check"));

test.each([
  ["a default flow with a condition", byDefault("${true}"), byDefault(), { severity: "error", elementId: "gate-end" }],
  ["a completion condition beside a policy", until("${true}"), until(), { subject: "completionCondition" }],
  ["a rejection that leads on", thenPay(), thenPay({ rejectionEndsRequest: true }), { rule: "rejection-continues" }],
  ["a rejection with no route", thenPay(), committee("a", policy("all-pass")), { elementId: "vote" }],
  ["a variable that nothing sets", asking("bos"), asking("boss"), { rule: "unset-variable", subject: "boss" }],
  [
    "voters who overwrite one answer",
    voting(undefined, "${approved}"),
    voting(undefined, "${nextSeqId == 'accept'}", extensions(policy("all-pass"))),
    { rule: "last-vote-decides", subject: "approved" },
  ],
  [
    "a completion condition that stands for a verdict",
    straight("a", userTask("vote", "${user}", {}, loop("users", { until: "${yes >= 2}" }))),
    voting("${yes >= 2}", "${yes >= 2}"),
    { rule: "rejection-continues", message: expect.stringContaining("only ends the vote early") },
  ],
  [
    "a weight of 0",
    weighing(0),
    weighing(2),
    { severity: "error", message: expect.stringContaining("weights[0].weight") },
  ],
  [
    "a misspelt verdict",
    testing("${nextSeqId != 'rejcet'}"),
    testing("${nextSeqId != 'reject'}"),
    [{ rule: "rejection-continues" }, { rule: "impossible-verdict", subject: "rejcet" }],
  ],
  [
    "a verdict of no step",
    testing("${countersign:verdict('vot') != 'rejected'}"),
    testing("${countersign:verdict('vote') != 'rejected'}"),
    { rule: "impossible-verdict", severity: "error" },
  ],
  [
    "a policy that routes both verdicts alike",
    committee("a", policy("all-pass", {}, { reject: "accept" })),
    committee("a", policy("all-pass")),
    { severity: "error", rule: "invalid-policy" },
  ],
])("%s is found, and goes once mended", (_, wrong, right, finding) => {
  expect(read(wrong).findings).toMatchObject([finding].flat());
  expect(read(right).findings).toEqual([]);
});

test("a variable that the file's own code may have set is to be set in that code's binding", () => {
  const listening = userTask("check", "${boss}", {}, extensions(taskListener("create", "org.acme.FindBoss")));
  const remedies = [asking("bos"), bpmn("a", start(field("note")), listening, chain("start", "check"))].map((file) =>
    read(file).findings.map(({ message }) => message.includes("that code's binding")),
  );
  expect(remedies).toEqual([[false], [true]]);
});
