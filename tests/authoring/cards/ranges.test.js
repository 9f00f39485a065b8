import { expect, test } from "vitest";
import { expressionOf, ruleOf } from "../../../authoring/cards/conditions.ts";
import { clausesOf, rowsOf } from "../../../authoring/cards/ranges.ts";

const between = (value, to, isDate = false) => ({ field: "x", test: "between", value, to, isDate });
const rowsIn = (expression) => rowsOf(ruleOf(expression)[0]);

test.each([
  [between("1000", "4999.99"), "${x >= 1000 && x <= 4999.99}"],
  [between("1000", ""), "${x >= 1000 && x <= ?}"],
  [between("2028-02-01", "2028-02-29", true), "${x >= '2028-02-01' && x < '2028-03-01'}"],
  [between("", "", true), "${x >= (?) && x < (?)}"],
])("%j includes both ends, and opens as a range again", (range, expression) => {
  expect(expressionOf([clausesOf(range)])).toBe(expression);
  expect(rowsIn(expression)).toEqual([range]);
});

test.each(["${x >= 1 && y <= 2}", "${x >= 1 && x < 2}", "${x > 1 && x <= 2}", "${x >= '2028-02-01' && x < 'm'}"])(
  "%s is no range",
  (expression) => expect(rowsIn(expression)).toEqual(ruleOf(expression)[0]),
);

test("a date that was not understood leaves a gap, which cannot be published", () => {
  const rows = [{ field: "x", test: "before", value: "1/2/2028?" }, between("soon?", "later?", true)];
  expect(expressionOf([rows.flatMap(clausesOf)])).toBe("${x < (?) && x >= (?) && x < (?)}");
});
