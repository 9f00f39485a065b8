// Whatever JSON a caller sends, the answer is a result or a refusal, and never a fault. SEED and RUNS make a longer search.
import fc from "fast-check";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { routes } from "../../../server/api/engine-rest/app.ts";
import { log } from "../../../server/platform/log.ts";
import { basic, useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { numeral, search } from "../../support/fuzzing.js";
import { bpmn, chain, element, end, exclusive, flow, form, start, userTask } from "../../support/models.js";

const columns = [
  { name: "price", type: "money", currency: "EUR" },
  { name: "count", type: "integer" },
  { name: "sum", type: "number", product: ["price", "count"] },
];
const model = bpmn(
  "order",
  start(
    form(
      { name: "amount", type: "money", currency: "EUR" },
      { name: "rate", type: "number" },
      { name: "note", type: "text" },
      { name: "lines", type: "lines", columns },
      { name: "total", type: "total", of: "lines", column: "sum" },
    ),
  ),
  exclusive("size", "size-check"),
  userTask("check", "admin", { name: "${amount * rate} ${S(note)} ${note + 1}" }),
  element("serviceTask", { id: "ship", "camunda:type": "external", "camunda:topic": "ship" }),
  end(),
  chain("start", "size", "check", "end"),
  flow("size", "ship", "${not empty amount and amount > 100}"),
  flow("ship", "end"),
);

const order = { amount: 5, rate: 2, note: "7", lines: [{ price: 1.5, count: 2 }] };
const variables = {
  amount: { value: 5 },
  rate: { value: 2, type: "Double" },
  note: { value: "7", type: "String" },
  lines: { value: '[{"price": 1.5, "count": 2}]', type: "Json" },
  serial: { value: 1, type: "Long", valueInfo: { transient: false } },
};
const condition = [{ name: "amount", operator: "gteq", value: 5 }];

/** Calls that succeed as they stand. `{task}` and `{request}` are those of a request that is open. */
const calls = [
  ["POST /api/v1/requests", { process: "order", variables: order }],
  ["POST /api/v1/tasks/{task}/complete", { comment: "Fine", revision: 1 }],
  ["POST /engine-rest/process-definition/key/order/start", { businessKey: "a", variables }],
  ["POST /engine-rest/process-instance/{request}/variables", { modifications: variables, deletions: ["old"] }],
  ["PUT /engine-rest/process-instance/{request}/variables/extra", { value: 1, type: "Integer" }],
  ["POST /engine-rest/task/{task}/complete", { variables, withVariablesInReturn: true }],
  [
    "POST /engine-rest/task",
    { minPriority: 1, processVariables: condition, sorting: [{ sortBy: "id", sortOrder: "asc" }] },
  ],
  ["POST /engine-rest/history/process-instance", { variables: condition, processInstanceIds: ["a"] }],
  ["POST /engine-rest/signal", { name: "alarm", variables }],
  [
    "POST /engine-rest/external-task/fetchAndLock",
    {
      workerId: "w",
      maxTasks: 1,
      topics: [{ topicName: "ship", lockDuration: 1000, processVariables: { amount: 5 } }],
    },
  ],
];

const oddJson = fc.oneof(
  { weight: 4, arbitrary: numeral },
  { weight: 3, arbitrary: numeral.map((text) => `"${text}"`) },
  numeral.map((text) => `"[${text}]"`),
  fc.json({ maxDepth: 2 }),
  fc.constantFrom(
    '"\\u0000"',
    '"\\ud83d"',
    '{"__proto__": 1}',
    '{"toString": 1}',
    "[[]]",
    `"${"a".repeat(5000)}"`,
    "nul",
  ),
  fc.constantFrom(49, 60, 5000).map((depth) => "[".repeat(depth) + "]".repeat(depth)),
);

/** The body's JSON, with `odd` in place of its nth value. */
function withOdd(body, pick, odd) {
  let values = 0;
  JSON.stringify(body, (_, value) => {
    values++;
    return value;
  });
  let left = pick % values;
  return JSON.stringify(body, (_, value) => (left-- === 0 ? "odd" : value)).replace('"odd"', () => odd);
}

onDatabase((database) => {
  const api = useApi(database, {});
  let open;
  beforeAll(() => api.publish(model));

  async function send(line, body) {
    const errors = vi.spyOn(log, "error").mockImplementation(() => {});
    onTestFinished(() => errors.mockRestore());
    open ??= await api.start("order", order);
    const [method, path] = line.replace("{task}", open.tasks[0].id).replace("{request}", open.id).split(" ");
    const response = await api.app.request(path, { method, body, headers: { authorization: basic("admin") } });
    const answer = await response.text();
    // Camunda's status for a refusal is 500 too, but only a fault is logged.
    expect(errors.mock.calls, `${line} ${body.slice(0, 2000)}`).toEqual([]);
    if (answer) JSON.parse(answer);
    if (response.ok && line.includes("{")) open = undefined;
    return response.ok;
  }

  test("the calls succeed as they stand", async () => {
    for (const [line, body] of calls) expect(await send(line, JSON.stringify(body)), line).toBe(true);
  });

  test("any one value of a call may be anything", async () => {
    const outcomes = [];
    const holds = fc.asyncProperty(fc.constantFrom(...calls), fc.nat(), oddJson, async ([line, body], pick, odd) => {
      outcomes.push(await send(line, withOdd(body, pick, odd)));
    });
    await fc.assert(holds, search(300));
    expect(outcomes.filter(Boolean).length, "some get past the readers").toBeGreaterThan(30);
  });

  test("every call of both APIs may be sent anything", async () => {
    const { paths } = (await api.get("admin", "/openapi.json")).body;
    const described = Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).flatMap(([method, { requestBody }]) => {
        const names = Object.keys(requestBody?.content["application/json"]?.schema.properties ?? {});
        return names.length ? [[`${method.toUpperCase()} /api/v1${path.replace("{id}", "none")}`, names]] : [];
      }),
    );
    const names = ["variables", "value", "workerId", "priority", "retries", "newDuration", "userId", "name", "duedate"];
    const translated = routes
      .filter(({ method, path }) => (method === "POST" || method === "PUT") && !path.includes("*"))
      .map(({ method, path }) => [`${method} /engine-rest${path.replace(/:\w+(\{.*?})?/g, "none")}`, names]);
    const holds = fc.asyncProperty(
      fc.constantFrom(...described, ...translated),
      fc.nat(),
      oddJson,
      async ([line, names], pick, odd) => void (await send(line, `{"${names[pick % names.length]}": ${odd}}`)),
    );
    await fc.assert(holds, search(200));
  });
});
