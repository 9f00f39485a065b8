import { expect, test } from "vitest";
import { Registry } from "../../../engine/model/plugins.ts";
import { Rule } from "../../../engine/policies/rule.ts";
import { trial } from "../../../engine/policies/trial.ts";
import { committee, policy } from "../../support/models.js";
import { errorsIn, lineOf, read } from "../../support/reading.js";

const { policies } = new Registry([]);

function approvalsNeeded(settings, seats) {
  const rule = new Rule(policies.get("percentage"), settings);
  const people = Array.from({ length: seats }, (_, index) => `member${index}`);
  const votes = people.map((_, position) => ({ position, vote: "approved" }));
  return trial(rule, people, votes).seats.filter(({ vote }) => vote).length;
}

test.each([
  ["0.6", 5, 3],
  ["60%", 5, 3],
  ["60", 5, 3],
  ["3/5", 5, 3],
  [".6", 5, 3],
  ["６０％", 5, 3],
  ["0.6", 6, 4],
  ["0.28", 25, 7],
  ["0.07", 100, 7],
  ["2/3", 3, 2],
  ["0.67", 3, 3],
  ["1", 4, 4],
  ["1%", 4, 1],
  ["100", 4, 4],
  ["66.6%", 3, 2],
])("at least %s of %i seats is %i", (share, seats, needed) => {
  expect(approvalsNeeded({ share }, seats)).toBe(needed);
});

test.each([
  ["1/2", 4, 3],
  ["1/2", 5, 3],
  ["0.6", 5, 4],
  ["2/3", 3, 3],
])("more than %s of %i seats is %i", (share, seats, needed) => {
  expect(approvalsNeeded({ share, comparison: "more-than" }, seats)).toBe(needed);
});

test.each([
  ["percentage", { share: "150%" }, /"150%" is more than 100%/],
  ["percentage", { share: "101" }, /more than 100%/],
  ["percentage", { share: "4/3" }, /more than 100%/],
  ["percentage", { share: "100%", comparison: "more-than" }, /never be reached/],
  ["percentage", { share: "0" }, /zero/],
  ["percentage", { share: "0%", comparison: "more-than" }, /zero/],
  ["percentage", { share: "1.5" }, /ambiguous/],
  ...["", "-0.5", "1/0", "half", "0,6", "6e-1"].map((share) => ["percentage", { share }, /not a share/]),
  ["percentage", {}, /share/],
  ["percentage-and-designated", { share: "150%", people: ["cfo"] }, /more than 100%/],
  ["percentage-and-designated", { share: "60%", people: [] }, /nobody is designated/],
  ["designated", { people: [] }, /nobody is designated/],
  ["designated", { people: [" "] }, /people/],
  ["count", { count: 0 }, /count/],
  ["count", { count: 1.5 }, /count/],
  ["all-pass", { share: "60%" }, /share/],
])("%s with %j is refused, at its step and line", (name, settings, cause) => {
  const xml = committee("budget", policy(name, settings));
  expect(errorsIn(xml)).toMatchObject([
    { rule: "invalid-policy", elementId: "vote", line: lineOf(xml, "policy="), message: expect.stringMatching(cause) },
  ]);
});

const findingsFor = (share) => read(committee("budget", policy("percentage", { share }))).findings;

test.each([
  ["0.67", "2/3"],
  ["67%", "2/3"],
  ["66.7%", "2/3"],
  ["0.334", "1/3"],
])("%s draws a warning that offers %s", (share, subject) => {
  expect(findingsFor(share)).toMatchObject([{ rule: "rounded-share", severity: "warning", subject }]);
});

test.each(["2/3", "0.66", "0.6", "50%", "75", "1"])("%s draws no warning", (share) => {
  expect(findingsFor(share)).toEqual([]);
});
