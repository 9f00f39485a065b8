import { beforeAll, expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { problemOf, useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { bpmn, chain, end, extensions, form, policy, start, stepSettings, userTask } from "../../support/models.js";

const model = (key) =>
  bpmn(
    key,
    start(form({ name: "iban", type: "text" })),
    userTask(
      "vote",
      "ana",
      {},
      extensions(policy("all-pass"), stepSettings({ fields: [{ name: "iban", access: "hidden" }] })),
    ),
    end(),
    chain("start", "vote", "end"),
  );
const access = {
  everyoneMayStart: false,
  starterPeople: [],
  starterGroups: [],
  recuseRequester: true,
  allowOverride: true,
};
const codeOf = (call) => call.then(() => "allowed").catch(({ code }) => code);

onDatabase((database) => {
  const api = useApi(database, { ana: {}, ben: {}, lead: {}, abroad: { tenant: "west" } });
  const ids = {};
  let pages;
  let lead;

  beforeAll(async () => {
    pages = servicesOver(api.context);
    for (const key of ["own", "other"]) {
      await api.publish(model(key));
      ids[key] = (await api.context.prisma.process.findFirstOrThrow({ where: { key } })).id;
    }
    await pages.saveProcessAccess(await api.viewer("admin"), { ...access, processId: ids.own, admins: ["lead"] });
    lead = await api.viewer("lead");
  });

  test("a process's admin reads and finds its requests, hidden fields too, and no others", async () => {
    const [own, other] = [await api.start("own", { iban: "DE11" }), await api.start("other", { iban: "DE11" })];
    expect((await api.get("lead", own.path)).body.variables.iban).toBe("DE11");
    expect(await problemOf(api.get("lead", other.path))).toBe("404 not-found");
    expect((await pages.listRequests(lead, { search: "DE11" })).items.map(({ id }) => id)).toEqual([own.id]);
    expect((await pages.listProcesses(lead, {})).items.map(({ key }) => key)).toEqual(["own"]);
    expect((await pages.processNames(lead)).map(({ id }) => id)).toEqual([ids.own]);
  });

  test("they reassign, suspend and cancel, and cannot decide for someone", async () => {
    const request = await api.start("own", {});
    expect(await problemOf(api.post("lead", `${request.task("ana")}/approve`, {}))).toBe("403 not-your-task");
    expect((await pages.requestDetail(lead, request.id)).openTasks[0].may).toMatchObject({
      reassign: true,
      override: false,
    });
    expect((await api.post("lead", `${request.task("ana")}/transfer`, { to: "ben" })).status).toBe(200);
    await pages.setRequestSuspended(lead, { requestId: request.id, suspended: true, comment: "Audit" });
    await pages.cancelRequest(lead, { requestId: request.id });
    expect((await api.get("lead", request.path)).body.status).toBe("cancelled");
  });

  test("in another process they are a member, even where they take part", async () => {
    const request = await api.start("other", { iban: "DE22" });
    await api.post("admin", `${request.path}/copy`, { users: ["lead"] });
    expect((await api.get("lead", request.path)).body.variables).not.toHaveProperty("iban");
    expect(await problemOf(api.post("lead", `${request.task("ana")}/transfer`, { to: "ben" }))).toBe(
      "403 not-your-task",
    );
    const [requestId, processId] = [request.id, ids.other];
    const calls = [
      pages.cancelRequest(lead, { requestId }),
      pages.setRequestSuspended(lead, { requestId, suspended: true, comment: "Audit" }),
      pages.retryStep(lead, { requestId, elementId: "vote", reason: "Fixed" }),
      pages.processOverview(lead, { processId }),
      pages.policyForm(lead, { processId, step: "vote" }),
      pages.stepForm(lead, { processId, step: "vote" }),
      pages.downloadVersion(lead, { processId, version: 1 }),
      pages.saveProcessAccess(lead, { ...access, processId }),
      pages.setProcessSuspended(lead, { processId, suspended: true, includeRequests: false }),
    ];
    expect(await Promise.all(calls.map(codeOf))).toEqual(calls.map(() => "forbidden"));
  });

  test("only an admin names them, and only active people of the tenant", async () => {
    const save = (viewer, admins) => codeOf(pages.saveProcessAccess(viewer, { ...access, processId: ids.own, admins }));
    expect(await save(lead, ["lead"])).toBe("allowed");
    expect(await save(lead, ["lead", "ben"])).toBe("forbidden");
    for (const id of ["nobody", "abroad"]) expect(await save(await api.viewer("admin"), [id])).toBe("unknown-person");
  });
});
