import { beforeAll, describe, expect, test } from "vitest";
import { routes } from "../../../../server/api/engine-rest/app.ts";
import { everyRow, onDatabase } from "../../../support/databases.js";
import { committee, element, policy, userTask } from "../../../support/models.js";
import { external, forked, payout, review } from "./models.js";
import { formOf, untyped, useRest } from "./rest.js";

const calls = routes.filter(({ method }) => method !== "ALL");
const lineOf = ({ method, path }) => `${method} ${path}`;

onDatabase((database) => {
  const people = { ana: {}, eve: { tenant: "east", groups: ["eastern"] }, wes: { tenant: "west", roles: ["admin"] } };
  const rest = useRest(database, people);

  async function statusesFor(client) {
    const statuses = {};
    for (const call of calls)
      statuses[lineOf(call)] = (await client.call(call.method, call.path.replace(/:\w+/g, "x"))).status;
    return statuses;
  }

  test("every call refuses a stranger, and a member", async () => {
    expect(new Set(Object.values(await statusesFor(rest.withHeaders({}))))).toEqual(new Set([401]));
    expect(new Set(Object.values(await statusesFor(rest.as("ana"))))).toEqual(new Set([403]));
  });

  test("a worker's token reaches external tasks, and the files of an instance that is being worked on", async () => {
    const worker = await rest.asService("worker", { scope: "worker" });
    const reached = Object.entries(await statusesFor(worker)).filter(([, status]) => status !== 403);
    expect(reached.map(([line]) => line).filter((line) => !line.includes(" /external-task"))).toEqual([
      "GET /execution/:id/localVariables/:name/data",
    ]);

    const variables = { scan: { type: "File", value: btoa("paid"), valueInfo: { filename: "scan.txt" } } };
    const { id } = await rest.run(payout("filed"), {}, { variables });
    const path = `/execution/${id}/localVariables/scan/data`;
    expect(await worker.refusal("GET", path)).toMatch(/^403 /);
    await worker.fetch("filed");
    expect((await worker.call("GET", path)).text).toBe("paid");
  });

  describe("another tenant's admin", () => {
    const wes = rest.as("wes");
    const ids = {};

    beforeAll(async () => {
      const model = forked(
        "eastern",
        userTask("review", "eve"),
        element("receiveTask", { id: "reply", messageRef: "answer" }),
        external("pay", "eastern"),
        external("post", "eastern"),
        userTask("later", "eve", { "flowable:async": true }),
      );
      const definition = await rest.deploy(model.replace("<process", '<message id="answer" name="scan" />$&'), {
        "tenant-id": "east",
      });
      const variables = { scan: { type: "Bytes", value: "AP8=" } };
      const { id } = await rest.post("/process-definition/key/eastern/tenant-id/east/start", { variables });
      const [locked] = await rest.fetch("eastern", { maxTasks: 1 });
      await rest.put(`/external-task/${locked.id}/retries`, { retries: 0 });
      const first = async (path, filters) => (await rest.get(path, { tenantIdIn: "east", ...filters }))[0];
      for (const path of [
        "/event-subscription",
        "/task",
        "/job",
        "/incident",
        "/history/task",
        "/history/activity-instance",
      ])
        ids[path] = (await first(path)).id;
      Object.assign(ids, {
        "/deployment": definition.deploymentId,
        resource: (await rest.get(`/deployment/${definition.deploymentId}/resources`))[0].id,
        "/process-definition": definition.id,
        "/process-instance": id,
        "/history/process-instance": id,
        "/execution": id,
        "/external-task": locked.id,
        "/job-definition": (await first("/job")).jobDefinitionId,
        "/history/variable-instance": (await first("/history/variable-instance", { variableName: "scan" })).id,
        "/user": "eve",
        "/group": "eastern",
      });
    });

    test("lists none of its rows, whatever the filter", async () => {
      const lists = calls.filter(({ method, path }) => method === "POST" && path.endsWith("/count"));
      expect(lists.length).toBeGreaterThanOrEqual(14);
      for (const path of lists.map(({ path }) => path.replace("/count", ""))) {
        const east = ["/user", "/group"].includes(path) ? { memberOfTenant: "east" } : { tenantIdIn: ["east"] };
        expect(await rest.post(path, east), path).not.toEqual([]);
        expect(await wes.post(`${path}/count`, east), path).toEqual({ count: 0 });
        const takesOrQueries = /^(\/history)?\/(task|process-instance)$/.test(path);
        const all = await wes.post(path, takesOrQueries ? { orQueries: [{ ...east, withoutTenantId: true }] } : {});
        expect(
          all.map(({ id }) => id),
          path,
        ).toEqual(path === "/user" ? ["wes"] : []);
      }
      expect(await wes.fetch("eastern")).toEqual([]);
      expect(await wes.fetch("eastern", { topic: { tenantIdIn: ["east"] } })).toEqual([]);
    });

    test("finds none of them by id, and changes nothing", async () => {
      const before = await everyRow(database);
      // Enough for any call to get past its input checks.
      const body = {
        ...{ workerId: "w1", userId: "wes", errorCode: "x", suspended: true, retries: 1, priority: 1, value: 1 },
        ...{ message: "x", newDuration: 1, lockDuration: 1, duedate: "2030-01-01T00:00:00.000+0000" },
      };
      const upload = formOf({ data: "x" });
      for (const { method, path } of calls.filter(({ path }) => path.includes(":"))) {
        const names = {
          id: ids[path.split("/:id")[0]],
          key: "eastern",
          tenant: "east",
          name: "scan",
          resourceId: ids.resource,
          userId: "eve",
        };
        const filled = path.replace(/:(\w+)/g, (_, name) => names[name] ?? expect.unreachable(`Nothing fills ${path}`));
        const sent = path.endsWith("/data")
          ? upload
          : path.includes("identity-links")
            ? { ...body, type: "candidate" }
            : body;
        const refusal = await wes.refusal(method, filled, method === "GET" ? undefined : sent);
        expect(refusal, `${method} ${path}`).toMatch(/^(404|500) \w+: There is no /);
      }
      expect(await everyRow(database)).toEqual(before);
    });

    test("deploys into their own tenant only, where the same key is another process", async () => {
      const form = formOf({ "model.bpmn": review("eastern") }, { "tenant-id": "east" });
      expect(await wes.refusal("POST", "/deployment/create", form)).toMatch(/^403 /);
      expect(await wes.deploy(review("eastern"))).toMatchObject({ tenantId: "west", version: 1 });
      expect(await wes.post("/process-definition/key/eastern/start")).toMatchObject({ tenantId: "west" });
      expect(await rest.refusal("POST", "/process-definition/key/eastern/start")).toMatch(/^404 .*without a tenant/);
    });
  });
});

onDatabase((database) => {
  const rest = useRest(database, {}, { openEngineRest: true });

  test("when it is open, a local script needs no credentials, but cannot vote, and a page is turned away", async () => {
    const script = rest.withHeaders({ authorization: "undefined" });
    const instance = await script.run(committee("open", policy("all-pass")), { users: ["ana"] });
    const [{ id }] = await rest.withHeaders({}).tasksOf(instance);
    expect(await script.refusal("POST", `/task/${id}/complete`, { variables: untyped({ approved: true }) })).toMatch(
      /^403 /,
    );
    expect(await rest.withHeaders({ origin: "https://shop.example" }).refusal("GET", "/task")).toMatch(
      /^403 .*another site/,
    );
  });
});
