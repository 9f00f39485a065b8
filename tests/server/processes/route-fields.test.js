import { expect, test } from "vitest";
import { catalogue, startForm } from "../../../server/processes/catalogue.ts";
import { compareVersions } from "../../../server/processes/compare/compare.ts";
import { listProcesses } from "../../../server/processes/overview.ts";
import { basic, problemOf, useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import {
  boundary,
  bpmn,
  chain,
  element,
  end,
  exclusive,
  extensions,
  field,
  flow,
  policy,
  serviceTask,
  start,
  stepSettings,
  timeDuration,
  userTask,
} from "../../support/models.js";

const approval = (settings) =>
  userTask("boss", "ana", {}, extensions(policy("all-pass"), settings && stepSettings(settings)));

/** After `before`, a request that meets `skips` goes straight to the clerk. Any other needs Ana's approval. */
function limited(key, skips, { before = [], first = start(), settings, more = [] } = {}) {
  const ids = before.map((xml) => / id="([^"]+)"/.exec(xml)[1]);
  return bpmn(
    key,
    [first, before, exclusive("small", "small-boss"), approval(settings), userTask("pay", "clerk"), end(), more],
    [chain("start", ...ids, "small", "boss", "pay", "end"), flow("small", "pay", skips)],
  );
}

const ownLimit = "${autoApproved || amount <= approvalLimit}";
const requester = { kind: "requester" };
const given = (value) => ({ kind: "value", value });
const script = (source) =>
  element("scriptTask", { id: "work", scriptFormat: "javascript" }, element("script", {}, `<![CDATA[${source}]]>`));
const calling = (key, ...ins) =>
  element("callActivity", { id: "call", calledElement: key }, ins.length > 0 && extensions(ins));

