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
