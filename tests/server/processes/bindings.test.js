import { expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { problemOf, useApi } from "../../support/api.js";
import { everyRow, onDatabase } from "../../support/databases.js";
import { countedByHand } from "../../support/host-code-models.js";
import { element, serviceTask, straight, userTask } from "../../support/models.js";

onDatabase((database) => {
  const api = useApi(database, {
    ana: { groups: ["finance"] },
    ben: {},
    clerk: {},
    audrey: { roles: ["auditor"] },
    western: { tenant: "west", roles: ["admin"] },
  });
  const path = (key) => `/processes/${key}/bindings`;
  const bind = (key, bindings, more, by = "admin") => api.call(by, "PATCH", path(key), { bindings, ...more });
  const paying = (key) => straight(key, serviceTask("send", "com.example.Bank"));
  const skipBank = { "com.example.Bank": { kind: "nothing" } };

  test("a file with a counting bean is bound to a policy, and then runs", async () => {
    expect((await api.upload(countedByHand("budget"))).body.unbound).toEqual(["countVotes"]);
    const refused = await api.post("admin", "/requests", { process: "budget", variables: { users: ["ana"] } });
    expect(refused.body).toMatchObject({ code: "unbound", detail: expect.stringContaining("countVotes") });

    const fork = [{ flowId: "gate-pay", leadsTo: "Pay" }, { flowId: "gate-rework" }];
    const kinds = ["policy", "plugin", "expression", "script", "nothing"];
    expect((await api.get("admin", path("budget"))).body).toMatchObject({
      version: 1,
      items: [{ name: "countVotes", bound: false, binding: null, kinds, uses: [{ elementId: "vote", fork }] }],
    });
    const binding = { kind: "policy", policy: "percentage", settings: { share: "1/2" }, acceptedFlows: ["gate-pay"] };
    const { body } = await bind("budget", { countVotes: binding }, { version: 1 });
    expect(body).toMatchObject({ version: 2, unbound: [], items: [{ bound: true, binding }] });

    const request = await api.start("budget", { users: ["ana", "ben"] });
    await api.post("ben", `${request.task("ben")}/approve`);
    expect((await api.get("admin", request.path)).body.tasks.at(-1)).toMatchObject({ step: "pay", state: "open" });
  });

  test("the catalogue, the list and the history follow the bindings", async () => {
    const [pages, admin] = [servicesOver(api.context), await api.viewer("admin")];
    await api.publish(paying("payout"));
    const entry = async () => (await pages.catalogue(admin)).find(({ name }) => name === "payout");
    const row = async () => (await pages.listProcesses(admin, {})).items.find(({ key }) => key === "payout");
    expect([(await entry()).unbound, (await row()).isUnbound]).toEqual([["com.example.Bank"], true]);
    await bind("payout", skipBank);
    await api.publish(paying("payout"));
    expect([(await entry()).unbound, (await row()).isUnbound]).toEqual([[], false]);
    const { versions } = await pages.processOverview(admin, { processId: (await row()).id });
    expect(versions.items.map(({ changedBindings }) => changedBindings)).toEqual([[], ["com.example.Bank"], []]);
  });

  test("only the steps that name nobody known are offered, and they do not stop a start", async () => {
    const offeredTo = (group) => userTask(group, undefined, { "flowable:candidateGroups": group });
    const steps = [userTask("a", "ana"), userTask("b", "1"), userTask("c"), userTask("d", "${initiator}")];
    await api.publish(straight("strangers", ...steps, offeredTo("finance"), offeredTo("legal")));
    const { unbound, items } = (await api.get("admin", path("strangers"))).body;
    expect([unbound, items.map(({ name, optional }) => optional && name)]).toEqual([
      [],
      ["people:1", "step:c", "people:legal"],
    ]);
  });

  test("the process's page names a called process that nobody has uploaded", async () => {
    const [pages, admin] = [servicesOver(api.context), await api.viewer("admin")];
    const bytes = Buffer.from(straight("order", element("callActivity", { id: "call", calledElement: "delivery" })));
    const [{ processId }] = (await pages.uploadProcess(admin, { bytes })).processes;
    const missing = async () => (await pages.processOverview(admin, { processId })).missingCalls;
    expect(await missing()).toEqual(["delivery"]);
    await api.publish(straight("delivery", userTask("drive", "ben")));
    expect(await missing()).toEqual([]);
  });

  test("a refused change changes nothing", async () => {
    await api.publish(straight("strict", serviceTask("send", "com.example.Bank"), userTask("sign")));
    const before = await everyRow(database);
    const refusals = {
      "403 forbidden": [
        () => bind("strict", skipBank, {}, "ana"),
        () => bind("unheard-of", skipBank, {}, "audrey"),
        () => api.get("audrey", path("strict")),
      ],
      "404 not-found": [() => bind("strict", skipBank, {}, "western"), () => api.get("admin", path("unheard-of"))],
      "409 stale-version": [() => bind("strict", skipBank, { version: 0 })],
      "400 invalid-input": [
        () => bind("strict", {}),
        () => bind("strict", { "com.example.Bank": { kind: "magic" } }),
        () => bind("strict", { "com.example.Bank": { kind: "topic", topic: "a\0b" } }),
      ],
      "400 invalid-binding": [
        () => bind("strict", { ...skipBank, "step:sign": { kind: "people", people: ["western"] } }),
      ],
    };
    for (const [problem, calls] of Object.entries(refusals))
      for (const call of calls) expect(await problemOf(call()), String(call)).toBe(problem);
    expect(await everyRow(database)).toEqual(before);
  });
});
