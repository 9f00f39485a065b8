import { describe, expect, test } from "vitest";
import { requestDetail } from "../../../server/requests/views/detail.ts";
import { untyped, useRest } from "../../server/api/engine-rest/rest.js";
import { onDatabase } from "../../support/databases.js";
import { catchEvent, element, end, inCamunda, policy, start, step } from "../../support/models.js";
import {
  call,
  conditional,
  file,
  message,
  model,
  node,
  path,
  process,
  signal,
  startAt,
  task,
  through,
  times,
} from "./drawing.js";

const awaiting = (key, definition) =>
  inCamunda(model(key, path(start(), catchEvent("wait", definition), task("next"))));

onDatabase((database) => {
  const rest = useRest(database, { ana: {}, ben: {}, next: {}, nia: { roles: ["admin"], tenant: "north" } });
  const executionAt = async ({ id }, activityId) =>
    (await rest.get("/execution", { processInstanceId: id, activityId }))[0].id;

  test("POST /message goes to one receiver, or with all to each, and says which", async () => {
    const definition = await rest.deploy(awaiting("paid", message("paid")));
    const instances = [];
    for (const lot of [1, 2, 2]) instances.push(await rest.start(definition, { lot }));
    expect(await rest.refusal("POST", "/message", { messageName: "paid" })).toMatch(/^400 .*More than one receiver/);
    expect(await rest.refusal("POST", "/message", {})).toMatch(/^400 .*needs a messageName/);

    const sending = {
      messageName: "paid",
      resultEnabled: true,
      variablesInResultEnabled: true,
      processVariables: untyped({ sum: 5 }),
    };
    expect(await rest.post("/message", { ...sending, correlationKeys: untyped({ lot: 1 }) })).toMatchObject([
      {
        resultType: "Execution",
        execution: { processInstanceId: instances[0].id, ended: false },
        variables: { sum: { value: 5 } },
      },
    ]);
    expect(await rest.post("/message", { ...sending, all: true })).toHaveLength(2);
    expect(await Promise.all(instances.map(rest.stepsOf))).toEqual([["next"], ["next"], ["next"]]);
    expect(await rest.post("/message", { ...sending, all: true })).toEqual([]);
  });

  test("localCorrelationKeys pick one instance of a receive task", async () => {
    const receive = element("receiveTask", { id: "wait", messageRef: "part" }, times(2));
    const instance = await rest.run(inCamunda(model("parts", path(start(), receive, task("next")))));
    const part = (loopCounter) => ({ messageName: "part", localCorrelationKeys: untyped({ loopCounter }) });
    await rest.post("/message", part(1));
    expect(await rest.refusal("POST", "/message", part(1))).toMatch(/^400 .*Nothing waits/);
    await rest.post("/message", part(0));
    expect(await rest.stepsOf(instance)).toEqual(["next"]);
  });

  test("POST /message starts a process", async () => {
    await rest.deploy(model("opened", path(startAt("start", message("open")), task("next"))));
    expect(await rest.post("/message", { messageName: "open", businessKey: "K", resultEnabled: true })).toMatchObject([
      { resultType: "ProcessDefinition", execution: null, processInstance: { businessKey: "K", ended: false } },
    ]);
  });

  test("POST /signal reaches one execution or all, and /event-subscription lists who listens", async () => {
    const definition = await rest.deploy(awaiting("ringing", signal("bell")));
    const [first, second] = [await rest.start(definition), await rest.start(definition)];
    const [subscription] = await rest.get("/event-subscription", { processInstanceId: first.id });
    expect(subscription).toMatchObject({ eventType: "signal", eventName: "bell", activityId: "wait" });
    const { executionId } = subscription;
    expect(await rest.refusal("POST", "/signal", { name: "gong", executionId })).toMatch(/^500 /);
    expect(await rest.refusal("POST", "/signal", {})).toMatch(/^400 .*name/);

    await rest.post("/signal", { name: "bell", executionId });
    expect([await rest.stepsOf(first), await rest.stepsOf(second)]).toEqual([["next"], []]);
    await rest.post("/signal", { name: "bell" });
    expect(await rest.stepsOf(second)).toEqual(["next"]);
    expect(await rest.get("/event-subscription/count", { eventName: "bell" })).toEqual({ count: 0 });
  });

  test("an execution is triggered at a receive task or given its message, but never moved past a user task", async () => {
    const instance = await rest.run(
      model("steps", path(start(), node("receiveTask", "pause"), catchEvent("wait", message("on")), task("next"))),
    );
    await rest.post(`/execution/${await executionAt(instance, "pause")}/signal`, {
      variables: untyped({ seen: true }),
    });
    await rest.post(`/execution/${await executionAt(instance, "wait")}/messageSubscriptions/on/trigger`, {});
    expect(await rest.refusal("POST", `/execution/${await executionAt(instance, "next")}/signal`, {})).toContain(
      "does not wait",
    );
    expect(await rest.stepsOf(instance)).toEqual(["next"]);
    expect(await rest.get(`/process-instance/${instance.id}/variables/seen`)).toMatchObject({ value: true });
  });

  test("a process instance's id stands for its one path, and a trigger does not get past a false condition", async () => {
    const instance = await rest.run(
      model(
        "single",
        path(start(), node("receiveTask", "pause"), catchEvent("wait", conditional("${paid}")), task("next")),
      ),
    );
    const trigger = (paid) => rest.post(`/execution/${instance.id}/signal`, { variables: untyped({ paid }) });
    await trigger(false);
    await trigger(false);
    expect(await rest.stepsOf(instance)).toEqual([]);
    await trigger(true);
    expect(await rest.stepsOf(instance)).toEqual(["next"]);
  });

  test("POST /condition starts each process whose condition holds", async () => {
    expect(await rest.refusal("POST", "/condition", {})).toMatch(/^500 /);
    const above = (degrees) =>
      rest.deploy(model(`above${degrees}`, path(startAt("start", conditional(`\${heat > ${degrees}}`)), task("next"))));
    const [warm] = [await above(20), await above(40)];
    expect(await rest.post("/condition", { variables: untyped({ heat: 30 }) })).toMatchObject([
      { definitionId: warm.id },
    ]);
    expect(await rest.post("/condition", { variables: untyped({ other: 30 }) })).toEqual([]);
  });

  test("a member may send nothing, and another tenant's admin reaches nothing", async () => {
    const xml = model(
      "guarded",
      path(start(), catchEvent("wait", message("knock")), task("next")),
      path("start", catchEvent("listen", signal("knocking")), "next"),
    );
    const instance = await rest.run(xml, {}, {});
    const executionId = await executionAt(instance, "wait");
    const calls = [
      ["/message", { messageName: "knock", processInstanceId: instance.id }],
      ["/signal", { name: "knocking", executionId: await executionAt(instance, "listen") }],
      ["/condition", { variables: untyped({ heat: 50 }) }],
      [`/execution/${executionId}/signal`, {}],
      [`/execution/${executionId}/messageSubscriptions/knock/trigger`, {}],
    ];
    for (const [route, body] of calls) {
      expect(await rest.as("ana").refusal("POST", route, body)).toMatch(/^403 /);
      expect(await rest.as("nia").refusal("POST", route, body)).toMatch(/^(400|500) /);
    }
    await rest.as("nia").post("/signal", { name: "knocking" });
    expect(await rest.as("nia").get("/event-subscription")).toEqual([]);
    expect(await rest.stepsOf(instance)).toEqual([]);
  });

  describe("a called process", () => {
    const calling = file(
      process(
        "outer",
        path(
          start(),
          call("call", "inner", { "flowable:inheritVariables": true, "flowable:inheritBusinessKey": true }),
          end(),
        ),
      ),
      process("inner", through("inner", step("vote", policy("all-pass"), { name: "Committee" }))),
    );
    async function begin() {
      await rest.deploy(calling);
      const outer = await rest.post("/process-definition/key/outer/start", {
        businessKey: "K",
        variables: untyped({ users: ["ana", "ben"] }),
      });
      const [inner] = await rest.get("/process-instance", { superProcessInstance: outer.id });
      const approve = async (assignee) => {
        const [{ id }] = await rest.tasksOf(inner, { assignee });
        expect((await rest.api.post(assignee, `/tasks/${id}/approve`, {})).status).toBe(200);
      };
      return { outer, inner, approve };
    }

    test("is a process instance of its own, with its own tasks, executions and history", async () => {
      const { outer, inner, approve } = await begin();
      expect(inner).toMatchObject({ businessKey: "K", definitionKey: "inner" });
      expect([await rest.stepsOf(outer), await rest.stepsOf(inner)]).toEqual([[], ["vote", "vote"]]);
      expect(await rest.get("/execution", { processInstanceId: inner.id, activityId: "vote" })).toHaveLength(1);
      expect(await rest.get("/execution", { processInstanceId: outer.id, activityId: "vote" })).toEqual([]);
      await approve("ana");
      await approve("ben");

      expect(await rest.get(`/history/process-instance/${inner.id}`)).toMatchObject({
        state: "COMPLETED",
        superProcessInstanceId: outer.id,
        rootProcessInstanceId: outer.id,
      });
      const activitiesOf = ({ id }) =>
        rest.get("/history/activity-instance", { processInstanceId: id, sortBy: "occurrence", sortOrder: "asc" });
      expect(await activitiesOf(outer)).toMatchObject([
        { activityId: "start" },
        { activityId: "call", calledProcessInstanceId: inner.id },
        { activityId: "end" },
      ]);
      expect((await activitiesOf(inner)).map(({ activityId }) => activityId)).toEqual([
        "innerStart",
        "vote",
        "innerEnd",
      ]);
    });

    test("shows its countersign step on the caller's request page, while it runs and after it has ended", async () => {
      const { outer, approve } = await begin();
      const page = async (person) => requestDetail(rest.api.context, await rest.api.viewer(person), outer.id);
      await approve("ana");
      expect((await page("ben")).rounds).toMatchObject([
        { state: "open", seats: [{ state: "approved" }, { state: "open" }] },
      ]);
      await approve("ben");
      const ended = await page("ana");
      expect(ended.rounds).toMatchObject([{ state: "accepted" }]);
      expect(JSON.stringify(ended.timeline)).toContain("Committee");
    });
  });
});
