import { describe, expect, test } from "vitest";
import { Decimal } from "../../../engine/index.ts";
import { onDatabase } from "../../support/databases.js";
import { serviceTask, start, straight } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";
import { model, path } from "./drawing.js";

const variables = {
  name: " Ana ",
  list: ["a", "b", 3],
  order: { total: 12, paid: true, lines: [{ sku: "x" }] },
  due: new Date("2030-01-31T09:00:00Z"),
  price: new Decimal("0.1"),
  nothing: null,
  json: '{"a":{"b":2}}',
};

onDatabase((database) => {
  const office = useOffice(database);
  async function evaluate(source, more) {
    const xml = straight("sums", serviceTask("sum", `\${${source}}`, { "flowable:resultVariable": "result" }));
    return (await (await office.start(xml, { ...variables, ...more })).variables()).result;
  }

  test.each([
    ["name.trim().toUpperCase().substring(1)", "NA"],
    ["name.trim().equalsIgnoreCase('ANA') && name.contains('n') && !name.isBlank()", true],
    ["'a.b'.replace('.', '$&')", "a$&b"],
    ["'ab'.replace('', '-')", "-a-b-"],
    ["'a|b||'.split('\\\\|')", ["a", "b"]],
    ["list.size() + list.indexOf('b')", 4n],
    ["list.contains(3) && !list.contains('3')", true],
    ["order.containsKey('total') && order.getOrDefault('tax', 0) == 0", true],
    ["execution.getVariable('order').getTotal() == 12", true],
    ["order.path('lines').get(0).get('sku').asText()", "x"],
    ["S(json).prop('a').prop('b').numberValue() == 2", true],
    ["due.plusMonths(1)", new Date("2030-02-28T09:00:00Z")],
    ["due.before(due.plusSeconds(1))", true],
    ["price.compareTo(0.2)", -1n],
    ["nothing.size()", null],
    ["variables:getOrDefault(unset, 5)", 5n],
    ["vars:contains(list, 'a', 3) && !var:containsAny(list, 'z') && vars:empty(unset)", true],
    ["execution.getVariable('unset') == null && execution.hasVariable('nothing')", true],
    ["vars:ne(name, 'x') && !vars:ne(unset, 'x') && !vars:eq(unset, 'x')", true],
    ["vars:eq(unset, null) && !vars:eq(name, 1) && vars:eq(price, 0.1)", true],
    ["execution.currentActivityId", "sum"],
    ["currentUser()", "rita"],
  ])("%s", async (source, expected) => {
    expect(await evaluate(source)).toEqual(expected);
  });

  test.each([
    ["name.split('(a+)+')", "is not a plain separator"],
    ["due.plusYears(9000)", "outside the years 1 to 9999"],
    ["long.replace('x', long)", "longer than 1000000 characters"],
  ])("%s is refused", async (source, reason) => {
    expect((await refusalOf(evaluate(source, { long: "x".repeat(50_000) }))).message).toContain(reason);
  });

  test.each(["${text}${text}", "${text.concat(text)}"])(
    "a loop that doubles a text by %s ends at the limit",
    async (source) => {
      const double = serviceTask("double", source, { "flowable:resultVariable": "text" });
      const refusal = await refusalOf(office.start(model("doubling", path(start(), double, "double")), { text: "x" }));
      expect(refusal.message).toContain("longer than 1000000 characters");
    },
  );

  describe("nothing of JavaScript can be reached", () => {
    const keys = ["constructor", "__proto__", "prototype", "valueOf", "__defineGetter__", "properties", "methods"];
    // A method on a bare name would be taken for a bean's, and never be evaluated.
    const targets = [
      ...["name", "list", "order", "due", "price"].map((name) => `vars:get(${name})`),
      "execution.processInstance",
    ];
    const outcomeOf = (source) => evaluate(source).catch(({ code }) => code);

    test.each(targets)("through the members of %s", async (target) => {
      for (const key of keys) {
        for (const source of [`${target}['${key}']`, `${target}.${key}()`])
          expect(await outcomeOf(source), source).toBeOneOf([null, "expression-failed"]);
      }
    });

    test.each(["process", "globalThis", "constructor", "__proto__", "frame", "c0"])("by the name %s", async (name) => {
      expect(await refusalOf(evaluate(name))).toMatchObject({ code: "unknown-variable", variable: name });
    });

    test("by getters, or by a variable or key named __proto__", async () => {
      expect(await evaluate("execution.getVariable('order').getConstructor()")).toBe(null);
      expect(await evaluate("order.get('__proto__')")).toBe(null);
      expect(
        await evaluate("execution.setVariable('__proto__', order) == null ? execution.getVariables().total : 0"),
      ).toBe(null);
      expect({}.total).toBeUndefined();
    });
  });
});
