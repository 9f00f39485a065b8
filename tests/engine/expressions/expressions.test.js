import { expect, test } from "vitest";
import { Expression } from "../../../engine/expressions/expression.ts";
import { ExpressionError, UnknownVariable } from "../../../engine/expressions/syntax.ts";
import { Decimal } from "../../../engine/index.ts";

// A bigint is Java's Long, and a number its Double.
const variables = new Map(
  Object.entries({
    n: 5n,
    big: 9007199254740993n,
    price: new Decimal("0.1"),
    nothing: null,
    name: "Ana",
    list: ["a", "b"],
    order: { in: true, total: 12, lines: [{ sku: "x" }] },
    金额: 7n,
  }),
);
const evaluate = (source) => new Expression(source).evaluate({ resolve: (name) => variables.get(name) });

test.each([
  ["${true || false && false}", true],
  ["${2 * 7 % 4}", 2n],
  ["${1 + 2 * 3}", 7n],
  ["${10 - 3 - 2}", 5n],
  ["${-n + 1}", -4n],
  ["${'1' + 1}", 2n],
  ["${nothing + 1}", 1n],
  ["${7 / 2}", 3.5],
  ["${7 div 2 gt 3 and 7 mod 2 eq 1}", true],
  ["${1e3 + .5}", 1000.5],
  ["${3 / 5 >= 0.6}", true],
  ["${1 == '1' && true == 'true'}", true],
  ["${'10' < '9'}", true],
  ["${nothing == null && nothing != 0 && nothing ne ''}", true],
  ["${nothing < 1 || nothing > 1}", false],
  ["${!nothing && !'' && !'yes' && 'TRUE'}", true],
  ["${empty nothing && empty '' && not empty list && !empty order}", true],
  ["${false && unset}", false],
  ["${true || unset}", true],
  ["${n > 9 ? unset : n > 3 ? 'middle' : unset}", "middle"],
  ["${list.contains('b') ? list.size() : 0}", 2n],
  ["${order.in && order['total'] == 12}", true],
  ["${order.lines[0].sku}", "x"],
  ["${order.missing.deeper}", null],
  ["${list[9]}", null],
  ["${name.toUpperCase().startsWith('AN')}", true],
  ["${金额 > 6}", true],
  ["#{n}", 5n],
  ["${name} has ${n}${nothing}", "Ana has 5"],
  ["$INITIATOR", "$INITIATOR"],
  ["\\${n}", "${n}"],
  ["${'it\\'s } \\\\ \\\\'}", "it's } \\ \\"],
  ["${big + 2}", 9007199254740995n],
  ["${big == 9007199254740992}", false],
  ["${price + 0.2 == 0.3}", true],
  ["${price * 3 == '0.30'}", true],
  ["${order.constructor}", null],
  ["${order['__proto__']}", null],
])("%s is %s", (source, value) => {
  expect(evaluate(source)).toBe(value);
});

test.each(["${unset}", "${unset == null}", "${empty unset}", "${1 + (true ? unset : 0)}"])(
  "%s names the unknown variable",
  (source) => {
    expect(() => evaluate(source)).toThrow(new UnknownVariable("unset"));
  },
);

test.each([
  "${1 == 'a'}",
  "${1 < '1.5'}",
  "${name + 'x'}",
  "${1 && true}",
  "${n % 0}",
  "${price / 0}",
  "${list.length}",
  "${name.constructor}",
  "${name.constructor('x')}",
  "${list.push('c')}",
  "${unheard:of(1)}",
])("%s cannot be evaluated", (source) => {
  const expression = new Expression(source);
  expect(() => expression.evaluate({ resolve: (name) => variables.get(name) })).toThrow(ExpressionError);
});

test.each(["${(1}", "${1 +}", "${n = 1}", "${n", "${'open}", "${}", "${1 2}", "${n ? 1}"])(
  "%s cannot be read",
  (source) => {
    expect(() => new Expression(source)).toThrow(ExpressionError);
  },
);

test("depth and length are limited, and the longest chain that fits still evaluates", () => {
  expect(() => evaluate(`\${${"(".repeat(200)}1${")".repeat(200)}}`)).toThrow(/nested/);
  expect(() => evaluate(`\${${"1+".repeat(2000)}1}`)).toThrow(/longer/);
  expect(() => evaluate(`\${${"1+".repeat(300)}1}`)).toThrow(/more than 600/);
  expect(evaluate(`\${${"1+".repeat(299)}1}`)).toBe(300n);
  expect(evaluate(`\${${"true&&".repeat(299)}true}`)).toBe(true);
  expect(evaluate(`\${order${".a".repeat(299)}}`)).toBe(null);
});
