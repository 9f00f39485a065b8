import { expect, test } from "vitest";
import { z } from "zod";
import { createApi } from "../../../../server/api/api.ts";
import { createContext } from "../../../../server/boot/context.ts";
import { serverPool } from "../../../../server/platform/database/pool.ts";
import { useApi } from "../../../support/api.js";
import { onDatabase, onPostgres } from "../../../support/databases.js";
import { committee, policy } from "../../../support/models.js";

onDatabase((database) => {
  const api = useApi(database, {});

  test("health needs no credentials", async () => {
    expect((await api.app.request("/api/health")).status).toBe(200);
  });

  test("the OpenAPI document lists exactly the calls that are served", async () => {
    const { paths } = (await api.get(undefined, "/openapi.json")).body;
    const described = Object.entries(paths).flatMap(([path, calls]) =>
      Object.keys(calls).map((method) => `${method.toUpperCase()} /api/v1${path.replace("{id}", ":id")}`),
    );
    const served = api.app.routes
      .filter(({ path }) => path.startsWith("/api/"))
      .map(({ method, path }) => `${method} ${path}`);
    const outside = ["GET /api/health", "GET /api/metrics", "GET /api/v1/openapi.json"];
    expect(new Set([...described, ...outside])).toEqual(new Set(served));
  });

  test("every list refuses a filter that it does not have, and one that is given twice", async () => {
    expect(await api.get("admin", "/requests?businessKey=nope")).toMatchObject({
      status: 400,
      body: { detail: expect.stringMatching(/no parameter "businessKey". It takes: .*status/) },
    });
    const { paths } = (await api.get(undefined, "/openapi.json")).body;
    for (const path of Object.keys(paths).filter((each) => paths[each].get))
      expect((await api.get("admin", `${path.replace("{id}", "any")}?colour=red`)).body.detail, path).toMatch("colour");
    for (const query of ["status=running&status=approved", "tenant=acme", "at=failed"])
      expect((await api.get("admin", `/requests?${query}`)).status, query).toBe(400);
  });

  test("the calls of flows take a tenant, also where an id says it all", async () => {
    for (const [method, path] of [
      ["DELETE", "/schedules/none"],
      ["DELETE", "/event-subscriptions/none"],
      ["GET", "/requests/none/components"],
    ])
      expect((await api.call("admin", method, `${path}?tenant=acme`)).status, path).toBe(404);
  });

  test("real answers fit the document's schemas", async () => {
    const { paths } = (await api.get(undefined, "/openapi.json")).body;
    const fitting = async (method, path, call) => {
      const { status, headers, body } = await call;
      const { content } = paths[path][method].responses[status < 400 ? status : "4XX"];
      expect(z.fromJSONSchema(content[headers.get("content-type")].schema).safeParse(body).error).toBeUndefined();
      return body;
    };
    await fitting("post", "/users", api.post("admin", "/users", { id: "ana", name: "Ana" }));
    await fitting("post", "/processes", api.upload("<html />"));
    await fitting("post", "/processes", api.upload(committee("budget", policy("percentage", { share: "0.67" }))));
    const starting = { process: "budget", variables: { users: ["admin"] } };
    const { id, tasks } = await fitting("post", "/requests", api.post("admin", "/requests", starting));
    await fitting("get", "/inbox", api.get("admin", "/inbox"));
    await fitting("post", "/tasks/{id}/approve", api.post("admin", `/tasks/${tasks[0].id}/approve`));
    await fitting("get", "/requests/{id}", api.get("admin", `/requests/${id}`));
  });
});

onPostgres((database) => {
  test("health fails while the database does not answer", async () => {
    const sql = serverPool(new URL("missing", database.url).href);
    const app = createApi(createContext({ database: { sql }, secret: "a secret for tests" }));
    expect((await app.request("/api/health")).status).toBe(503);
    await sql.end();
  });
});
