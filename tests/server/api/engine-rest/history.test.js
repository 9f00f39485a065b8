import { beforeAll, expect, test } from "vitest";
import { onDatabase } from "../../../support/databases.js";
import { deadline } from "./models.js";
import { untyped, useRest } from "./rest.js";

onDatabase((database) => {
  const rest = useRest(database);
  const at = (time) => `2030-01-07T${time}:00.000+0000`;
  let instance;
  const historyOf = (resource, filters) =>
    rest.get(`/history/${resource}`, { processInstanceId: instance.id, ...filters });

  // Ana misses her hour, and the clerk finishes half an hour later.
  beforeAll(async () => {
    instance = await rest.run(
      deadline({ id: "missed", name: "Missed" }),
      { days: 1, draft: true },
      { businessKey: "PO-1" },
    );
    rest.clock.move("PT1H");
    await rest.api.context.engine.runDueJobs();
    rest.clock.move("PT30M");
    await rest.delete(`/process-instance/${instance.id}/variables/draft`);
    const [{ id }] = await rest.tasksOf(instance);
    await rest.put(`/task/${id}/localVariables/note`, { value: "Rang her" });
    await rest.post(`/task/${id}/complete`, { variables: untyped({ days: 2 }) });
  });

  test("the instance", async () => {
    expect(await historyOf("process-instance", { finished: true, startedBy: "admin" })).toMatchObject([
      {
        id: instance.id,
        businessKey: "PO-1",
        processDefinitionKey: "missed",
        processDefinitionName: "Missed",
        processDefinitionVersion: 1,
        startTime: at("09:00"),
        endTime: at("10:30"),
        durationInMillis: 5_400_000,
        startUserId: "admin",
        startActivityId: "start",
        deleteReason: null,
        superProcessInstanceId: null,
        rootProcessInstanceId: instance.id,
        state: "COMPLETED",
      },
    ]);
    expect(await historyOf("process-instance", { unfinished: true })).toEqual([]);
    expect(await rest.refusal("GET", "/history/process-instance/nothing")).toMatch(/^404 /);
  });

  test("its tasks", async () => {
    expect(await historyOf("task", { sortBy: "startTime", sortOrder: "desc" })).toMatchObject([
      {
        assignee: "clerk",
        startTime: at("10:00"),
        endTime: at("10:30"),
        duration: 1_800_000,
        deleteReason: "completed",
      },
      { assignee: "ana", name: "Review", endTime: at("10:00"), deleteReason: "deleted" },
    ]);
  });

  test("its activities", async () => {
    const [review] = await historyOf("task", { taskAssignee: "ana" });
    expect(await historyOf("activity-instance", { sortBy: "occurrence", sortOrder: "asc" })).toMatchObject([
      { activityType: "startEvent", parentActivityInstanceId: instance.id, durationInMillis: 0 },
      { id: review.activityInstanceId, activityName: "Review", taskId: review.id, assignee: "ana", canceled: true },
      { activityId: "late", activityType: "boundaryTimer", startTime: at("10:00") },
      { activityId: "chase", activityType: "userTask", canceled: false, durationInMillis: 1_800_000 },
      { activityType: "noneEndEvent", completeScope: true },
    ]);
  });

  test("its variables, with their latest values", async () => {
    const shown = async (filters) =>
      (await historyOf("variable-instance", { sortBy: "variableName", sortOrder: "asc", ...filters })).map(
        ({ name, value, state }) => `${name}=${value} ${state}`,
      );
    expect(await shown()).toEqual(["days=2 CREATED", "initiator=admin CREATED", "note=Rang her CREATED"]);
    expect(await shown({ executionIdIn: instance.id })).toEqual(["days=2 CREATED", "initiator=admin CREATED"]);
    expect(await shown({ variableName: "draft", includeDeleted: true })).toEqual(["draft=true DELETED"]);
    const [chase] = await historyOf("task", { taskDefinitionKey: "chase" });
    expect(await shown({ taskIdIn: chase.id })).toEqual(["note=Rang her CREATED"]);
    const [days] = await historyOf("variable-instance", { variableName: "days" });
    expect(days).toMatchObject({ type: "Integer", createTime: at("09:00") });
    expect(await rest.get(`/history/variable-instance/${days.id}`)).toEqual(days);
  });
});
