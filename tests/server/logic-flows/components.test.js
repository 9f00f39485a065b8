import { once } from "node:events";
import { serve } from "@hono/node-server";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createApi } from "../../../server/api/api.ts";
import { createContext } from "../../../server/boot/context.ts";
import { problemOf, useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import * as m from "../../support/models.js";
import { component, withFlowSettings } from "./models.js";

onDatabase((database) => {
  const people = { ana: {}, audrey: { roles: ["auditor"] }, keeper: {}, neighbour: {} };
  const api = useApi(database, people);
  let server;
  let base;
  let token;

  // The flows below call the API that runs them.
  beforeAll(async () => {
    server = serve({
      fetch: (request) => api.app.fetch(request),
      hostname: "127.0.0.1",
      port: 0,
      overrideGlobalObjects: false,
    });
    await once(server, "listening");
    const host = `127.0.0.1:${server.address().port}`;
    base = `http://${host}/api/v1`;
    token = (await api.serviceAccount("flows")).secret;
    api.context.live.close();
    api.context = createContext({
      database,
      secret: "a secret for tests",
      allowedHosts: [host],
      secrets: { api: token },
    });
    api.app = createApi(api.context);
  });
  afterAll(() => {
    server.close();
    server.closeAllConnections();
  });

  const headers = { Authorization: "Bearer ${secret('api')}" };
  const calling = (id, method, path, more) =>
    component(id, { type: "http", method, url: base + path, headers, ...more });
  const run = async (process, variables) => {
    const { status, body } = await api.post("admin", "/runs", { process, variables });
    expect(status, body.detail).toBe(201);
    return body;
  };

  test("a call gives only the outputs that the flow lists", async () => {
    const assign = component("work", { type: "assign", outputs: { step: "${a + 1}", answer: "${step * 2}" } });
    await api.publish(withFlowSettings(m.straight("listing", assign), { outputs: ["answer", "unset"] }));
    expect((await run("listing", { a: 20 })).outputs).toEqual({ answer: 42, unset: null });
  });

  test("publishing warns of each setting that a component needs and this server lacks", async () => {
    const parts = [
      calling("known", "GET", "/requests/${id}", { headers: { "X-Key": "${secret('API')}" } }),
      calling("computed", "GET", "", { url: "https://${host}/orders" }),
      calling("erp", "POST", "", { url: "https://erp.example.com/${id}", json: { key: "${secret('erp-key')}" } }),
      component("books", { type: "sql", dataSource: "books", statement: "select 1" }),
      component("thanks", { type: "mail", to: "ana@example.com", text: "Thanks" }),
    ];
    const { body } = await api.upload(m.straight("lacking", ...parts));
    const found = body.findings.filter(({ rule }) => rule === "not-configured");
    expect(found.map(({ elementId, message }) => `${elementId} ${/COUNTERSIGN\S+(?=\.)/.exec(message)}`)).toEqual([
      "erp COUNTERSIGN_ALLOWED_HOSTS=erp.example.com:443",
      "erp COUNTERSIGN_SECRET_ERP_KEY",
      "books COUNTERSIGN_DATA_SOURCE_BOOKS",
      "thanks COUNTERSIGN_SMTP_URL",
    ]);
  });

  test("publishing warns of a script that does not compile, and runs none", async () => {
    const script = (id, source) => component(id, { type: "script", source });
    const { body } = await api.upload(
      m.straight("typo", script("fine", "for (;;) {}"), script("open", "let a;\nsum(1")),
    );
    expect(body.findings).toMatchObject([
      { rule: "script-syntax", elementId: "open", message: expect.stringContaining("line 2") },
    ]);
  });

  test("what the start form calls money is exact, from a call and from an event", async () => {
    const fields = [{ name: "amount", label: "Amount", type: "money", currency: "CNY" }];
    const form = m.extensions(m.element("countersign:form", {}, JSON.stringify({ fields })));
    const taxing = component("fifth", { type: "assign", outputs: { tax: "${amount * 0.2}" } });
    await api.publish(
      m.bpmn("quote", m.element("startEvent", { id: "start" }, form), taxing, m.chain("start", "fifth")),
    );
    for (const amount of [1200.5, "1200.50"]) expect((await run("quote", { amount })).outputs.tax).toBe("240.1");
    const thousands = api.post("admin", "/runs", { process: "quote", variables: { amount: "5.000" } });
    expect(await problemOf(thousands)).toBe("400 invalid-input");
    await api.post("admin", "/event-subscriptions", { process: "quote", event: "asked" });
    await api.post("admin", "/events", { name: "asked", variables: { amount: 1201 } });
    const [{ id }] = await database.sql`select id from instance order by number desc limit 1`;
    expect((await api.get("admin", `/requests/${id}`)).body.variables.tax).toBe("240.2");
  });

  test("定时执行: a flow adds a schedule with an HTTP component, and the run that it starts removes it", async () => {
    const find = calling("find", "GET", "/schedules?process=reminder", {
      outputs: { id: "${result.body.items[0].id}" },
    });
    await api.publish(m.straight("reminder", find, calling("remove", "DELETE", "/schedules/${id}")));
    const json = { process: "reminder", when: "R/PT1H" };
    await api.publish(
      m.straight("planning", calling("add", "POST", "/schedules", { json, outputs: { id: "${result.body.id}" } })),
    );
    const { id } = (await run("planning")).outputs;
    expect((await api.get("admin", "/schedules")).body.items).toMatchObject([{ id, ...json }]);
    await api.context.engine.jobs.execute({ jobId: id });
    await api.context.engine.runDueJobs();
    expect((await api.get("admin", "/schedules")).body.items).toEqual([]);
  });

  test("全局事件: a flow subscribes another to an event, and sends it", async () => {
    await api.publish(m.straight("greeting", m.userTask("greet", "${who}")));
    const subscribe = calling("subscribe", "POST", "/event-subscriptions", {
      json: { process: "greeting", event: "hired" },
    });
    const send = calling("send", "POST", "/events", { json: { name: "hired", variables: "${hire}" } });
    await api.publish(m.straight("hiring", subscribe, send));
    await run("hiring", { hire: { who: "ana" } });
    expect((await api.get("ana", "/inbox")).body.items).toMatchObject([{ step: "greet" }]);
  });

  test("what components did is for admins and auditors, and holds no secret", async () => {
    const look = calling("look", "GET", "/inbox", {
      inputs: { asked: "${requester}" },
      outputs: { status: "${result.status}" },
    });
    const skipped = component("spare", { type: "assign", skip: "${true}", outputs: { never: "1" } });
    const model = m.straight("watched", look, skipped).replace('"initiator"', '"requester"');
    await api.publish(model, { everyoneMayStart: true, admins: ["keeper"] });
    await api.publish(m.straight("nearby", m.userTask("check", "ana")), { admins: ["neighbour"] });
    const path = `${(await api.start("watched", {}, "ana")).path}/components`;
    const { body } = await api.get("audrey", path);
    expect(body.items).toMatchObject([
      {
        ...{ elementId: "look", type: "http", status: "done", durationMs: expect.any(Number), error: null },
        inputs: expect.arrayContaining([{ name: "asked", text: '"ana"' }]),
        outputs: expect.arrayContaining([{ name: "status", text: "200" }]),
      },
      { elementId: "spare", status: "skipped" },
    ]);
    expect(JSON.stringify(body)).not.toContain(token);
    expect((await api.get("keeper", path)).body).toEqual(body);
    expect(await problemOf(api.get("ana", path))).toBe("403 forbidden");
    expect(await problemOf(api.get("neighbour", path))).toBe("404 not-found");
  });

  test("a long run comes in pages", async () => {
    const each = component("each", { type: "assign", outputs: { last: "${user}" } }).replace(
      "</serviceTask>",
      `${m.loop("items", { sequential: true })}$&`,
    );
    await api.publish(m.straight("looping", each));
    const items = Array.from({ length: 60 }, (_, index) => index);
    const path = `/requests/${(await run("looping", { items })).id}/components`;
    const first = (await api.get("admin", path)).body;
    const second = (await api.get("admin", `${path}?after=${first.next}`)).body;
    expect([...first.items, ...second.items].map(({ outputs }) => Number(outputs[0].text))).toEqual(items);
    expect([first.items.length, second.next]).toEqual([50, null]);
    expect((await api.get("admin", `${path}?status=failed`)).body.items).toEqual([]);
  });
});
