import { beforeAll, describe, expect, test } from "vitest";
import { blankApproval, blankBranch, blankDesign } from "../../../authoring/cards/blanks.ts";
import { writeDesign } from "../../../authoring/cards/write/write.ts";
import { servicesOver } from "../../../server/boot/services.ts";
import { basic } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import {
  adding,
  boundary,
  bpmn,
  chain,
  element,
  end,
  exclusive,
  extensions,
  externalTask,
  field,
  flow,
  form,
  serviceTask,
  showing,
  start,
  stepSettings,
  straight,
  taskListener,
  timeDate,
  userTask,
} from "../../support/models.js";
import { usePost } from "../notifications/support.js";

const hiding = (...names) => extensions(stepSettings({ fields: names.map((name) => ({ name, access: "hidden" })) }));
const script = (id, source) => element("scriptTask", { id, scriptFormat: "javascript" }, element("script", {}, source));
const set = (name, value) => serviceTask(`set-${name}`, `\${${value}}`, { "flowable:resultVariable": name });
const call = (key, ...ins) =>
  element(
    "callActivity",
    { id: "call", calledElement: key },
    extensions(ins.map((each) => element("flowable:in", each))),
  );

/** These elements in a row, after a start event with this form. */
const withForm = (key, fields, ...elements) => straight(key, ...elements).replace(start(), start(form(...fields)));
const text = (name) => ({ name, type: "text" });

