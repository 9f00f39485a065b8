import { describe, expect, test } from "vitest";
import { onDatabase } from "../../../support/databases.js";
import { committee, policy, straight, userTask } from "../../../support/models.js";
import { payout, review } from "./models.js";
import { untyped, useRest } from "./rest.js";

onDatabase((database) => {
  const rest = useRest(database, { ana: { groups: ["buyers"] }, ben: {}, cy: {} });
  const firstTask = async (xml, values) => (await rest.tasksOf(await rest.run(xml, values)))[0];
  const offered = (key) => straight(key, userTask("buy", undefined, { "flowable:candidateGroups": "buyers" }));

  test("a task has Camunda's fields", async () => {
    const attributes = {
      name: "Review",
      "flowable:priority": 70,
      "flowable:dueDate": "2030-02-01T00:00:00Z",
      "flowable:formKey": "forms/review",
    };
    const instance = await rest.run(review("shown", attributes));
    const [task] = await rest.tasksOf(instance);
    expect(task).toEqual({
      id: expect.any(String),
      name: "Review",
      description: null,
      assignee: "ana",
      owner: null,
      created: "2030-01-07T09:00:00.000+0000",
      lastUpdated: null,
      due: "2030-02-01T00:00:00.000+0000",
      followUp: null,
      delegationState: null,
      priority: 70,
      parentTaskId: null,
      executionId: expect.any(String),
      processInstanceId: instance.id,
      processDefinitionId: instance.definitionId,
      taskDefinitionKey: "review",
      suspended: false,
      formKey: "forms/review",
      camundaFormRef: null,
      tenantId: null,
      taskState: "Created",
      caseDefinitionId: null,
      caseExecutionId: null,
      caseInstanceId: null,
    });

    const edited = { ...task, name: "Check", due: null, followUp: "2030-01-09T00:00:00.000+0000", assignee: "ben" };
    await rest.put(`/task/${task.id}`, edited);
    expect(await rest.get(`/task/${task.id}`)).toEqual(edited);
    expect(await rest.refusal("PUT", `/task/${task.id}`, { ...task, owner: "cy" })).toMatch(/^400 .*owner/);
  });

  test("a claim is for one person, and takes the task out of candidates' lists", async () => {
    const { id } = await firstTask(offered("claimed"));
    const seenBy = async (filters) => (await rest.get("/task/count", { taskId: id, ...filters })).count;
    expect([await seenBy({ candidateUser: "ana" }), await seenBy({ candidateUser: "ben" })]).toEqual([1, 0]);

    for (let time = 0; time < 2; time++) await rest.post(`/task/${id}/claim`, { userId: "not-a-user" });
    expect(await rest.refusal("POST", `/task/${id}/claim`, { userId: "ana" })).toMatch(
      /^500 TaskAlreadyClaimedException/,
    );
    expect(await seenBy({ candidateGroup: "buyers" })).toBe(0);
    expect(await seenBy({ candidateGroups: "sellers,buyers", includeAssignedTasks: true })).toBe(1);

    await rest.post(`/task/${id}/assignee`, { userId: "ben" });
    expect((await rest.api.get("ben", "/inbox")).body.items.map((item) => item.id)).toContain(id);
    await rest.post(`/task/${id}/unclaim`);
    expect(await seenBy({ candidateGroup: "buyers" })).toBe(1);
  });

  test("identity links are added and removed", async () => {
    const path = `/task/${(await firstTask(offered("linked"))).id}/identity-links`;
    await rest.post(path, { type: "candidate", userId: "cy" });
    await rest.post(path, { type: "assignee", userId: "ben" });
    await rest.post(`${path}/delete`, { type: "candidate", groupId: "buyers" });
    const cy = { type: "candidate", userId: "cy", groupId: null };
    expect(await rest.get(path)).toEqual([{ type: "assignee", userId: "ben", groupId: null }, cy]);
    expect(await rest.get(path, { type: "candidate" })).toEqual([cy]);
    expect(await rest.refusal("POST", path, { type: "candidate", userId: "cy", groupId: "buyers" })).toMatch(
      /^400 .*exactly one/,
    );
  });

  test("completing needs no claim; a failure further on leaves the task open", async () => {
    const instance = await rest.run(straight("onward", userTask("pick"), userTask("sign", "${signer}")));
    const path = `/task/${(await rest.tasksOf(instance))[0].id}`;
    expect(await rest.refusal("POST", `${path}/complete`, { variables: untyped({ note: "lost" }) })).toMatch(
      /^500 .*signer/,
    );
    expect(await rest.stepsOf(instance)).toEqual(["pick"]);

    const after = await rest.post(`${path}/complete`, {
      variables: untyped({ signer: "cy" }),
      withVariablesInReturn: true,
    });
    expect(Object.keys(after)).toEqual(["initiator", "signer"]);
    expect(await rest.tasksOf(instance)).toMatchObject([{ assignee: "cy" }]);
    expect(await rest.refusal("GET", path)).toMatch(/^404 /);
    expect(await rest.refusal("POST", `${path}/complete`)).toMatch(/^500 .*closed/);
    expect(await rest.refusal("POST", "/task/nothing/complete")).toMatch(/^500 /);
  });

  test("a BPMN error leaves by the task's boundary event", async () => {
    const instance = await rest.run(payout("byHand").replace(/<serviceTask[^>]*>/, userTask("pay", "ana")));
    const path = `/task/${(await rest.tasksOf(instance))[0].id}/bpmnError`;
    await rest.post(path, { errorCode: "no-funds", errorMessage: "Empty" });
    expect(await rest.stepsOf(instance)).toEqual(["chase"]);
    expect(await rest.refusal("POST", path, { errorCode: "no-funds" })).toMatch(/^404 /);
  });

  test("a delegated task cannot be completed until it is resolved, and then goes back to its first holder", async () => {
    const [{ id }] = await rest.tasksOf(await rest.run(review("delegated")));
    await rest.post(`/task/${id}/delegate`, { userId: "ben" });
    await rest.post(`/task/${id}/delegate`, { userId: "cy" });
    expect(await rest.get(`/task/${id}`)).toMatchObject({ assignee: "cy", owner: "ana", delegationState: "PENDING" });
    expect(await rest.refusal("POST", `/task/${id}/complete`, {})).toMatch(/^500 .*delegated to cy/);
    await rest.post(`/task/${id}/resolve`, { variables: { advice: { value: "fine" } } });
    expect(await rest.get(`/task/${id}`)).toMatchObject({ assignee: "ana", delegationState: "RESOLVED" });
    expect(await rest.get(`/task/${id}/variables/advice`)).toMatchObject({ value: "fine" });
  });

  test("subtasks close with their parent, and an id that is taken overwrites nothing", async () => {
    const instance = await rest.run(review("parent"));
    const [{ id: parentTaskId }] = await rest.tasksOf(instance);
    const [other] = await rest.tasksOf(await rest.run(review("bystander")));
    await rest.post("/task/create", { id: "quotes", parentTaskId, name: "Get quotes", assignee: "ben" });
    await rest.post("/task/create", { parentTaskId: "quotes", name: "Ring round" });
    expect(await rest.get("/task", { parentTaskId })).toMatchObject([{ id: "quotes", assignee: "ben" }]);
    expect(await rest.refusal("POST", "/task/create", { id: other.id, parentTaskId })).toMatch(/already is a task/);
    expect(await rest.get(`/task/${other.id}`)).toEqual(other);
    expect(await rest.refusal("POST", "/task/create", { name: "Alone" })).toMatch(/^400 .*parentTaskId/);
    await rest.post(`/task/${parentTaskId}/complete`, {});
    expect(await rest.tasksOf(instance)).toEqual([]);
  });

  test("a comment can be written on a task", async () => {
    const [{ id }] = await rest.tasksOf(await rest.run(review("remarked")));
    const created = await rest.post(`/task/${id}/comment/create`, { message: "<b>请看附件</b>" });
    expect(created).toMatchObject({ taskId: id, userId: "admin", message: "<b>请看附件</b>" });
    expect(await rest.get(`/task/${id}/comment`)).toEqual([created]);
  });

  test("what people wrote on a task is its comments, also once it is closed", async () => {
    const { id, processInstanceId } = await firstTask(review("remarked"));
    expect(await rest.get(`/task/${id}/comment`)).toEqual([]);
    await rest.api.post("admin", `/tasks/${id}/transfer`, { to: "ben", comment: "Ana is away" });
    await rest.api.post("ben", `/tasks/${id}/complete`, { comment: "同意" });
    expect(await rest.get(`/task/${id}/comment`)).toMatchObject([
      { userId: "ben", message: "同意", taskId: id, processInstanceId, time: "2030-01-07T09:00:00.000+0000" },
      { userId: "admin", message: "Ana is away" },
    ]);
    expect(await rest.refusal("GET", "/task/nothing/comment")).toMatch(/^404 /);
  });

  describe("a countersign seat", () => {
    const yes = { variables: untyped({ approved: true }) };
    async function seated(key) {
      const instance = await rest.run(committee(key, policy("count", { count: 2 })), { users: ["ana", "ben", "cy"] });
      const tasks = await rest.tasksOf(instance);
      return { instance, ...Object.fromEntries(tasks.map(({ id, assignee }) => [assignee, `/task/${id}`])) };
    }

    test("takes a yes or no, and a vote for someone else is recorded as an override", async () => {
      const { instance, ana, ben } = await seated("voted");
      expect(await rest.refusal("POST", `${ana}/complete`)).toMatch(/^400 .*"approved"/);
      await rest.post(`${ana}/complete`, yes);
      expect(await rest.stepsOf(instance)).toEqual(["vote", "vote"]);
      await (await rest.asService("relay", { mayOverride: true })).post(`${ben}/complete`, yes);
      expect(await rest.stepsOf(instance)).toEqual(["pay"]);

      const votes = (await rest.api.context.engine.history(instance.id)).filter(({ type }) => type === "task-decided");
      expect(votes).toMatchObject([
        { actor: "admin", for: "ana", override: true },
        { actor: "relay", for: "ben", override: true },
      ]);
      const history = await rest.get("/history/task", { processInstanceId: instance.id, taskDefinitionKey: "vote" });
      expect(history.map(({ assignee, deleteReason }) => `${assignee} ${deleteReason}`)).toEqual([
        "ana completed",
        "ben completed",
        "cy deleted",
      ]);
    });

    test("is neither decided nor moved by an account without the override right", async () => {
      const { instance, ana } = await seated("guarded");
      const erp = await rest.asService("erp");
      const before = await rest.tasksOf(instance);
      for (const [method, path, body] of [
        ["POST", "/complete", yes],
        ["POST", "/assignee", { userId: "erp" }],
        ["POST", "/unclaim"],
        ["POST", "/identity-links", { type: "candidate", userId: "erp" }],
        ["POST", "/identity-links/delete", { type: "assignee", userId: "ana" }],
        ["POST", "/bpmnError", { errorCode: "skip" }],
        ["PUT", "", { assignee: "erp" }],
      ])
        expect(await erp.refusal(method, ana + path, body), path).toMatch(/^403 AuthorizationException/);
      expect(await rest.tasksOf(instance)).toEqual(before);
    });

    test("is not overridden where the process forbids it, and nobody gets two", async () => {
      const { ana } = await seated("strict");
      await rest.api.context.prisma.process.updateMany({ where: { key: "strict" }, data: { allowOverride: false } });
      expect(await rest.refusal("POST", `${ana}/complete`, yes)).toMatch(/^403 .*nobody decide for someone else/);
      expect(await rest.refusal("POST", `${ana}/assignee`, { userId: "ben" })).toMatch(/^500 .*already has a seat/);
    });
  });
});
