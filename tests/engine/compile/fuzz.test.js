// Whatever is read, the answer is a finding or a refusal, and never a fault. SEED and RUNS make a longer search.
import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Expression } from "../../../engine/expressions/expression.ts";
import { functions } from "../../../engine/expressions/functions.ts";
import { ExpressionError } from "../../../engine/expressions/syntax.ts";
import { Decimal } from "../../../engine/index.ts";
import { search } from "../../support/fuzzing.js";
import { read } from "../../support/reading.js";

const oneOf = (text) => fc.constantFrom(...text.split(" "));

const files = readdirSync("examples/processes").map((name) => readFileSync(`examples/processes/${name}`, "utf8"));
const tags = oneOf(
  "startEvent endEvent userTask serviceTask scriptTask sendTask receiveTask callActivity subProcess transaction boundaryEvent intermediateCatchEvent intermediateThrowEvent exclusiveGateway parallelGateway inclusiveGateway eventBasedGateway complexGateway sequenceFlow process association constructor",
);
const parts = fc.tuple(
  oneOf(
    "timerEventDefinition errorEventDefinition signalEventDefinition messageEventDefinition linkEventDefinition compensateEventDefinition cancelEventDefinition terminateEventDefinition conditionalEventDefinition escalationEventDefinition multiInstanceLoopCharacteristics standardLoopCharacteristics conditionExpression extensionElements countersign:step countersign:form countersign:component countersign:settings countersign:approvers",
  ),
  oneOf('{} [] null ${ ${x} 0 {"fields":[null]} {"__proto__":1} {"kind":"sql"} PT1H'),
);
const oddText = oneOf(
  "__proto__ constructor start end -1 1e999 1e999999999 99999999999999999999 ${ ${a.b(} ${x} &#0; &nope; &#x1F4A5; 审批 true  ",
);

/** Changes the nth match of a pattern. */
const at = (pattern, replacement) =>
  fc.tuple(fc.nat(), replacement).map(([pick, text]) => (xml) => {
    const found = [...xml.matchAll(pattern)];
    const match = found[pick % found.length];
    if (!match) return xml;
    const [start, end] = [match.index, match.index + match[0].length];
    return xml.slice(0, start) + (typeof text === "function" ? text(match[0], found) : text) + xml.slice(end);
  });
const anotherMatch = fc.nat().map((pick) => (_, found) => found[pick % found.length][0]);

const mutation = fc.oneof(
  { weight: 4, arbitrary: at(/(?<=(?:Ref|default)=")[^"]*/g, anotherMatch) },
  { weight: 3, arbitrary: at(/(?<=<)(?:endEvent|\w+Gateway|sequenceFlow)(?= [^<>]*\/>)/g, tags) },
  { weight: 3, arbitrary: at(/<sequenceFlow [^<>]*\/>/g, fc.constant("")) },
  {
    weight: 3,
    arbitrary: at(
      /(?=<\/(?:\w+Task|\w+Event|extensionElements)>)/g,
      parts.map(([tag, text]) => `<${tag}>${text}</${tag}>`),
    ),
  },
  { weight: 3, arbitrary: at(/(?<==")[^"]*/g, oddText) },
  { weight: 2, arbitrary: at(/(?<=": )(?:"[^"]*"|\w+)/g, oneOf('null [] {} -1 1e999 "" "__proto__" true')) },
  at(/\s\w+="[^"]*"/g, fc.constant("")),
  at(/[<>"&/]/g, fc.string({ unit: "binary", maxLength: 3 })),
);

test("the BPMN reader", () => {
  const outcomes = new Set();
  const holds = fc.property(
    fc.constantFrom(...files),
    fc.array(mutation, { minLength: 1, maxLength: 4 }),
    (file, changes) => {
      const { findings, processes } = read(changes.reduce((xml, change) => change(xml), file));
      for (const { rule, line, message } of findings) {
        expect(line, message).toBeGreaterThan(0);
        expect(message).not.toMatch(/undefined(?!\))|\[object Object]/);
        outcomes.add(rule);
      }
      if (!processes.length) expect(findings.map(({ severity }) => severity)).toContain("error");
    },
  );
  fc.assert(holds, search(250));
  expect(outcomes.size, "it gets past the XML parser").toBeGreaterThan(8);
});

const variables = new Map(
  Object.entries({
    n: 5n,
    x: 0.5,
    price: new Decimal("0.1"),
    no: null,
    name: "Ana",
    day: new Date(0),
    list: ["a", 1],
    map: { a: [] },
  }),
);
const environment = {
  resolve: (name) => variables.get(name),
  verdictOf: () => null,
  moment: { now: new Date(0), timeZone: "UTC" },
};
const members = oneOf(
  "a constructor __proto__ toString valueOf then length size get contains indexOf substring replace split concat plusDays minusYears getTime before compareTo equals intValue longValue asText path prop elements keySet getOrDefault",
);
const { wellFormed } = fc.letrec((tie) => {
  const part = tie("wellFormed");
  const args = fc.array(part, { maxLength: 3 });
  const written = (template, ...arbitraries) => fc.tuple(...arbitraries).map((values) => template(...values));
  return {
    wellFormed: fc.oneof(
      { maxDepth: 3 },
      oneOf(
        `${[...variables.keys()].join(" ")} 0 -1 1e308 9223372036854775807 '' '1e9999' 'NaN' '2030-02-30' true null unset`,
      ),
      written((a, sign, b) => `(${a} ${sign} ${b})`, part, oneOf("+ - * / % == != < >= && ||"), part),
      written((sign, a) => `(${sign} ${a})`, oneOf("- ! empty"), part),
      written((a, b, c) => `(${a} ? ${b} : ${c})`, part, part, part),
      written((a, b) => `(${a})[${b}]`, part, part),
      written((a, name) => `(${a}).${name}`, part, members),
      written((a, name, list) => `(${a}).${name}(${list})`, part, members, args),
      written((name, list) => `${name}(${list})`, fc.constantFrom(...functions.keys()), args),
    ),
  };
});
const soup = fc
  .array(oneOf("${ #{ } ( ) [ ] . , ? : ' \" \\ n list 1 .5e - ! = & empty div 金 \u0000"), { maxLength: 12 })
  .map((signs) => signs.join(""));

test("the expression translator", () => {
  let evaluated = 0;
  const holds = fc.property(fc.oneof({ weight: 4, arbitrary: wellFormed }, soup), (text) => {
    let value;
    try {
      value = new Expression(`\${${text}}`).evaluate(environment);
    } catch (error) {
      if (error instanceof ExpressionError) return;
      throw error;
    }
    evaluated++;
    expect(typeof value, "nothing of the host's gets out").not.toBeOneOf(["function", "undefined", "symbol"]);
    expect(value).not.toBe(Object.prototype);
    if (value instanceof Date) expect(value.getTime()).not.toBeNaN();
  });
  fc.assert(holds, search(5000));
  expect(evaluated).toBeGreaterThan(1000);
});
