import { expect, test } from "vitest";
import { readSettings } from "../../../server/platform/settings.ts";
import {
  catchEvent,
  element,
  extensions,
  externalTask,
  serviceTask,
  stepSettings,
  timeDuration,
} from "../../support/models.js";
import { errorsIn, read } from "../../support/reading.js";
import { call, file, message, process, subProcess, task, text, through } from "../elements/drawing.js";
import {
  assign,
  component,
  flowableTask,
  http,
  logic,
  script,
  settings,
  sql,
  table,
  transaction,
  write,
} from "./plant.js";

const messagesFor = (...parts) => errorsIn(logic(parts)).map(({ message }) => message);
const modelOf = (xml) => read(xml).processes[0].model;

test.each([
  ["a user task", task("wait")],
  ["a timer", catchEvent("wait", timeDuration("PT1S"))],
  ["a message", catchEvent("wait", message("go"))],
  ["a receive task", element("receiveTask", { id: "wait" })],
  ["an external task", externalTask("wait", "topic")],
  ["an async task", serviceTask("wait", "${1}", { "flowable:async": true })],
])("%s inside a database transaction is a finding, and outside one it is not", (_, wait) => {
  const nested = subProcess("block", through("block", wait));
  const found = (name) => [
    { elementId: "wait", message: expect.stringContaining(`waits inside the database transaction "${name}"`) },
  ];
  expect(errorsIn(logic([transaction("both", [write("a"), nested])]))).toMatchObject(found("both"));
  expect(errorsIn(logic([write("a"), nested], { transactional: true }))).toMatchObject(found("logic"));
  expect(errorsIn(logic([transaction("both", [write("a")]), nested]))).toEqual([]);
  // BPMN's own transaction, which compensation undoes.
  expect(
    errorsIn(file(process("plain", through("all", transaction("booking", [call("ask", "other"), nested]))))),
  ).toEqual([]);
});

const byId = [{ column: "id", operator: "=", value: "${id}" }];

test.each([
  ["needs a filter", table("t", { operation: "delete" }), table("t", { operation: "delete", filters: byId })],
  [
    "needs a filter",
    table("t", { operation: "update", values: { a: 1 } }),
    table("t", { operation: "update", values: { a: 1 }, filters: byId }),
  ],
  [
    "inside quotes",
    sql("s", "select * from t where a like '%${a}%'"),
    sql("s", "select * from t where a like '%' || ${a} || 'it''s'"),
  ],
  ["inside quotes", sql("s", "select $q$ ${a} $q$"), sql("s", "select $q$ ' $1 ; $q$, e'\\'', ${a} -- it's")],
  ["such as $1", sql("s", "select $1"), sql("s", "select a$1 from t")],
  ["more than one", sql("s", "select 1; commit"), sql("s", "select ';x';")],
  ["must begin with", sql("s", "/* select */ commit"), sql("s", "/* commit */ (select 1)")],
  ["must begin with", sql("s", "/* /* */ select */ commit"), sql("s", "with a as (select 1) table a")],
  ["a secret can only stand alone", assign("a", { copy: "${secret('token')}" }), http("h", "${secret('url')}/x")],
  ["a secret can only stand alone", http("h", "${secret('url').trim()}"), http("h", 'http://h/?k=${secret("k")}')],
  [
    "only an output",
    http("h", "http://h/${execution.setVariable('a', 1)}"),
    http("h", "http://h/${execution.getVariable('a')}"),
  ],
  ["is missing", sql("s", "select ${a"), sql("s", "select '\\${a'")],
  ["skip condition is text", assign("a", {}, { skip: "amount < 5" }), assign("a", {}, { skip: "${amount < 5}" })],
  ["Unrecognized key", assign("a", {}, { timeout: 5 }), assign("a", {}, { timeoutMs: 5 })],
  [
    "cannot be read",
    element("serviceTask", { id: "s" }, extensions(text("countersign:component", "{"))),
    component("s", { type: "assign" }),
  ],
  [
    "needs its settings",
    element("SQLTask", { id: "s" }),
    element("sqlTask", { id: "s" }, settings({ dataSource: "a", statement: "select 1" })),
  ],
  [
    "cannot be a component",
    task("ana", settings({ timeoutMs: 5 })),
    call("c", "other", {}, settings({ timeoutMs: 5 })),
  ],
])("a component is refused with %j, and accepted once mended", (reason, wrong, right) => {
  expect(messagesFor(wrong)).toEqual([expect.stringContaining(reason)]);
  expect(messagesFor(right)).toEqual([]);
});

test("a start form asks for what components read, and not for what they set or call their own", () => {
  const xml = logic([
    sql("budget", "select left from budget where team = ${team} and year = ${year}", {
      inputs: { year: "${now()}" },
      outputs: { left: "${result.row.left}" },
    }),
    script("tax", "execution.setVariable('tax', 1)"),
    flowableTask("erp", "http", { requestMethod: "GET", requestUrl: "http://erp/${order}" }),
    assign("sum", { rest: "${left - amount - tax}${erpResponseBody}${idempotencyKey}" }, { skip: "${isExempt}" }),
  ]);
  expect(modelOf(xml).start.form.map(({ name }) => name)).toEqual(["team", "order", "amount"]);
});

test("what a component makes of a hidden field is hidden with it", () => {
  const hiding = task("ana", extensions(stepSettings({ fields: [{ name: "salary", access: "hidden" }] })));
  const parts = [
    sql("band", "select ${salary} / 1000 as n", { outputs: { band: "${result.row.n}" } }),
    assign("set", { copy: "${band}", plain: "${team}" }),
  ];
  expect([...modelOf(logic([...parts, hiding])).nodes.get("ana").hidden]).toEqual(["salary", "band", "copy"]);
});

test("a Flowable task that names Java code or lacks a field is still for an admin to bind", () => {
  const fields = { requestMethod: "GET", requestUrl: "http://erp" };
  const handled = flowableTask("a", "http", fields).replace(
    "</extensionElements>",
    '<flowable:httpResponseHandler class="X" />$&',
  );
  const tasks = [handled, flowableTask("b", "mail", { to: "a@example.com" }), flowableTask("c", "http", fields)];
  expect(modelOf(logic(tasks)).unbound).toEqual(["http:a", "mail:b"]);
});

test("data sources and secrets are read from the environment, and the cookie key is none of them", () => {
  const given = {
    COUNTERSIGN_DATA_SOURCE_BOOKS: "postgres://db/books",
    COUNTERSIGN_SECRET_ERP_KEY: "k",
    COUNTERSIGN_SECRET: "c".repeat(32),
  };
  const { dataSources, secrets } = readSettings(given);
  expect([dataSources, secrets]).toEqual([{ BOOKS: "postgres://db/books" }, { ERP_KEY: "k" }]);
});
