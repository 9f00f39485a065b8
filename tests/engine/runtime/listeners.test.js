import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { onDatabase } from "../../support/databases.js";
import {
  bpmn,
  chain,
  committee,
  element,
  executionListener,
  extensions,
  flow,
  loop,
  policy,
  start,
  straight,
  taskListener,
  userTask,
} from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";

let heard;
beforeEach(() => {
  heard = [];
});

function recorder({ registerListener }) {
  registerListener({
    name: "Record",
    notify({ event, task, fields, getVariable }) {
      const values = fields.show?.split(",").map((name) => getVariable(name) ?? "-") ?? [];
      heard.push([task ? `task ${event}` : event, ...values].join(" "));
    },
  });
  registerListener({
    name: "Hang",
    notify() {
      vi.useFakeTimers({ toFake: ["setTimeout"] });
      setImmediate(() => vi.advanceTimersByTime(30_000).useRealTimers());
      return new Promise(() => {});
    },
  });
  registerListener({ name: "Meddle", notify: ({ getVariable }) => void getVariable("users").pop() });
}

const onEverything = (prefix, fields) => [
  ["start", "end"].map((event) => executionListener(event, "Record", fields, prefix)),
  ["create", "assignment", "complete", "delete"].map((event) => taskListener(event, "Record", fields, prefix)),
];

/** Uses no other vendor's namespace, since that is how a dialect is told. */
const inDialect = (prefix, listeners, ...rest) =>
  bpmn(
    "dialect",
    element("startEvent", { id: "start" }),
    element("userTask", { id: "check", [`${prefix}:assignee`]: "ana" }, extensions(listeners)),
    chain("start", "check"),
    rest,
  );

onDatabase((database) => {
  const office = useOffice(database, { plugins: [recorder] });

  test("a listener that never answers fails its call, and the request is free again", async () => {
    onTestFinished(() => vi.useRealTimers());
    const request = await office.start(inDialect("flowable", taskListener("complete", "Hang")));
    for (const _attempt of [1, 2]) {
      const { code, message } = await refusalOf(request.complete("ana"));
      expect(`${code} ${message}`).toMatch(/^listener-failed .*more than 30 seconds/);
    }
  });

  test.each([
    ["flowable", ["task assignment", "task create"]],
    ["activiti", ["task assignment", "task create"]],
    ["camunda", ["task create", "task assignment"]],
  ])("a user task's listeners run in %s's order", async (prefix, opening) => {
    const request = await office.start(inDialect(prefix, onEverything(prefix)));
    await request.complete("ana");
    expect(heard).toEqual(["start", ...opening, "task complete", "task delete", "end"]);
  });

  test.each([
    ["flowable", "after: clerk"],
    ["camunda", "before: clerk"],
  ])("in %s, an end listener's variable leads to %s", async (prefix, next) => {
    const model = inDialect(
      prefix,
      executionListener("end", "${execution.setVariable('when', 'after')}", {}, prefix),
      ["before", "after"].map((id) => [
        element("userTask", { id, [`${prefix}:assignee`]: "clerk" }),
        flow("check", id, `\${when == '${id}'}`),
      ]),
    );
    const request = await office.start(model, { when: "before" });
    await request.complete("ana");
    expect(await request.open()).toEqual([next]);
  });

  test("assignment is heard only when the holder changes, and completion variables come before complete", async () => {
    const listeners = extensions(taskListener("all", "Record", { show: "note" }));
    const model = straight("offer", userTask("check", undefined, { "flowable:candidateUsers": "ana, ben" }, listeners));
    const request = await office.start(model);
    await request.claim("ana");
    await request.claim("ana", { of: "ana" });
    await request.release("ana");
    await request.complete("ben", { of: null, variables: { note: "fine" } });
    expect(heard).toEqual([
      "task create -",
      ...Array(3).fill("task assignment -"),
      "task complete fine",
      "task delete fine",
    ]);
  });

  test("a flow's listeners run back to back, between the process's own", async () => {
    const on = (show, ...events) => extensions(events.map((event) => executionListener(event, "Record", { show })));
    const model = bpmn(
      "walk",
      ...[on("process", "end", "start"), start(), element("task", { id: "rest" })],
      flow("start", "rest", undefined, on("flow", "end", "take", "start")),
    );
    await office.start(model, { process: "P", flow: "F" });
    expect(heard).toEqual(["start P", "start F", "take F", "end F", "end P"]);
  });

  test.each([
    ["a plain multi-instance", []],
    ["a step with a policy", policy("all-pass")],
  ])("%s is heard once as a whole and once for each instance", async (_, rule) => {
    const fields = { show: "user,loopCounter,nrOfCompletedInstances" };
    const listeners = [
      ["start", "end"].map((event) => executionListener(event, "Record", fields)),
      taskListener("complete", "Record", fields),
    ];
    const model = straight("memo", userTask("read", "${user}", {}, extensions(listeners, rule), loop("users")));
    const request = await office.start(model, { users: ["ana", "ben"] });
    await request.approve("ben");
    await request.approve("ana");
    expect(heard).toEqual([
      ...["start - - -", "start ana 0 0", "start ben 1 0"],
      ...["task complete ben 1 0", "end ben 1 1", "task complete ana 0 1", "end ana 0 2"],
      expect.stringMatching(/^end - -/),
    ]);
  });

  test("a listener after the policy sees the verdict, and a seat that is not needed never completes", async () => {
    const record = (event) => taskListener(event, "Record", { show: "user,nextSeqId" });
    const model = committee("budget", [record("complete"), policy("all-pass"), record("complete"), record("delete")]);
    const request = await office.start(model, { users: ["ana", "ben"] });
    await request.reject("ana");
    expect(heard).toEqual([
      ...["task complete ana -", "task complete ana reject"],
      ...["task delete ana reject", "task delete ben reject"],
    ]);
  });

  test("changing a list that it was handed changes no variable", async () => {
    const model = committee("budget", [executionListener("start", "Meddle"), policy("all-pass")]);
    expect(await (await office.start(model, { users: ["ana", "ben"] })).open()).toEqual(["vote: ana", "vote: ben"]);
  });
});