onDatabase((database) => {
  const people = Object.fromEntries(["rita", "ana", "ben", "cy", "dee"].map((id) => [id, {}]));
  const api = usePost(database, people);
  const open = { everyoneMayStart: true };
  const page = async (name, person, input) => servicesOver(api.context)[name](await api.viewer(person), input);
  const variablesFor = async (person, { id }) => {
    const { initiator: _, ...variables } = (await api.get(person, `/requests/${id}`)).body.variables;
    return variables;
  };
  const detailsFor = async (person, { id }) =>
    (await page("requestDetail", person, id)).fields.map(
      ({ label, value }) => `${label}: ${value.text ?? value.digits}`,
    );
  const finds = async (person, tab, search) => (await page("listInbox", person, { tab, search })).items.length;
  const ok = async (sent) => {
    const { status, body } = await sent;
    expect(status, body.detail).toBeLessThan(300);
  };
  const taskOf = async (person, { id }) =>
    `/tasks/${(await api.get(person, "/inbox")).body.items.find(({ requestId }) => requestId === id).id}`;

  describe("a called process", () => {
    const fields = [
      text("role"),
      text("salary"),
      text("team"),
      { name: "papers", type: "files" },
      { name: "payslip", type: "files" },
    ];
    const values = { role: "Cook", salary: "SALARY", team: "TEAM" };
    const hire = (key, ...ins) =>
      withForm(
        key,
        fields,
        set("token", "'TOKEN'"),
        userTask("boss", "ana", {}, hiding("salary")),
        call("check", ...ins),
      ).replace("<startEvent", '<startEvent countersign:titleField="team" countersign:summaryFields="team"');
    const upload = async (name) => (await api.post("rita", `/files?name=${name}`, name)).body;
    async function atCalledStep(key, more) {
      const request = await api.start(key, { ...values, ...more }, "rita");
      await ok(api.post("ana", `${request.task("ana")}/complete`));
      return request;
    }
    beforeAll(async () => {
      await api.publish(
        straight("check", userTask("legal", "ben", { name: "Check ${pay}" })).replace(
          start(),
          start(form(text("pay"))),
        ),
      );
      await api.publish(hire("hire", { source: "role", target: "job" }, { source: "papers", target: "scans" }), open);
    });

    test("a called step shows what was passed to it, and nothing else of its caller", async () => {
      await api.update("ben", { email: "ben@example.com" });
      const [papers, payslip] = [await upload("papers.txt"), await upload("payslip.txt")];
      const request = await atCalledStep("hire", { papers: [papers], payslip: [payslip] });
      expect(await variablesFor("ben", request)).toEqual({ job: "Cook", scans: [papers] });
      expect(await detailsFor("ben", request)).toContain("role: Cook");
      expect([await finds("ben", "todo", "cook"), await finds("ben", "todo", "TEAM")]).toEqual([1, 0]);
      const download = async ({ id }) =>
        (await api.app.request(`/api/v1/files/${id}`, { headers: { authorization: basic("ben") } })).status;
      expect([await download(papers), await download(payslip)]).toEqual([200, 404]);

      await api.deliver();
      const told = [api.mailbox.take(), (await api.get("ben", "/notifications")).body.items];
      expect(told.map(({ length }) => length)).toEqual([1, 1]);
      const pages = [await page("requestRecord", "ben", request.id), await page("listInbox", "ben", { tab: "todo" })];
      expect(JSON.stringify([told, pages])).not.toMatch(/SALARY|TEAM|TOKEN/);

      await ok(api.post("ben", `${await taskOf("ben", request)}/complete`));
      expect((await variablesFor("ben", request)).job).toBe("Cook");
    });

    test("its approver cannot open the caller up by copying or mentioning someone, and the requester can", async () => {
      const request = await atCalledStep("hire", { papers: [await upload("papers.txt")] });
      await ok(api.post("ben", `${request.path}/copy`, { users: ["cy"] }));
      await ok(api.post("cy", `${request.path}/comment`, { comment: "Look", mentions: ["ben", "dee"] }));
      for (const person of ["ben", "cy", "dee"])
        expect(await variablesFor(person, request), person).toEqual({ job: "Cook", scans: expect.any(Array) });
      await ok(api.post("rita", `${request.path}/copy`, { users: ["dee"] }));
      expect(await variablesFor("dee", request)).toMatchObject({ team: "TEAM" });
    });

    test("passing all variables shows the fields that nobody hides", async () => {
      await api.publish(hire("hireAll", { variables: "all" }), open);
      const request = await atCalledStep("hireAll");
      expect(await variablesFor("ben", request)).toEqual({ role: "Cook", team: "TEAM", papers: null, payslip: null });
    });

    test("a hidden field that is passed under another name reaches that step's holders alone", async () => {
      await api.publish(hire("hirePaid", { source: "salary", target: "pay" }), open);
      const request = await atCalledStep("hirePaid");
      await ok(api.post("ben", `${request.path}/copy`, { users: ["cy"] }));
      expect(await variablesFor("ben", request)).toEqual({ pay: "SALARY" });
      expect((await page("requestDetail", "admin", request.id)).called).toMatchObject([{ fields: [{ name: "pay" }] }]);
      for (const person of ["ana", "cy"]) {
        const answers = [(await api.get(person, request.path)).body, await page("requestDetail", person, request.id)];
        expect(JSON.stringify(answers), person).not.toContain("SALARY");
      }
    });
  });

  describe("internal variables", () => {
    const fetching = () =>
      element(
        "serviceTask",
        { id: "erp", "flowable:type": "http" },
        extensions(
          Object.entries({
            requestMethod: "GET",
            requestUrl: `${api.receiver.url}/budget`,
            requestHeaders: "Authorization: Bearer KEY",
            saveRequestVariables: "true",
            saveResponseParameters: "true",
          }).map(([name, stringValue]) => element("flowable:field", { name, stringValue })),
        ),
      );

    test("a member gets the form's fields, and not what a component or a script has set", async () => {
      const steps = [fetching(), script("look", "execution.setVariable('budget', 'BUDGET')"), userTask("boss", "ana")];
      await api.publish(withForm("buy", [text("item")], ...steps), open);
      const start = () =>
        api.post("rita", "/requests", { process: "buy", variables: { item: "Desk" } }, { "idempotency-key": "desk" });
      const [{ body: request }, { body: repeated }] = [await start(), await start()];
      expect(JSON.stringify(await variablesFor("admin", request))).toMatch(/(?=.*KEY)(?=.*BUDGET)/);
      for (const { variables } of [request, repeated]) expect(variables).toEqual({ initiator: "rita", item: "Desk" });
      for (const person of ["rita", "ana"]) {
        expect(await variablesFor(person, request)).toEqual({ item: "Desk" });
        expect(await detailsFor(person, request)).toEqual(["item: Desk"]);
      }
      expect([await finds("rita", "mine", "desk"), await finds("rita", "mine", "BUDGET")]).toEqual([1, 0]);
    });

    test("a process shows a variable by its label: to everyone, to holders, or at one step", async () => {
      const shown = showing(
        { name: "left", label: "Budget left", currency: "EUR" },
        { name: "score", label: "Risk", to: "holders" },
      );
      const steps = [
        ...[set("left", "1200"), set("score", "7"), set("note", "'Late payer'")],
        userTask("boss", "ana", {}, extensions(stepSettings({ fields: [{ name: "note", access: "read-only" }] }))),
        userTask("clerk", "ben", {}, hiding("left")),
      ];
      await api.publish(
        withForm("spend", [text("item")], ...steps).replace("<startEvent", `${shown}<startEvent`),
        open,
      );
      const request = await api.start("spend", { item: "Desk" }, "rita");
      await ok(api.post("ana", `${request.task("ana")}/complete`));
      await ok(api.post("ana", `${request.path}/copy`, { users: ["cy"] }));
      expect(await detailsFor("rita", request)).toEqual(["item: Desk", "Budget left: 1200"]);
      expect(await detailsFor("ana", request)).toEqual([
        "item: Desk",
        "Budget left: 1200",
        "Risk: 7",
        "Note: Late payer",
      ]);
      expect(await detailsFor("ben", request)).toEqual(["item: Desk", "Risk: 7"]);
      expect(await detailsFor("cy", request)).toEqual(["item: Desk"]);
      const { fields, internal } = await page("requestDetail", "admin", request.id);
      expect([fields[1].value.currency, internal.map(({ name }) => name)]).toEqual(["EUR", ["note"]]);
    });

    test("of what a program sent to a model with no form, approvers see what the model reads", async () => {
      const model = bpmn(
        "invoice",
        [start(), externalTask("scan", "scan"), exclusive("size", "size-end"), userTask("boss", "ana"), end()],
        [
          chain("start", "scan", "size"),
          flow("size", "boss", "${amount > 100}"),
          flow("size", "end"),
          flow("boss", "end"),
        ],
      );
      await api.publish(model);
      const { engine } = api.context;
      const request = await engine.start({
        process: "invoice",
        businessKey: "ORDER-7",
        variables: { amount: 900, trace: "TRACE" },
      });
      const rest = (path, body) =>
        api.app.request(`/engine-rest${path}`, {
          method: "POST",
          body: JSON.stringify(body),
          headers: { authorization: basic("admin"), "content-type": "application/json" },
        });
      const fetched = await rest("/external-task/fetchAndLock", {
        workerId: "w",
        maxTasks: 1,
        topics: [{ topicName: "scan", lockDuration: 9000 }],
      });
      await rest(`/external-task/${(await fetched.json())[0].id}/complete`, { workerId: "w" });
      expect(await detailsFor("ana", request)).toEqual(["Amount: 900"]);
      expect((await page("requestDetail", "ana", request.id)).unshown).toBe(1);
      const keyFor = async (person) => (await api.get(person, `/requests/${request.id}`)).body.businessKey;
      expect([await keyFor("ana"), await keyFor("admin")]).toEqual([null, "ORDER-7"]);
    });

    test("a task's name has a value for its holders, and for others only if they see it", async () => {
      const steps = [set("risk", "'RISK'"), userTask("boss", "ana", { name: "Judge ${risk}" })];
      await api.publish(withForm("judge", [text("item")], ...steps), open);
      const request = await api.start("judge", {}, "rita");
      const nameFor = async (person) => (await api.get(person, request.path)).body.tasks[0].name;
      expect([request.tasks[0].name, await nameFor("rita"), await nameFor("ana")]).toEqual([
        "Judge …",
        "Judge …",
        "Judge RISK",
      ]);
      const pages = [await page("requestDetail", "rita", request.id), await page("listInbox", "rita", { tab: "mine" })];
      expect(JSON.stringify(pages)).not.toContain("RISK");
    });

    test.for([
      ["a condition", set("fits", "item > 987654"), "expression-failed"],
      ["a script", script("look", "throw new Error('over 987654')"), "component-failed"],
    ])("the refusal of a start does not quote %s", async ([, step, code]) => {
      await api.publish(withForm(code, [text("item")], step), open);
      const refusalOf = async (person) =>
        (await api.post(person, "/requests", { process: code, variables: { item: "x" } })).body;
      expect((await refusalOf("admin")).detail).toContain("987654");
      const refusal = await refusalOf("rita");
      expect(refusal.code).toBe(code);
      expect(JSON.stringify(refusal)).not.toContain("987654");
    });
  });

  test("a member's diagram has shapes and names, and no script, condition, note or other process", async () => {
    const shape = (id) =>
      `<bpmndi:BPMNShape id="${id}_di" bpmnElement="${id}"><dc:Bounds x="1" y="2" width="90" height="70"/></bpmndi:BPMNShape>`;
    const drawing = `<bpmndi:BPMNDiagram xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI" xmlns:dc="http://www.omg.org/spec/DD/20100524/DC">
      <bpmndi:BPMNPlane bpmnElement="drawn">${["start", "look", "boss", "note"].map(shape).join("")}</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>`;
    const model = bpmn(
      "drawn",
      [
        start(form({ name: "amount", type: "integer" })),
        script("look", "const key = 'IN-SCRIPT'"),
        "<!-- IN-COMMENT -->",
      ],
      [userTask("boss", "ana", { name: "Manager", "flowable:category": "IN-ATTRIBUTE" }), end()],
      element("textAnnotation", { id: "note" }, element("text", {}, "IN-NOTE")),
      [chain("start", "look"), flow("look", "boss", "${amount > 987654}"), chain("boss", "end")],
    ).replace(
      "</definitions>",
      `<process id="other" isExecutable="false"><task id="t" name="IN-OTHER"/></process>${drawing}</definitions>`,
    );
    await api.publish(model, open);
    const request = await api.start("drawn", { amount: 1_000_000 }, "rita");
    for (const person of ["rita", "ana"]) {
      const { xml } = (await page("requestDetail", person, request.id)).diagram;
      expect(xml).not.toMatch(/IN-|987654/);
      expect(xml).toMatch(/userTask id="boss" name="Manager".*conditionExpression.*bpmnElement="boss"/s);
    }
    expect((await page("requestDetail", "admin", request.id)).diagram.xml).toContain("IN-NOTE");
  });

  test("a branch that is named by its threshold has no name in a member's diagram", async () => {
    const tier = (id, name, value) =>
      blankBranch({
        name,
        rule: [[{ field: "amount", test: "at-least", value }]],
        cards: [{ ...blankApproval(id), approvers: [{ kind: "person", id: "ana" }] }],
      });
    const branches = [tier("board", "Large", "9876540"), tier("boss", "", "987654"), blankBranch()];
    const cards = writeDesign({
      ...blankDesign("Tiered"),
      fields: [{ name: "amount", label: "Amount", type: "integer" }],
      cards: [{ kind: "condition", id: "by", name: "", branches }],
    });
    const undrawn = cards.replace(/<bpmndi:BPMNDiagram.*<\/bpmndi:BPMNDiagram>/s, "");
    expect(undrawn).not.toBe(cards);
    for (const file of [cards, undrawn]) {
      const { id } = await api.start(await api.publish(file, open), { amount: 1_000_000 }, "rita");
      const { xml } = (await page("requestDetail", "rita", id)).diagram;
      expect([xml.includes("987654"), xml.includes('name="Large"')]).toEqual([false, true]);
      expect((await page("requestDetail", "admin", id)).diagram.xml).toContain("987654");
    }
  });

  test("a field that a peer's form withholds is hidden at its step, and no listener puts it into a task's name", async () => {
    const renaming = (value) => taskListener("create", `\${task.setName(${value})}`);
    const steps = [
      set("risk", "'RISK'"),
      userTask(
        "boss",
        "ana",
        { name: "Judge" },
        extensions(field("salary", "string", { readable: false, writable: false }), renaming("salary")),
      ),
      userTask("clerk", "ben", { name: "File" }, extensions(renaming("risk"))),
    ];
    await api.publish(withForm("renamed", [text("role"), text("salary")], ...steps), open);
    const request = await api.start("renamed", { role: "Cook", salary: "SALARY" }, "rita");
    await ok(api.post("ana", `${request.task("ana")}/complete`));
    const namesFor = async (person) => (await api.get(person, request.path)).body.tasks.map(({ name }) => name);
    expect(await variablesFor("ana", request)).toEqual({ role: "Cook" });
    expect([await namesFor("ana"), await namesFor("ben")]).toEqual([
      ["Judge", "File"],
      ["Judge", "RISK"],
    ]);
  });

  test("neither a timer nor a due date shows a hidden date", async () => {
    const step = userTask("boss", "ana", { "flowable:dueDate": "${leaves}" }, hiding("leaves"));
    const model = withForm("exit", [{ name: "leaves", type: "date" }], step);
    await api.publish(adding(model, boundary("late", "boss", timeDate("${leaves}")), flow("late", "end")), open);
    const request = await api.start("exit", { leaves: "2471-06-15" }, "rita");
    const seenBy = async (person, tab) => {
      const { waits, openTasks } = await page("requestDetail", person, request.id);
      const [row] = (await page("listInbox", person, { tab })).items.filter((each) => each.request.id === request.id);
      return [waits[0].until, row.request.waits[0].until, openTasks[0].dueAt, row.task?.dueAt].map((at) =>
        at?.getUTCFullYear(),
      );
    };
    expect(await seenBy("ana", "todo")).toEqual([undefined, undefined, undefined, undefined]);
    expect(await seenBy("rita", "mine")).toEqual([2471, 2471, 2471, undefined]);
  });
});
