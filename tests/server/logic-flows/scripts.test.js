import { expect, test } from "vitest";
import { Decimal } from "../../../engine/index.ts";
import { problemOf, useApi } from "../../support/api.js";
import { everyRow, onDatabase } from "../../support/databases.js";
import * as m from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";
import { scriptListener, scriptTask } from "./models.js";

onDatabase((database) => {
  const office = useOffice(database);
  const api = useApi(database, { ana: {} });

  test("a file's JavaScript runs as written, in a task and in listeners of each peer's form", async () => {
    const legacy = "org.activiti.engine.impl.bpmn.listener.ScriptExecutionListener";
    const listeners = m.extensions(
      m.executionListener("start", legacy, {
        language: "javascript",
        script: "execution.setVariable('at', execution.getCurrentActivityId())",
      }),
      scriptListener("taskListener", "create", "task.setAssignee(total > 50 ? 'cfo' : 'ana')"),
      scriptListener("taskListener", "complete", "task.execution.setVariable('by', task.getAssignee())", "camunda"),
    );
    const model = m.straight(
      "priced",
      scriptTask("price", "price.multiply(count)", { "flowable:resultVariable": "total" }),
      m.userTask("check", undefined, {}, listeners),
    );
    const story = await office.start(model, { price: new Decimal("19.99"), count: 3 });
    await story.complete("cfo");
    expect(await story.variables()).toMatchObject({ total: new Decimal("59.97"), at: "check", by: "cfo" });
  });

  test("a change inside a list, a map or a date is kept, by a task and by a listener", async () => {
    const source = `approvers.add('cfo'); approvers.add(0, 'lead'); execution.getVariable('order').lines[0].ok = true;
      due.setUTCFullYear(2031); const made = []; execution.setVariable('made', made); made.push(read.length)`;
    const listener = scriptListener("taskListener", "create", "approvers.push('ceo'); task.assignee = approvers[0]");
    const model = m.straight(
      "adding",
      scriptTask("add", source),
      m.userTask("check", undefined, {}, m.extensions(listener)),
    );
    const story = await office.start(model, {
      ...{ approvers: ["ana"], order: { lines: [{}] }, due: new Date("2030-01-07T09:00Z"), read: [1, 2] },
    });
    expect(await story.variables()).toMatchObject({
      approvers: ["lead", "ana", "cfo", "ceo"],
      order: { lines: [{ ok: true }] },
      due: new Date("2031-01-07T09:00Z"),
      made: [2],
    });
    expect(await story.open()).toEqual(["check: lead"]);
  });

  test("autoStoreVariables keeps a script's globals, and a listener's resultVariable its value", async () => {
    const source =
      "sum = a + b; var twice = sum * 2; a = 0; let own = 1; function helper() {} var last = 1; execution.setVariable('last', 2)";
    const listener = m.executionListener("start", "org.flowable.engine.impl.bpmn.listener.ScriptExecutionListener", {
      ...{ language: "javascript", script: "twice + 1", resultVariable: "next" },
    });
    const model = m.straight(
      "storing",
      scriptTask("add", source, { "flowable:autoStoreVariables": true }),
      scriptTask("plain", "unkept = 1"),
      m.userTask("check", "ana", {}, m.extensions(listener)),
    );
    const story = await office.start(model, { a: 1, b: 2 });
    expect(await story.variables()).toEqual({ initiator: "rita", a: 0, b: 2, sum: 3, twice: 6, last: 2, next: 7 });
  });

  test("a task's BpmnError takes its boundary event", async () => {
    const model = m.adding(
      m.straight("guarded", scriptTask("check", "throw new BpmnError('over', 'Too much')")),
      m.boundary("caught", "check", m.errorEvent(undefined, { "flowable:errorCodeVariable": "code" })),
      m.userTask("explain", "ana"),
      m.flow("caught", "explain"),
    );
    const story = await office.start(model);
    expect([await story.open(), (await story.variables()).code]).toEqual([["explain: ana"], "over"]);
  });

  test.each([
    ["execution.setVariable('half', 1);\nnothing.here", "line 2: ReferenceError: 'nothing' is not defined"],
    ["throw new BpmnError('no', 'Not now')", "no: Not now"],
    ["task.setPriority('high')", '"high" is not a whole number'],
  ])("a listener that fails refuses the vote, and changes nothing: %j", async (source, reason) => {
    const listeners = [m.policy("all-pass"), scriptListener("taskListener", "complete", source)];
    const story = await office.start(m.committee("failing", listeners), { users: ["ana", "ben"] });
    const before = await everyRow(database);
    expect(await refusalOf(story.approve("ana"))).toMatchObject({ code: "listener-failed", reason });
    expect(await everyRow(database)).toEqual(before);
  });

  test.each([
    ["groovy", "execution.setVariable('a', 1)", true],
    ["javascript", "Java.type('acme.Rates').of(currency)", true],
    ["javascript", "new java.util.ArrayList()", true],
    ["javascript", "S(order).prop('total')", true],
    ["JavaScript", "JSON.parse(text).mail === 'a@example.com.cn' || 'https://java.com'", false],
    ["javascript", "throw new org.flowable.engine.delegate.BpmnError('no')", false],
  ])("whether a script in %s needs a binding: %s", async (scriptFormat, source, needs) => {
    const { unbound } = await office.deploy(m.straight("listed", scriptTask("work", source, { scriptFormat })));
    expect(unbound).toEqual(needs ? ["script:work"] : []);
  });

  test("an admin sees a Groovy script, and binds a JavaScript version and a Java class's stand-in", async () => {
    const groovy = "def tax = amount * 0.2\nexecution.setVariable('tax', tax)";
    const model = m.bpmn(
      "taxed",
      m.start(m.field("amount", "long")),
      scriptTask("tax", groovy, { scriptFormat: "groovy" }),
      m.serviceTask("label", "acme.Label"),
      m.end(),
      m.chain("start", "tax", "label", "end"),
    );
    const path = `/processes/${await api.publish(model)}/bindings`;
    expect((await api.get("admin", path)).body.items[0]).toMatchObject({
      name: "script:tax",
      bound: false,
      kinds: expect.arrayContaining(["script"]),
      uses: [{ language: "groovy", source: groovy }],
    });

    const bind = (tax) =>
      api.call("admin", "PATCH", path, {
        bindings: {
          "script:tax": { kind: "script", source: tax },
          "acme.Label": { kind: "script", source: "execution.setVariable('label', `Tax: ${tax}`)" },
        },
      });
    const pasted = bind(`\n${groovy}`);
    expect(await problemOf(pasted)).toBe("400 invalid-binding");
    expect((await pasted).body.detail).toContain("line 2");
    expect((await bind("execution.setVariable('tax', amount / 5)")).body).toMatchObject({ version: 2, unbound: [] });
    expect((await api.start("taxed", { amount: 150 })).variables).toMatchObject({ tax: 30, label: "Tax: 30" });
  });

  test("nobody is asked for what a script sets", async () => {
    const model = m.bpmn(
      "routed",
      m.start(),
      scriptTask("rate", "execution.setVariable('isRisky', true)"),
      m.userTask("review", "ana"),
      m.chain("start", "rate"),
      m.flow("rate", "review", "${isRisky}"),
    );
    await api.publish(model);
    expect((await api.start("routed", {})).tasks).toHaveLength(1);
    expect(await problemOf(api.post("admin", "/requests", { process: "routed", variables: { isRisky: false } }))).toBe(
      "400 invalid-form",
    );
  });
});
