import { beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { everyRow, onDatabase } from "../../support/databases.js";
import { useDirectory } from "./support.js";

const file = "id,name\nnova,Nova";

/** Every admin's call, aimed at the tenant `east`, and the status that another tenant's admin gets. */
const calls = [
  ["GET /users", undefined, 200],
  ["POST /users", { id: "new", name: "New", tenant: "east" }, 403],
  ["GET /users/{id}", undefined, 404],
  ["PATCH /users/{id}", { name: "Renamed" }, 404],
  ["PUT /users/{id}/password-link", undefined, 404],
  ["DELETE /users/{id}/single-sign-on", undefined, 404],
  ["GET /users/{id}/handover", undefined, 404],
  ["POST /users/{id}/handover", { to: "member" }, 404],
  ["POST /users/{id}/deactivate", undefined, 404],
  ["POST /users/{id}/reactivate", undefined, 404],
  ["POST /users/import/preview", file, 403],
  ["POST /users/import", file, 403],
  ["GET /groups", undefined, 200],
  ["POST /groups", { id: "new", name: "New", members: [], tenant: "east" }, 403],
  ["GET /groups/{id}", undefined, 403],
  ["PUT /groups/{id}", { name: "Renamed", members: [] }, 403],
  ["DELETE /groups/{id}", undefined, 403],
  ["GET /departments", undefined, 200],
  ["POST /departments", { name: "New", tenant: "east" }, 403],
  ["PATCH /departments/{id}", { name: "Renamed" }, 404],
  ["DELETE /departments/{id}", undefined, 404],
];

onDatabase((database) => {
  const api = useDirectory(database, {
    target: { tenant: "east", groups: ["target"] },
    member: { tenant: "east" },
    auditor: { tenant: "east", roles: ["auditor"] },
    eastern: { tenant: "east", roles: ["admin"] },
    western: { tenant: "west", roles: ["admin"] },
  });
  let service;
  let paths;
  beforeAll(async () => {
    service = await api.serviceAccount("erp", { tenant: "east" });
    await api.get(undefined, "/inbox", service.headers);
    await api.context.prisma.apiToken.updateMany({ data: { lastUsedAt: new Date("2999-01-01") } });
    await api.ok("POST", "/departments", { id: "target", name: "Target", tenant: "east" });
    ({ paths } = await api.ok("GET", "/openapi.json"));
  });

  test("the table has every call of the directory", () => {
    const served = Object.entries(paths)
      .filter(([path]) => /^\/(users|groups|departments)/.test(path))
      .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`));
    expect(served.sort()).toEqual(calls.map(([call]) => call).sort());
  });

  test.each(calls)("%s is for its tenant's admin alone, and answers as described", async (call, body, toStrangers) => {
    const [method, path] = call.split(" ");
    const takesTenant = paths[path][method.toLowerCase()].parameters?.some(({ name }) => name === "tenant");
    const address = path.replace("{id}", "target") + (takesTenant ? "?tenant=east" : "");
    const as = (who, headers) => api.call(who, method, address, body, headers);
    const before = await everyRow(database);
    const refused = [
      await as(undefined),
      await as("member"),
      await as("auditor"),
      await as(undefined, service.headers),
    ];
    expect(refused.map(({ status }) => status)).toEqual([401, 403, 403, 403]);
    const stranger = await as("western");
    expect(stranger.status).toBe(toStrangers);
    expect(JSON.stringify(stranger.body.items ?? [])).not.toContain("target");
    expect(await everyRow(database)).toEqual(before);

    const answer = await as("eastern");
    expect(answer.status, answer.body.detail).toBeLessThan(300);
    const { schema } = paths[path][method.toLowerCase()].responses[answer.status].content["application/json"];
    expect(z.fromJSONSchema(schema).safeParse(answer.body).error).toBeUndefined();
  });

  test("a tenant's admin does not reach an admin with no tenant, or a service account, as a person", async () => {
    for (const id of ["admin", "erp"]) {
      expect((await api.call("eastern", "PUT", `/users/${id}/password-link`)).status).toBe(404);
      const { body } = await api.post("eastern", "/users/import", `id,name\n${id},Taken over`);
      expect(body.problems).toMatchObject([{ code: "taken-id" }]);
    }
  });
});
