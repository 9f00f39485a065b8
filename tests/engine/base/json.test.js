import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson, parseAnswer, parseJson } from "../../../engine/base/json.ts";
import { itemsInJson } from "../../../engine/base/read-json.ts";
import { Expression } from "../../../engine/expressions/expression.ts";
import { ExpressionError } from "../../../engine/expressions/syntax.ts";
import { Decimal } from "../../../engine/index.ts";
import { numeral, search } from "../../support/fuzzing.js";

function outcomeOf(work) {
  try {
    return { value: work() };
  } catch (error) {
    return { error };
  }
}

const itemsIn = (value) =>
  typeof value === "object" && value ? Object.values(value).reduce((sum, item) => sum + 1 + itemsIn(item), 0) : 0;

test("JSON is read as JavaScript reads it, and what is not JSON is refused", () => {
  const slip = fc.option(fc.tuple(fc.nat(), fc.constantFrom("", ...'"\\,:[]{}0-.e \n\t\0u')), { freq: 2 });
  const refused = [];
  const holds = fc.property(fc.jsonValue({ stringUnit: "binary" }), fc.nat(2), slip, (value, indent, change) => {
    let text = JSON.stringify(value, null, indent);
    expect(itemsInJson(text)).toBe(itemsIn(value));
    const at = change && change[0] % text.length;
    if (change) text = text.slice(0, at) + change[1] + text.slice(at + 1);
    const [ours, theirs] = [outcomeOf(() => parseJson(text)), outcomeOf(() => JSON.parse(text))];
    if (theirs.error) refused.push(text);
    if (theirs.error) expect(ours.error, text).toBeDefined();
    else if (ours.error) expect(ours.error.message, text).toMatch(/more than 100 digits|has two values/);
    else expect(canonicalJson(JSON.parse(canonicalJson(ours.value)))).toBe(canonicalJson(theirs.value));
  });
  fc.assert(holds, search(3000));
  expect(refused.length).toBeGreaterThan(300);
});

test("a number keeps its exact value, or is refused for its digits. In another system's answer it then stays text", () => {
  let read = 0;
  const holds = fc.property(numeral, (text) => {
    const { value, error } = outcomeOf(() => parseJson(text));
    if (error) {
      expect(error.message).toMatch("has more than 100 digits");
      expect(parseAnswer(`[${text}]`)).toEqual([text]);
      return;
    }
    read++;
    expect(new Decimal(canonicalJson(value)).eq(text)).toBe(true);
    expect(canonicalJson(value).length).toBeLessThan(205);
  });
  fc.assert(holds, search(2000));
  expect(read).toBeGreaterThan(500);
});

test("arithmetic on any numbers, or on texts of them, gives a short number or says why not", () => {
  const operand = fc.tuple(numeral, fc.boolean()).map(([text, isText]) => (isText ? text : parseAnswer(text)));
  const term = fc.constantFrom("a", "b", "a.longValue()", "b.numberValue()", "S(a)", "-b", "a.doubleValue()");
  const formula = fc.array(fc.tuple(fc.constantFrom(..."+-**/%"), term), { minLength: 1, maxLength: 8 });
  let worked = 0;
  const holds = fc.property(operand, operand, formula, (a, b, steps) => {
    const expression = new Expression(`\${a ${steps.flat().join(" ")}}`);
    const { value, error } = outcomeOf(() => expression.evaluate({ resolve: (name) => ({ a, b })[name] }));
    if (error) return void expect(error).toBeInstanceOf(ExpressionError);
    worked++;
    expect(String(value).length).toBeLessThan(805);
  });
  fc.assert(holds, search(1500));
  expect(worked).toBeGreaterThan(300);
});