onDatabase((database) => {
  const api = useApi(database, { rita: {}, ana: {}, clerk: {}, pat: {}, aud: { roles: ["auditor"] } });

  async function open(file, access = { everyoneMayStart: true }) {
    const { status, body } = await api.upload(file);
    expect(status, body.detail).toBe(201);
    const [{ key }] = body.processes;
    const { id: processId } = await api.context.prisma.process.findFirstOrThrow({ where: { key } });
    expect((await api.call("admin", "PATCH", `/processes/${key}/access`, access)).status).toBe(200);
    return { key, processId, findings: body.findings };
  }
  const bindingsOf = async (key) => (await api.get("admin", `/processes/${key}/bindings`)).body;
  const unsettled = async (key) =>
    (await bindingsOf(key)).fields.filter(({ binding }) => !binding).map(({ name }) => name.replace("field:", ""));
  const say = (key, fields, by = "admin") => {
    const bindings = Object.fromEntries(Object.entries(fields).map(([name, binding]) => [`field:${name}`, binding]));
    return api.call(by, "PATCH", `/processes/${key}/bindings`, { bindings });
  };
  const submit = (process, variables, by = "rita") => api.post(by, "/requests", { process, variables });
  const waitsAt = ({ tasks }) => tasks.filter(({ state }) => state === "open").map(({ step }) => step);
  const settle = (key) => say(key, { amount: requester, autoApproved: given(false), approvalLimit: given("1000") });

  test("a member cannot set their own limit, and starts once an admin has settled the fields", async () => {
    const { key, processId } = await open(limited("own-limit", ownLimit));
    const generous = { autoApproved: false, amount: 90_000, approvalLimit: 100_000 };
    const refused = submit(key, generous);
    expect(await problemOf(refused)).toBe("409 fields-unsettled");
    expect((await refused).body.detail).toContain("Auto approved, Amount, Approval limit");
    expect(await problemOf(submit(key, generous, "aud"))).toBe("409 fields-unsettled");
    const preview = api.post("rita", `/processes/${key}/route-preview`, { variables: generous });
    expect(await problemOf(preview)).toBe("409 fields-unsettled");
    const [rita, admin] = [await api.viewer("rita"), await api.viewer("admin")];
    const isOffered = async () => (await catalogue(api.context, rita)).some(({ id }) => id === processId);
    const row = async () => (await listProcesses(api.context, admin, {})).items.find(({ id }) => id === processId);
    expect([await isOffered(), (await row()).isUnsettled]).toEqual([false, true]);
    expect((await bindingsOf(key)).findings.map(({ rule }) => rule)).toContain("unsettled-fields");

    await say(key, { amount: requester, autoApproved: given(false) });
    expect(await problemOf(submit(key, { amount: 5, approvalLimit: 9 }))).toBe("409 fields-unsettled");
    expect((await settle(key)).body.findings.map(({ rule }) => rule)).not.toContain("unsettled-fields");
    expect([await isOffered(), (await row()).isUnsettled]).toEqual([true, false]);
    expect((await startForm(api.context, rita, processId)).fields.map(({ name }) => name)).toEqual(["amount"]);
    expect(await problemOf(submit(key, generous))).toBe("400 invalid-form");
    expect(waitsAt(await api.start(key, { amount: 1000 }, "rita"))).toEqual(["pay"]);
    const large = await api.start(key, { amount: 90_000 }, "rita");
    expect(waitsAt(large)).toEqual(["boss"]);
    expect((await api.get("rita", large.path)).body.variables).not.toHaveProperty("approvalLimit");
  });

  test("no approver sees a given value: not by a guard, a call or a program's start", async () => {
    const seenBy = async (person, { id }) => (await api.get(person, `/requests/${id}`)).body.variables;
    const guarded = await open(limited("guarded", ownLimit, { settings: { guards: ["amount", "approvalLimit"] } }));
    await settle(guarded.key);
    const variables = { amount: { value: 5000 }, approvalLimit: { value: 2000 } };
    const started = await api.app.request("/engine-rest/process-definition/key/guarded/start", {
      method: "POST",
      headers: { authorization: basic("admin"), "content-type": "application/json" },
      body: JSON.stringify({ variables }),
    });
    for (const request of [await api.start("guarded", { amount: 5000 }, "rita"), await started.json()])
      expect(Object.keys(await seenBy("ana", request)).sort()).toEqual(["amount", "initiator"]);

    await open(limited("review", "${amount <= approvalLimit}"));
    const passing = (attributes) => element("flowable:in", attributes);
    const byName = ["amount", "approvalLimit"].map((name) => passing({ source: name, target: name }));
    const over = passing({ sourceExpression: "${amount - approvalLimit}", target: "over" });
    for (const [key, ins] of Object.entries({ named: [...byName, over], all: [passing({ variables: "all" })] })) {
      await open(limited(`passes-${key}`, ownLimit, { before: [calling("review", ins)] }));
      await settle(`passes-${key}`);
      const request = await api.start(`passes-${key}`, { amount: 5000 }, "rita");
      const { initiator: _, ...seen } = await seenBy("ana", request);
      expect(seen, key).toEqual({ amount: 5000 });
    }
  });

  test("its admins and service accounts are not held up, and its own admins settle fields but bind no code", async () => {
    const file = limited("kept", "${amount < 10}", { before: [serviceTask("log", "com.example.Log")] });
    const { key } = await open(file, { everyoneMayStart: true, admins: ["pat"] });
    const code = { bindings: { "com.example.Log": { kind: "nothing" } } };
    expect(await problemOf(api.call("pat", "PATCH", `/processes/${key}/bindings`, code))).toBe("403 forbidden");
    await api.call("admin", "PATCH", `/processes/${key}/bindings`, code);
    const { headers } = await api.serviceAccount("erp");
    const body = { process: key, variables: { amount: 5 } };
    for (const by of ["admin", "pat", undefined])
      expect((await api.post(by, "/requests", body, by ? {} : headers)).status).toBe(201);

    const other = await open(limited("not-kept", "${amount < 10}"));
    expect(await problemOf(say(other.key, { amount: requester }, "pat"))).toBe("403 forbidden");
    expect(await problemOf(say(key, { amount: requester }, "rita"))).toBe("403 forbidden");
    expect((await say(key, { amount: requester }, "pat")).status).toBe(200);
  });

  test("a given value leaves the forms of steps, returns and corrections, and an integration still sets it", async () => {
    const settings = { fields: [{ name: "approvalLimit", access: "editable" }] };
    const { key } = await open(limited("given", ownLimit, { settings }));
    await settle(key);
    const request = await api.start(key, { amount: 5000 }, "rita");
    const variables = { approvalLimit: 9000 };
    expect(await problemOf(api.post("ana", `${request.task("ana")}/approve`, { variables }))).toBe("400 invalid-form");
    const correction = { action: "correct", ids: [request.id], variables, reason: "Raised" };
    const corrected = await api.post("admin", "/operations/interventions", correction);
    expect(JSON.stringify(corrected.body)).toContain("invalid-form");
    await api.post("ana", `${request.task("ana")}/return`, { to: "requester", comment: "Too much" });
    const { id } = (await api.get("rita", request.path)).body.tasks.find(({ assignee }) => assignee === "rita");
    expect(await problemOf(api.post("rita", `/tasks/${id}/complete`, { variables }))).toBe("400 invalid-form");
    await api.post("rita", `/tasks/${id}/complete`, { variables: { amount: 800 } });
    expect(waitsAt((await api.get("rita", request.path)).body)).toEqual(["pay"]);

    const response = await api.app.request(`/engine-rest/process-definition/key/${key}/start`, {
      method: "POST",
      headers: { authorization: basic("admin"), "content-type": "application/json" },
      body: JSON.stringify({ variables: { amount: { value: 5000 }, approvalLimit: { value: 9000 } } }),
    });
    expect(waitsAt((await api.get("admin", `/requests/${(await response.json()).id}`)).body)).toEqual(["pay"]);
  });

  test("what was said carries over, but not to a new field or to a value of another type", async () => {
    const { key, processId } = await open(limited("again", ownLimit));
    await settle(key);
    const versions = { processId, from: 1, to: 2, locale: "en" };
    const differences = JSON.stringify(await compareVersions(api.context, await api.viewer("admin"), versions));
    expect(differences).toMatch(/Who fills in Auto approved[^}]*"No".*Who fills in Approval limit[^}]*"1000"/);
    await api.upload(limited(key, ownLimit));
    expect(waitsAt(await api.start(key, { amount: 1001 }, "rita"))).toEqual(["boss"]);
    const { body } = await api.upload(limited(key, "${autoApproved > 2 || amount <= approvalLimit || urgent}"));
    expect(body.findings).toContainEqual(expect.objectContaining({ rule: "unsettled-fields" }));
    expect(await unsettled(key)).toEqual(["autoApproved", "urgent"]);
    expect(await problemOf(submit(key, { amount: 1, autoApproved: 3, urgent: true }))).toBe("409 fields-unsettled");
  });

  test.each([
    ["approvalLimit", given("plenty")],
    ["approvalLimit", given("5.000")],
    ["approvalLimit", given(null)],
    ["autoApproved", given("perhaps")],
    ["amount", { kind: "manager" }],
    ["nothing", requester],
  ])("%s cannot be bound to %j", async (name, binding) => {
    const { key } = await open(limited("strict", ownLimit));
    expect(await problemOf(say(key, { [name]: binding }))).toBe("400 invalid-binding");
  });

  test.each([["999.5"], ["999.50"], ['"999.50"']])("a limit that is sent as %s is held exactly", async (value) => {
    const { key } = await open(limited("exact", "${amount <= approvalLimit}"));
    const body = `{"bindings": {"field:amount": {"kind": "requester"}, "field:approvalLimit": {"kind": "value", "value": ${value}}}}`;
    const saved = await api.call("admin", "PATCH", `/processes/${key}/bindings`, body);
    expect(saved.status, saved.body.detail).toBe(200);
    expect(waitsAt(await api.start(key, { amount: "999.50" }, "rita"))).toEqual(["pay"]);
    expect(waitsAt(await api.start(key, { amount: "999.51" }, "rita"))).toEqual(["boss"]);
  });

  const limitObject = element(
    "dataObject",
    { id: "limit", name: "limit", itemSubjectRef: "xsd:int" },
    extensions(element("flowable:value", {}, "10")),
  );
  const total = serviceTask("add", "${price * count}", { "flowable:resultVariable": "total" });
  const passing = (attributes) => calling("elsewhere", element("camunda:in", attributes));
  const titled = userTask("note", "${clerk}", { name: "About ${topic}" });
  const timesOut = [boundary("late", "boss", timeDuration("${patience}")), flow("late", "pay")];
  test.each([
    ["a declared form", "${amount < 10}", { first: start(field("amount", "long")) }, []],
    ["a data object with a value", "${amount < limit}", { more: limitObject }, ["amount"]],
    ["a title and an assignee", "${amount < 10}", { before: [titled] }, ["amount"]],
    ["a value that is worked out", "${total < 10}", { before: [total, titled] }, ["price", "count"]],
    ["a function", "${vars:lt(amount, 10)}", {}, ["amount"]],
    [
      "a script's look-ups",
      "${isSmall}",
      { before: [script("execution.setVariable('isSmall', execution.getVariable('amount') < 10)")] },
      ["amount"],
    ],
    ["a timer that cuts a step short", "${false}", { more: timesOut }, ["patience"]],
    ["what a call is passed", "${false}", { before: [passing({ source: "limit", target: "cap" })] }, ["limit"]],
    ["a call that is passed everything", "${false}", { before: [passing({ variables: "all" }), titled] }, ["topic"]],
    ["the requester's own step", "${isSmall}", { before: [userTask("fill", "${initiator}")] }, ["isSmall"]],
    ["the requester's own yes", "${approved}", { before: [userTask("fill", "${initiator}")] }, ["approved"]],
    ["someone else's step", "${isSmall}", { before: [userTask("sort", "clerk")] }, []],
  ])("the fields to settle, with %s", async (title, skips, options, names) => {
    const { key } = await open(limited(title.replace(/\W/g, "-"), skips, options));
    expect(await unsettled(key)).toEqual(names);
  });

  test("a resubmission's again or give up needs nothing", async () => {
    const file = bpmn(
      "resubmitted",
      [start(), userTask("boss", "ana"), userTask("mend", "${initiator}"), end(), end("dropped")],
      [flow("start", "boss"), flow("boss", "end", "${approved}"), flow("boss", "mend", "${!approved}")],
      [flow("mend", "boss", "${again}"), flow("mend", "dropped", "${!again}")],
    );
    expect((await submit((await open(file)).key, {})).status).toBe(201);
  });

  test("a called process's question to the requester holds up its caller", async () => {
    const fill = userTask("fill", "${countersign:requester()}");
    await api.upload(limited("inner", "${isSmall}", { before: [fill] }));
    const { key } = await open(bpmn("outer", start(), calling("inner"), end(), chain("start", "call", "end")));
    expect(await problemOf(submit(key, {}))).toBe("409 fields-unsettled");
    expect((await bindingsOf(key)).findings).toContainEqual(
      expect.objectContaining({ rule: "unsettled-call", elementId: "call", subject: "inner" }),
    );
    await say("inner", { isSmall: given(false) });
    const request = await api.start(key, {}, "rita");
    const complete = (variables) => api.post("rita", `${request.task("rita")}/complete`, { variables });
    expect(await problemOf(complete({ isSmall: true }))).toBe("400 invalid-form");
    await complete({});
    expect(waitsAt((await api.get("rita", request.path)).body)).toEqual(["boss"]);
  });

  test("a variable that only a script looks up is asked for, with the type that the script takes it for", async () => {
    const source = `// execution.getVariable('old')
      var amount = execution.getVariable("amount");
      var note = execution.hasVariable('note') ? execution.getVariable('note') : "http://none";
      execution.setVariable('isSmall', amount < 1000 && !execution.getVariable('abroad'));`;
    const { key, processId } = await open(limited("scripted", "${isSmall}", { before: [script(source)] }));
    const { fields } = await startForm(api.context, await api.viewer("admin"), processId);
    expect(fields.map(({ name, type, required }) => [name, type, required])).toEqual([
      ["amount", "number", true],
      ["note", "any", false],
      ["abroad", "boolean", true],
    ]);
    expect(waitsAt(await api.start(key, { amount: 5000, abroad: false }))).toEqual(["boss"]);

    const first = start(field("abroad", "boolean"), field("note"));
    const { findings } = await open(limited("declared", "${isSmall}", { before: [script(source)], first }));
    expect(findings).toContainEqual(expect.objectContaining({ rule: "unset-variable", subject: "amount" }));
  });
});
