import { expect, test } from "vitest";
import { blankHandling } from "../../../authoring/cards/blanks.ts";
import { moved, withoutBranch } from "../../../authoring/cards/edits.ts";
import { emptiesTakingDefault } from "../../../authoring/cards/empty-values.ts";
import { reconciled, withFieldRenamed } from "../../../authoring/cards/field-changes.ts";
import { problemsOf } from "../../../authoring/cards/problems.ts";
import { withField } from "../../../authoring/cards/references.ts";
import { writeDesign } from "../../../authoring/cards/write/write.ts";
import { defaultStepSettings } from "../../../engine/model/step-settings.ts";
import { errorsIn } from "../../support/reading.js";
import { approval, designOf, onlyIf, person, template, text, together } from "./support.js";

const buyer = { kind: "field", id: "buyer" };
const settings = { ...defaultStepSettings, guards: ["buyer"], fields: [{ name: "buyer", access: "hidden" }] };
const assign = (value) => ({
  kind: "component",
  id: "set",
  name: "Set",
  settings: { type: "assign", outputs: [{ name: "x", value }] },
});

const usingBuyer = designOf("uses", {
  fields: [{ name: "buyer", label: "Who buys", type: "person" }],
  summaryFields: ["buyer"],
  cards: [
    approval("vote", "ana", { approvers: [person("ana"), buyer], settings }),
    { ...blankHandling("Work"), holders: [buyer] },
    { kind: "copy", id: "tell", name: "Tell", people: [buyer] },
    { kind: "call", id: "sub", name: "Sub", process: "other", inputs: [{ target: "who", source: "buyer" }] },
    onlyIf("own", ["buyer", "equals", "ana"]),
  ],
});

test("renaming a field reaches every card that uses it", () => {
  const xml = writeDesign(withFieldRenamed(usingBuyer, ["buyer"], "owner"));
  expect(xml).toBe(writeDesign(usingBuyer).replaceAll("buyer", "owner"));
});

test("in a component it reaches the variable, and no text, member or function of that name", () => {
  const design = designOf("uses", { cards: [assign("now ${now} ${'now}' + a.now + now() + now.x} \\${now}")] });
  expect(withFieldRenamed(design, ["now"], "then").cards).toEqual([
    assign("now ${then} ${'now}' + a.now + now() + then.x} \\${now}"),
  ]);
});

test("deleting a field leaves no trace of it, and a gap in its condition that cannot be published", () => {
  const design = reconciled(usingBuyer, { ...usingBuyer, fields: [text("other")] });
  expect(writeDesign(design)).not.toContain("buyer");
  expect(design.cards[0]).toMatchObject({ approvers: [person("ana")] });
  expect(design.cards[0].settings).toEqual(defaultStepSettings);
  expect(problemsOf(design).map(({ kind }) => kind)).toEqual(["nobody", "nobody", "rule"]);
  expect(errorsIn(writeDesign(design))).toMatchObject([{ elementId: "ownYes" }]);
});

test("so does deleting the option that a condition tests for", () => {
  const kind = (...values) =>
    text("kind", { type: "choice", options: values.map((value) => ({ value, label: value })) });
  const before = designOf("options", { fields: [kind("a", "b")], cards: [onlyIf("is", ["kind", "is", "b"])] });
  expect(errorsIn(writeDesign(reconciled(before, { ...before, fields: [kind("b")] })))).toEqual([]);
  expect(errorsIn(writeDesign(reconciled(before, { ...before, fields: [kind("a")] })))).toMatchObject([
    { elementId: "isYes" },
  ]);
});

test("a line's amount follows its price to another currency, and needs it", () => {
  const { columns } = template("purchase").fields[1];
  expect(withField(columns, { ...columns[1], currency: "EUR" }).flatMap(({ currency }) => currency ?? [])).toEqual([
    "EUR",
    "EUR",
  ]);
  const having = (kept) => designOf("lines", { fields: [text("lines", { type: "lines", columns: kept })] });
  const design = reconciled(having(columns), having(columns.filter(({ name }) => name !== "price")));
  expect(design.fields[0].columns.at(-1).product).toHaveLength(1);
  expect(problemsOf(design)).toEqual([{ at: "", kind: "form" }]);
});

test("a card may read a handling's field only where every request has been through that handling", () => {
  const work = { ...blankHandling("Quote"), holders: [person("ana")], fields: [text("quote", { type: "number" })] };
  const reads = onlyIf("reads", ["quote", "above", "5"]);
  const problems = (...cards) =>
    problemsOf(designOf("order", { fields: [text("note")], cards })).map(({ kind }) => kind);
  expect(problems(work, reads)).toEqual([]);
  expect(problems(together([work], []), reads)).toEqual([]);
  expect(problems(reads, work)).toEqual(["early"]);
  expect(problems(assign("${quote * 2}"), work)).toEqual(["early"]);
  expect(problems(assign("${var:get(quote)}"), work)).toEqual([]);
  expect(problems(together([work], [reads]))).toEqual(["early"]);
  expect(problems(onlyIf("some", ["note", "filled", ""], { cards: [work] }), reads)).toEqual(["early"]);
});

test("a branch that approves beside a parallel vote is pointed out", () => {
  const passes = onlyIf("small", ["note", "filled", ""], { ends: "approved" });
  const problems = (...cards) => problemsOf(designOf("cut", { fields: [text("note")], cards }));
  expect(problems(passes, approval("vote", "ana"))).toEqual([]);
  expect(problems(together([passes], [approval("vote", "ana")]))).toEqual([{ at: "smallYes", kind: "cuts" }]);
});

test("an amount that can be empty is said to take the default branch, unless a branch is there for it", () => {
  const big = onlyIf("big", ["amount", "above", "5"]);
  const asks = onlyIf("asks", ["amount", "empty", ""]);
  const empties = (more, ...cards) => {
    const design = designOf("empty", { fields: [text("amount", { type: "number", ...more })], cards });
    return emptiesTakingDefault(design, cards[0]).map(({ name }) => name);
  };
  const sometimes = { required: true, when: { field: "kind", is: ["a"] } };
  expect([empties(sometimes, big), empties({}, big, asks)]).toEqual([["amount"], ["amount"]]);
  expect([empties({}, big), empties({ required: true }, big, asks)]).toEqual([[], []]);
  expect(empties(sometimes, { ...big, branches: [asks.branches[0], ...big.branches] })).toEqual([]);
});

test("a card moves anywhere but into itself, and the last other branch takes its condition with it", () => {
  const [first, inner] = [approval("first", "ana"), approval("inner", "ben")];
  const condition = onlyIf("size", ["note", "filled", ""], { cards: [inner] });
  const design = designOf("moves", { cards: [first, condition] });
  expect(moved(design, first, { index: 2 }).cards).toEqual([condition, first]);
  expect(moved(design, condition, { branch: "sizeYes", index: 0 })).toBeUndefined();
  const inDefault = moved(design, first, { branch: condition.branches[1].id, index: 0 });
  expect(withoutBranch(inDefault, "sizeYes").cards).toEqual([first]);
});
