import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { inTemplate } from "../../../authoring/references/expressions.ts";
import { referencesIn, withDeleted, withRenamed } from "../../../authoring/references/fields.ts";
import { refersTo } from "../../../authoring/references/reference.ts";
import { inScript } from "../../../authoring/references/scripts.ts";
import { parseXmlText } from "../../../engine/xml/document.ts";
import { bpmn, definitions, element, extensions } from "../../support/models.js";

/** Code is written with `§` where the name stands. Elsewhere the old name is something else, and must stay. */
const spelt = (code, name) => code.replaceAll("§", name);

/** The code after a rename, and whether it may still read the old name. */
function renamed(walk, code, path, to, locals = new Map()) {
  const text = walk(code, locals, (each) => (!each.words && refersTo(each, path) ? to : undefined));
  let isLeft = false;
  walk(text, locals, (each) => {
    isLeft ||= refersTo(each, path);
  });
  return { text, isLeft };
}

const follows = (walk, path) => (code) =>
  expect(renamed(walk, spelt(code, path.at(-1)), path, "fresh")).toEqual({ text: spelt(code, "fresh"), isLeft: false });

describe("in an expression", () => {
  test.each([
    "sum ${§ > 5} \\${sum} #{'sum' + a.sum + sum() + §.days}",
    "${var:gt(§, 5) && vars:exists('§') && !empty §}",
    "${execution.getVariable(\"§\") + execution.getVariables()['§'] + execution.getVariables().§}",
    "${execution.setVariable('§', x ? § : 'sum')}",
    "${§ >= ? && ? == (?) || empty ?}",
  ])("a field: %s", follows(inTemplate, ["sum"]));

  test.each(["${items[0].§ + items[n]['§'] + items.get(1).§ + other[0].price + price}"])(
    "a column: %s",
    follows(inTemplate, ["items", "price"]),
  );

  test.each(["${kind == '§' || '§' != kind || var:eq(kind, '§') || kind.equals('§') || other == 'sick'}"])(
    "an option: %s",
    follows(inTemplate, ["kind", "sick"]),
  );

  test.each(["${sum = 5}", "${execution.getVariable(big ? 'sum' : 'other')}"])("%s is left, and reported", (code) => {
    expect(renamed(inTemplate, code, ["sum"], "fresh")).toEqual({ text: code, isLeft: true });
  });
});

describe("in a script", () => {
  test.each([
    "// sum\nreturn § * 2 + order.sum + 'sum' + `sum ${§}` + /sum/.source + ({ sum: 1 }).sum",
    "var sum = execution.getVariable('§'); execution.setVariable(\"§\", sum + 1)",
    "[1].map((sum) => sum + 2); function f(sum) { return sum } { let sum = 1; sum++ } f(§)",
    "const all = execution.getVariables(); all.§ + all['§'] + globalThis.§; execution.setVariables({ §: 1 })",
  ])("a field: %s", follows(inScript, ["sum"]));

  test.each([
    "items.reduce((sum, line) => sum + line.§, 0) + other.price + items[0].§ + items.at(-1)?.['§']",
    "const big = execution.getVariable('items').filter(function (it) { return it.§ > 5 }); big.map((it) => it.§)",
    "for (const line of items ?? []) total += line.§; for (let i = 0; i < items.length; i++) total += items[i].§",
    "items.toSorted((a, b) => a.§ - b.§).map(({ §: price }) => price)",
  ])("a column: %s", follows(inScript, ["items", "price"]));

  test.each([
    "if (kind === '§' || ['§', 'other'].includes(kind) || note === 'sick') 1",
    "const it = kind; switch (it) { case '§': break }",
  ])("an option: %s", follows(inScript, ["kind", "sick"]));

  test.each([
    ["f({ sum })", ["sum"], "net", "f({ sum: net })"],
    ["const net = sum * 0.8", ["sum"], "net", 'const net = execution.getVariable("net") * 0.8'],
    ["sum + 1", ["sum"], "default", 'execution.getVariable("default") + 1'],
    ["sum + 1", ["sum"], "Date", 'execution.getVariable("Date") + 1'],
    ["items.map(({ price }) => price)", ["items", "price"], "cost", "items.map(({ cost: price }) => price)"],
    ["kind == 'a'", ["kind", "a"], "it's", String.raw`kind == 'it\'s'`],
  ])("%s keeps its meaning", (code, path, to, text) => {
    expect(renamed(inScript, code, path, to)).toEqual({ text, isLeft: false });
  });

  test.each([
    ["['sum'].map((name) => execution.getVariable(name))", ["sum"]],
    ["eval('sum * 2')", ["sum"]],
    ["var sum = sum || 0", ["sum"]],
    ["sum +* 2", ["sum"]],
    ["const priceOf = (line) => line.price; items.map(priceOf)", ["items", "price"]],
    ["({ sick: 1 })[kind]", ["kind", "sick"]],
  ])("%s is left, and reported", (code, path) => {
    expect(renamed(inScript, code, path, "fresh")).toEqual({ text: code, isLeft: true });
  });
});

