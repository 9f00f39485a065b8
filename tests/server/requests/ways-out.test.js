import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { problemOf, useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import * as m from "../../support/models.js";
import { refusalOf } from "../../support/office.js";
import { component, scriptTask } from "../logic-flows/models.js";

const approval = (person, settings = {}) =>
  m.userTask("boss", person, {}, m.extensions(m.policy("all-pass"), m.stepSettings(settings)));
const tryOnce = m.retryCycle("R1/PT1S");

onDatabase((database) => {
  let isDown = true;
  const ledger = createServer((request, response) =>
    isDown ? request.socket.destroy() : response.setHeader("content-type", "application/json").end('{"left": 1200.5}'),
  );
  const options = {};
  beforeAll(async () => {
    await once(ledger.listen(0, "127.0.0.1"), "listening");
    options.allowedHosts = [`127.0.0.1:${ledger.address().port}`];
  });
  afterAll(() => ledger.close().closeAllConnections());
  const api = useApi(database, { ana: {}, ben: {} }, options);
  let pages;
  let admin;
  let ana;
  beforeAll(async () => {
    pages = servicesOver(api.context);
    [admin, ana] = await Promise.all(["admin", "ana"].map(api.viewer));
  });
  const itemOf = async (view, id) =>
    (await pages.listItems(admin, { view })).items.find(({ request }) => request?.id === id);
  const withdraw = (person, { path }) => api.post(person, `${path}/withdraw`, {});

  test("a form's request is kept when a component fails ahead of its first approval, and an admin retries it", async () => {
    const url = `http://${options.allowedHosts[0]}/budget`;
    const check = component("check", { type: "http", method: "GET", url, outputs: { left: "${result.body.left}" } });
    const model = m.bpmn(
      "checked",
      m.showing({ name: "left", label: "Budget left", currency: "CNY" }),
      m.start(m.form({ name: "amount", type: "integer" })),
      ...[
        scriptTask("double", 'execution.setVariable("twice", amount * 2)'),
        check.replace("</extensionElements>", `${tryOnce}$&`),
      ],
      ...[approval("ben"), m.end(), m.chain("start", "double", "check", "boss", "end")],
    );
    const process = await api.publish(model, { everyoneMayStart: true });
    const variables = { amount: 21 };
    expect(await problemOf(api.post("ana", "/requests", { process, variables }))).toBe("422 component-failed");

    const submit = () => pages.submitStartForm(ana, { process, variables, key: crypto.randomUUID() });
    const { requestId: id } = await submit();
    const held = await pages.requestDetail(ana, id);
    expect(held).toMatchObject({ status: "running", waits: [{ failed: true, error: null }], may: { withdraw: true } });
    expect(JSON.stringify(held)).not.toContain("UND_ERR");
    expect((await itemOf("failed", id)).error).toContain("did not answer (it closed the connection: UND_ERR_SOCKET)");
    const [script] = (await pages.listComponentRuns(admin, { requestId: id })).items;
    expect(script).toMatchObject({ type: "script", inputs: [{ name: "amount", text: "21" }] });

    isDown = false;
    await pages.retryStep(admin, { requestId: id, elementId: "check", reason: "It is back" });
    await api.context.engine.runDueJobs();
    const left = { label: "Budget left", value: { digits: "1200.5", currency: "CNY" } };
    const atBoss = { fields: [{ name: "amount" }, left], openTasks: [{ step: "boss" }] };
    expect(await pages.requestDetail(ana, id)).toMatchObject(atBoss);
    // While the other system is well, the page that follows a submission has the request at its first step.
    expect(await pages.requestDetail(ana, (await submit()).requestId)).toMatchObject(atBoss);
  });

  test("an admin can retry or withdraw their own request while it is held up, and nothing more", async () => {
    const book = m.serviceTask("book", "${5 % 0}", { "flowable:async": true }, m.extensions(tryOnce));
    const key = await api.publish(m.straight("own", approval("ben"), book), {
      everyoneMayStart: true,
      recuseRequester: true,
    });
    const [own, anas] = [await api.start(key), await api.start(key, {}, "ana")];
    for (const request of [own, anas]) await api.post("ben", `${request.task("ben")}/approve`, {});
    expect(await problemOf(withdraw("admin", own))).toBe("409 already-decided");

    await api.context.engine.runDueJobs();
    expect(await problemOf(withdraw("ana", anas))).toBe("409 already-decided");
    const rows = [await itemOf("failed", own.id), await itemOf("failed", anas.id)];
    expect(rows.map(({ request }) => request.isRecused)).toEqual([true, false]);
    expect(await pages.requestDetail(admin, own.id)).toMatchObject({
      mayManage: false,
      may: { retry: true, withdraw: true },
    });
    const cancelling = pages.cancelRequest(admin, { requestId: own.id, comment: "Stuck" });
    expect(await refusalOf(cancelling)).toMatchObject({ code: "recused" });

    await pages.retryStep(admin, { requestId: own.id, elementId: "book", reason: "Once more" });
    expect(await problemOf(withdraw("admin", own))).toBe("409 already-decided");
    await api.context.engine.runDueJobs();
    await withdraw("admin", own);
    expect((await api.get("admin", own.path)).body.status).toBe("withdrawn");
  });

  test("a step that forbids withdrawing holds an admin's own request only while someone can decide it", async () => {
    const model = m.straight("strict", approval("${boss}", { actions: { withdraw: false } }));
    const key = await api.publish(model, { recuseRequester: true });
    expect(await problemOf(withdraw("admin", await api.start(key, { boss: "ben" })))).toMatch(/not-offered/);
    const vacant = await api.start(key, { boss: "nobody-here" });
    expect((await pages.requestDetail(admin, vacant.id)).may.withdraw).toBe(true);
    await withdraw("admin", vacant);
    expect((await api.get("admin", vacant.path)).body.status).toBe("withdrawn");
  });
});
