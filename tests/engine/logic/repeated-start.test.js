// A client that has waited long enough sends its start again, often to another node.
import { afterAll, expect, test } from "vitest";
import { createApi } from "../../../server/api/api.ts";
import { createContext } from "../../../server/boot/context.ts";
import { basic, useApi } from "../../support/api.js";
import { onPostgres } from "../../support/databases.js";
import { gate } from "../services/jobs/workshop.js";
import { http, logic, usePlant, write } from "./plant.js";

onPostgres((database) => {
  const plant = usePlant(database);
  const api = useApi(database, {});
  const contexts = [];
  afterAll(async () => {
    for (const { live, engine } of contexts) await Promise.all([live.close(), engine.connectors.dataSources.close()]);
  });

  /** Each call goes to a node of its own. */
  function send(path, key) {
    const { dataSources, allowedHosts } = plant.options;
    contexts.push(createContext({ database, secret: "a secret for tests", dataSources, allowedHosts }));
    const headers = { authorization: basic("admin"), "idempotency-key": key };
    return createApi(contexts.at(-1))
      .request(`/api/v1${path}`, { method: "POST", headers, body: '{"process": "logic"}' })
      .then(async (response) => [response.status, (await response.json()).id]);
  }
  const publish = () => api.publish(logic([http("ask", plant.service.url), write("row")]));

  test.each(["/runs", "/requests"])("sent to %s several times at once, it writes once", async (path) => {
    await publish();
    const answers = await Promise.all(Array.from({ length: 4 }, () => send(path, path)));
    expect(answers).toEqual(Array(4).fill([201, answers[0][1]]));
    expect([await plant.books.notes(), plant.service.calls.length]).toEqual([["row"], 1]);
  });

  test("a repeat takes the place of one that fails, with the same keys", async () => {
    await publish();
    const held = gate();
    plant.service.answer = (_, response) => held.pass().then(() => response.writeHead(503).end());
    const first = send("/runs", "failing");
    await held.reached();
    const second = send("/runs", "failing");
    plant.service.answer = () => ({});
    held.open();
    expect([(await first)[0], (await second)[0], await plant.books.notes()]).toEqual([422, 201, ["row"]]);
    expect(new Set(plant.service.calls.map(({ headers }) => headers["idempotency-key"])).size).toBe(1);
  });

  test("and of one whose node has died", async () => {
    await publish();
    await send("/runs", "dead");
    await database.sql`update receipt set status = 0, created_at = now() - interval '15 seconds' where key = 'dead'`;
    expect([(await send("/runs", "dead"))[0], plant.service.calls.length]).toEqual([201, 2]);
  });
});