const json = (tag, value) => element(`countersign:${tag}`, {}, `<![CDATA[${JSON.stringify(value)}]]>`);
const task = (id, attributes, ...inside) => element("userTask", { id, ...attributes }, inside);
const component = (settings) => element("serviceTask", { id: "work" }, extensions(json("component", settings)));
const condition = (text, attributes) =>
  element("sequenceFlow", { id: "way", name: "${sum}" }, element("conditionExpression", attributes, text));
const form = (id, ...fields) => element("startEvent", { id }, extensions(json("form", { fields })));
const pairs = (value) => [{ name: "sum", value }];
const loop = (attributes) => element("multiInstanceLoopCharacteristics", attributes);

describe("in a file", () => {
  const reaches = (path) => (_, part) => {
    const file = (name) => spelt(bpmn("p", part), name);
    expect(withRenamed(file(path.at(-1)), path, "fresh")).toBe(file("fresh"));
  };

  test.each([
    ["a condition", condition("${§ &#62; 5}")],
    ["a condition in JavaScript", condition("§ == 5", { language: "javascript" })],
    ["a form", form("s", { name: "§" }, { name: "b", label: "sum", when: { field: "§" }, product: ["§", "c"] })],
    ["a title and a summary", `<startEvent countersign:titleField="§" countersign:summaryFields="a § sums" />`],
    ["a task's words and people", task("t", { name: "${§}", "camunda:candidateUsers": "sum,${§}" })],
    [
      "approvers",
      task(
        "t",
        {},
        extensions(
          `<countersign:approvers><countersign:field ref="§" /><countersign:group ref="sum" /></countersign:approvers>`,
        ),
      ),
    ],
    [
      "field rules",
      task("t", {}, extensions(json("step", { guards: ["§"], fields: [{ name: "§" }], answers: [{ name: "§" }] }))),
    ],
    [
      "a peer's form",
      task("t", {}, extensions(`<flowable:formProperty id="sum" variable="§" /><flowable:formProperty id="§" />`)),
    ],
    [
      "a collection",
      task(
        "t",
        { "flowable:assignee": "${sum}" },
        loop({ "flowable:collection": "§", "flowable:elementVariable": "sum" }),
      ),
    ],
    [
      "a call",
      element(
        "callActivity",
        { id: "c" },
        extensions(`<camunda:in source="§" target="sum" /><camunda:out sourceExpression="\${sum}" target="§" />`),
      ),
    ],
    [
      "a timer",
      element("boundaryEvent", { id: "b" }, "<timerEventDefinition><timeDate>${§}</timeDate></timerEventDefinition>"),
    ],
    ["a script task", element("scriptTask", { id: "s", scriptFormat: "js" }, "<script><![CDATA[§ < 1]]></script>")],
    [
      "a listener",
      task(
        "t",
        {},
        extensions(
          `<camunda:taskListener><camunda:script scriptFormat="javascript">§</camunda:script></camunda:taskListener>`,
        ),
      ),
    ],
    ["HTTP", component({ type: "http", url: "/sum/${§}", headers: pairs("${§}"), json: pairs("${§}"), skip: "${§}" })],
    ["SQL", component({ type: "sql", statement: "select sum(a) where b = ${§}" })],
    ["a table", component({ type: "table", values: pairs("${§}"), filters: [{ column: "sum", value: "${§}" }] })],
    ["mail", component({ type: "mail", to: "${§}", subject: "${§}", text: "${§}", html: "<b>${§}</b>" })],
    [
      "an input that hides it",
      component({ type: "script", inputs: pairs("${§}"), source: "sum", outputs: [{ name: "§", value: "${sum}" }] }),
    ],
    ["the process", extensions(json("flow", { outputs: ["§"] }), json("show", { variables: [{ name: "§" }] }))],
  ])("a field is renamed in %s", reaches(["sum"]));

  const columns = [{ name: "§" }, { name: "total", product: ["§", "n"], when: { field: "§" } }];
  test.each([
    ["a form", form("s", { name: "items", columns }, { name: "price", of: "items", column: "§" })],
    [
      "a loop",
      task("t", { name: "${line.§}" }, loop({ "camunda:collection": "${items}", "camunda:elementVariable": "line" })),
    ],
    ["a script's input", component({ type: "script", inputs: pairs("${items}"), source: "sum[0].§" })],
  ])("a column is renamed in %s", reaches(["items", "price"]));

  const kind = { name: "kind", type: "choice", options: [{ value: "§", label: "sick" }], initial: "§" };
  test.each([
    ["a form", form("s", kind, { name: "note", when: { field: "kind", is: ["§"] } })],
    ["a step's answers", task("t", {}, extensions(json("step", { answers: [{ name: "kind", yes: ["§"] }] })))],
  ])("an option is renamed in %s", reaches(["kind", "sick"]));

  test("a name that a loop or an input would capture is not written, so the old one is still found", () => {
    const xml = bpmn(
      "p",
      component({ type: "assign", inputs: [{ name: "net", value: "1" }], outputs: [{ name: "a", value: "${sum}" }] }),
    );
    expect(withRenamed(xml, ["sum"], "net")).toBe(xml);
    expect(referencesIn(parseXmlText(xml)).map(({ path }) => path[0])).toContain("sum");
  });

  test("another process of the file is left alone", () => {
    const both = (name) =>
      definitions(
        element("process", { id: "a" }, form("s", { name })),
        element("process", { id: "b" }, form("t", { name: "sum" })),
      );
    expect(withRenamed(both("sum"), ["sum"], "net", "a")).toBe(both("net"));
  });

  test("settings of any shape or depth are walked, and left as they are", () => {
    const key = fc.constantFrom(
      ..."fields name label when field is options value columns of guards answers inputs source toString".split(" "),
    );
    const { any } = fc.letrec((tie) => ({
      any: fc.oneof(
        { depthSize: "small" },
        fc.constantFrom(null, 1, "", "a", "${a"),
        fc.array(tie("any"), { maxLength: 2 }),
        fc.dictionary(key, tie("any"), { maxKeys: 4 }),
      ),
    }));
    const stays = (xml) => expect(withRenamed(xml, ["sum"], "net")).toBe(xml);
    const everywhere = (value) => bpmn("p", extensions(["form", "step", "component"].map((tag) => json(tag, value))));
    fc.assert(
      fc.property(any, (value) => void stays(everywhere({ fields: [value], inputs: [value], guards: value }))),
      { seed: 1, numRuns: 200 },
    );
    stays(everywhere("deep").replaceAll('"deep"', `${"[".repeat(20_000)}${"]".repeat(20_000)}`));
    stays(bpmn("p", component({ type: "script", source: `a${".b".repeat(40_000)}` })));
  });

  test("a deleted field leaves every list, and no expression", () => {
    const file = (fields, summary, step, asked) =>
      bpmn(
        "p",
        form("s", ...fields).replace('id="s"', `id="s"${summary}`),
        task(
          "t",
          {},
          extensions(
            json("step", step),
            `<countersign:approvers>${asked}<countersign:manager /></countersign:approvers>`,
          ),
        ),
        condition("${sum == 1}"),
      );
    const before = file(
      [{ name: "sum" }, { name: "b", when: { field: "sum" } }],
      ' countersign:titleField="sum"',
      { guards: ["sum"], fields: [{ name: "sum" }] },
      '<countersign:field ref="sum" />',
    );
    expect(withDeleted(before, [["sum"]], "s")).toBe(file([{ name: "b" }], "", { fields: [] }, ""));
  });
});
