import { once } from "node:events";
import { createAdaptorServer } from "@hono/node-server";
import { afterAll, beforeAll, expect } from "vitest";
import { canonicalJson, parseJson } from "../../../../engine/base/json.ts";
import { basic, useApi } from "../../../support/api.js";
import { movableClock } from "../../../support/clock.js";

/** `{ amount: 5 }` as `{ amount: { value: 5 } }`. */
export const untyped = (values = {}) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));

export function formOf(files, fields = {}) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  for (const [name, content] of Object.entries(files)) form.append(name, new Blob([content]), name);
  return form;
}

/** Calls `/engine-rest` at `base()` with these headers. Integers past 2^53 are bigints, both ways. */
export function clientOf(base, headers) {
  const client = {
    /** A body that is text, bytes or a form is sent as it is. */
    async call(method, path, body) {
      const isJson = body?.constructor === Object;
      const response = await fetch(base() + path, { method, headers, body: isJson ? canonicalJson(body) : body });
      const bytes = Buffer.from(await response.arrayBuffer());
      const text = bytes.toString();
      const json = response.headers.get("content-type") === "application/json" ? parseJson(text) : undefined;
      return { status: response.status, headers: response.headers, bytes, text, body: json };
    },

    async ok(method, path, body) {
      const answer = await client.call(method, path, body);
      expect(answer.status, `${method} ${path}: ${answer.text}`).toBe(answer.text ? 200 : 204);
      return answer.body;
    },
    get: (path, filters) => client.ok("GET", filters ? `${path}?${new URLSearchParams(filters)}` : path),
    post: (path, body) => client.ok("POST", path, body),
    put: (path, body) => client.ok("PUT", path, body),
    delete: (path) => client.ok("DELETE", path),

    /** Like `"404 InvalidRequestException: There is no…"`. It also checks the error's shape. */
    async refusal(method, path, body) {
      const answer = await client.call(method, path, body);
      expect(answer.body, `${method} ${path}: ${answer.status} ${answer.text}`).toMatchObject({
        type: expect.any(String),
        message: expect.any(String),
        code: expect.toBeOneOf([0, null]),
      });
      return `${answer.status} ${answer.body.type}: ${answer.body.message}`;
    },

    /** Answers with the file's first process definition. */
    async deploy(xml, fields) {
      const deployment = await client.post("/deployment/create", formOf({ "model.bpmn": xml }, fields));
      return Object.values(deployment.deployedProcessDefinitions)[0];
    },
    start: ({ id }, values, more) =>
      client.post(`/process-definition/${id}/start`, { variables: untyped(values), ...more }),
    /** Deploys and starts. */
    run: async (xml, values, more) => client.start(await client.deploy(xml), values, more),
    tasksOf: ({ id }, filters) => client.get("/task", { processInstanceId: id, ...filters }),
    stepsOf: async (instance) => (await client.tasksOf(instance)).map((task) => task.taskDefinitionKey).sort(),
    fetch: (topicName, { topic, ...more } = {}) =>
      client.post("/external-task/fetchAndLock", {
        workerId: "w1",
        maxTasks: 10,
        topics: [{ topicName, lockDuration: 60_000, ...topic }],
        ...more,
      }),
  };
  return client;
}

/** `/engine-rest` over HTTP on the suite's database, as `admin`, under a clock that the test moves. */
export function useRest(database, people, options) {
  const clock = movableClock();
  const api = useApi(database, people, { clock, ...options });
  let server;
  const url = () => `http://127.0.0.1:${server.address().port}/engine-rest`;
  beforeAll(async () => {
    server = createAdaptorServer({ fetch: api.app.fetch, overrideGlobalObjects: false });
    await once(server.listen(0, "127.0.0.1"), "listening");
  });
  afterAll(() => {
    api.context.engine.wakeups.close();
    server.close().closeAllConnections();
  });
  const withHeaders = (headers) => clientOf(url, headers);
  const as = (person) => withHeaders({ authorization: basic(person) });
  const asService = async (id, account) => withHeaders((await api.serviceAccount(id, account)).headers);
  return { ...as("admin"), api, clock, url, as, asService, withHeaders };
}
