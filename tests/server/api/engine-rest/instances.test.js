import { expect, test } from "vitest";
import { everyRow, onDatabase } from "../../../support/databases.js";
import { element, loop, straight, userTask } from "../../../support/models.js";
import { dispatch, forked, review } from "./models.js";
import { untyped, useRest } from "./rest.js";

onDatabase((database) => {
  const rest = useRest(database);

  test("a start by key takes the route that its variables choose", async () => {
    await rest.deploy(dispatch("dispatch"));
    for (const [value, topic] of [
      [1, "dispatch.bike"],
      [40, "dispatch.van"],
      [41, "dispatch.truck"],
    ]) {
      const variables = { parcels: { value, type: "long" }, street: { value: "Mill Lane" } };
      const { id } = await rest.post("/process-definition/key/dispatch/start", { variables });
      expect(await rest.get("/external-task", { processInstanceId: id })).toMatchObject([{ topicName: topic }]);
    }
  });

  test("a process instance is the request that /api/v1 shows", async () => {
    const definition = await rest.deploy(review("same"));
    const started = await rest.start(definition, { days: 2 }, { businessKey: "PO-7", withVariablesInReturn: true });
    const { variables, links, ...instance } = started;
    expect(instance).toEqual({
      id: expect.any(String),
      definitionId: definition.id,
      definitionKey: "same",
      businessKey: "PO-7",
      caseInstanceId: null,
      ended: false,
      suspended: false,
      tenantId: null,
    });
    expect(variables.days).toEqual({ type: "Integer", value: 2, valueInfo: {} });
    expect(await rest.get(`/process-instance/${started.id}`)).toEqual({ ...instance, links: [] });
    const { body } = await rest.api.get("admin", `/requests/${started.id}`);
    expect(body).toMatchObject({ status: "running", businessKey: "PO-7", variables: { days: 2 } });
  });

  test("one that runs to its end says so, and is then only in history", async () => {
    const { id, ended } = await rest.run(straight("brief", element("task", { id: "note" })));
    expect(ended).toBe(true);
    expect(await rest.refusal("GET", `/process-instance/${id}`)).toMatch(/^404 /);
    expect(await rest.refusal("GET", `/process-instance/${id}/variables`)).toMatch(/^500 /);
    expect(await rest.get(`/history/process-instance/${id}`)).toMatchObject({ state: "COMPLETED" });
  });

  test("a refused start has Camunda's status, and leaves nothing", async () => {
    const { id } = await rest.deploy(dispatch("picky"));
    const before = await everyRow(database);
    const start = (path, body) => rest.refusal("POST", `/process-definition/${path}/start`, body);
    expect(await start("key/nothing")).toMatch(/^404 .*"nothing"/);
    expect(await start("nothing:1:2")).toMatch(/^500 .*"nothing:1:2"/);
    expect(await start(id)).toMatch(/^500 ProcessEngineException: .*parcels/);
    expect(await start(id, { variables: { parcels: 1 } })).toMatch(/^400 .*"parcels"/);
    const startInstructions = [{ type: "startBeforeActivity", activityId: "van" }];
    expect(await start(id, { variables: untyped({ parcels: 1 }), startInstructions })).toMatch(
      /^400 .*startInstructions/,
    );
    expect(await everyRow(database)).toEqual(before);
  });

  test("a suspended instance's task refuses until it is resumed", async () => {
    const instance = await rest.run(review("paused"));
    const path = `/process-instance/${instance.id}/suspended`;
    await rest.put(path, { suspended: true });
    const [task] = await rest.tasksOf(instance, { suspended: true });
    expect(await rest.tasksOf(instance, { active: true })).toEqual([]);
    expect(await rest.refusal("POST", `/task/${task.id}/complete`)).toMatch(/^500 SuspendedEntityInteractionException/);
    await rest.put(path, { suspended: false });
    await rest.post(`/task/${task.id}/complete`);
    expect(await rest.stepsOf(instance)).toEqual([]);
  });

  test("a suspended definition starts nothing, and holds its instances only if asked", async () => {
    const { id } = await rest.run(review("closed"));
    const isSuspended = async () => (await rest.get(`/process-instance/${id}`)).suspended;
    await rest.put("/process-definition/key/closed/suspended", { suspended: true });
    expect(await rest.refusal("POST", "/process-definition/key/closed/start")).toMatch(/^500 .*suspended/);
    expect(await isSuspended()).toBe(false);
    await rest.put("/process-definition/key/closed/suspended", { suspended: true, includeProcessInstances: true });
    expect(await isSuspended()).toBe(true);
  });

  test("deleting cancels the request, once", async () => {
    const { id } = await rest.run(review("dropped"));
    await rest.delete(`/process-instance/${id}?skipSubprocesses=true`);
    expect((await rest.api.get("admin", `/requests/${id}`)).body.status).toBe("cancelled");
    expect(await rest.refusal("DELETE", `/process-instance/${id}`)).toMatch(/^404 /);
    await rest.delete(`/process-instance/${id}?failIfNotExists=false`);
  });

  test("tokens are a tree of activity instances, and each is an execution", async () => {
    const model = forked(
      "tree",
      userTask("sign", "${user}", { name: "Sign" }, loop("users")),
      userTask("wait", "ana", { "flowable:async": true }),
    );
    const instance = await rest.run(model, { users: ["ana", "ben"] });
    const tree = await rest.get(`/process-instance/${instance.id}/activity-instances`);
    const [body] = tree.childActivityInstances;
    const sign = { activityId: "sign", activityType: "userTask", name: "Sign", parentActivityInstanceId: body.id };
    expect(tree).toMatchObject({
      id: instance.id,
      parentActivityInstanceId: null,
      activityId: instance.definitionId,
      activityType: "processDefinition",
      childActivityInstances: [{ activityId: "sign#multiInstanceBody", childActivityInstances: [sign, sign] }],
      childTransitionInstances: [{ activityId: "wait", targetActivityId: "wait" }],
    });

    const executions = await rest.get("/execution", { processInstanceId: instance.id, activityId: "sign" });
    const tasks = await rest.tasksOf(instance);
    expect(executions.map(({ id }) => id).sort()).toEqual(tasks.map(({ executionId }) => executionId).sort());
    expect((await rest.get(`/execution/${tasks[1].executionId}/localVariables/user`)).value).toBe("ben");
    const root = { id: instance.id, processInstanceId: instance.id, ended: false, tenantId: null };
    expect(await rest.get(`/execution/${instance.id}`)).toEqual(root);
  });
});
