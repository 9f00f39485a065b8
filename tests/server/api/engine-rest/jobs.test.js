import { expect, test } from "vitest";
import { onDatabase } from "../../../support/databases.js";
import { adding, boundary, element, flow, straight, timeDuration, userTask } from "../../../support/models.js";
import { booking, deadline } from "./models.js";
import { useRest } from "./rest.js";

onDatabase((database) => {
  const rest = useRest(database);
  const jobsOf = ({ id }, filters) => rest.get("/job", { processInstanceId: id, ...filters });

  test("a timer is listed with its due date, and can be moved or fired early", async () => {
    const instance = await rest.run(deadline("timed"));
    const [job] = await jobsOf(instance, { timers: true, activityId: "late" });
    expect(job).toEqual({
      id: expect.any(String),
      jobDefinitionId: expect.any(String),
      processInstanceId: instance.id,
      processDefinitionId: instance.definitionId,
      processDefinitionKey: "timed",
      executionId: (await rest.tasksOf(instance))[0].executionId,
      dueDate: "2030-01-07T10:00:00.000+0000",
      createTime: "2030-01-07T09:00:00.000+0000",
      retries: 3,
      exceptionMessage: null,
      failedActivityId: null,
      priority: 0,
      suspended: false,
      tenantId: null,
      batchId: null,
    });
    expect(await rest.get(`/job-definition/${job.jobDefinitionId}`)).toMatchObject({ activityId: "late" });
    expect([await jobsOf(instance, { messages: true }), await jobsOf(instance, { executable: true })]).toEqual([
      [],
      [],
    ]);

    await rest.put(`/job/${job.id}/duedate`, { duedate: "2030-01-08T09:00:00.000+0000" });
    await rest.put(`/job/${job.id}/priority`, { priority: 9 });
    expect(await jobsOf(instance, { dueDates: "gt_2030-01-08T00:00:00.000+0000" })).toMatchObject([{ priority: 9 }]);
    await rest.post(`/job/${job.id}/execute`);
    expect(await rest.stepsOf(instance)).toEqual(["chase"]);
    expect(await rest.refusal("POST", `/job/${job.id}/execute`)).toMatch(/^404 /);
  });

  test("a job's last failure is an incident, which new retries end", async () => {
    const instance = await rest.run(booking("booked"));
    const [{ id }] = await jobsOf(instance, { messages: true, executable: true });
    expect(await rest.refusal("POST", `/job/${id}/execute`)).toMatch(/^404 .*ledger/);

    const message = expect.stringContaining("ledger");
    expect(await jobsOf(instance, { noRetriesLeft: true, withException: true })).toMatchObject([
      { id, exceptionMessage: message, failedActivityId: "book" },
    ]);
    const incidents = () => rest.get("/incident", { processInstanceId: instance.id });
    expect(await incidents()).toMatchObject([
      {
        incidentType: "failedJob",
        configuration: id,
        activityId: "book",
        incidentMessage: message,
        incidentTimestamp: "2030-01-07T09:00:00.000+0000",
      },
    ]);
    expect(await rest.get("/process-instance", { withIncident: true })).toMatchObject([{ id: instance.id }]);
    const tree = await rest.get(`/process-instance/${instance.id}/activity-instances`);
    expect(tree.childTransitionInstances).toMatchObject([{ incidentIds: [id] }]);

    await rest.put(`/process-instance/${instance.id}/variables/ledger`, { value: "main" });
    await rest.put(`/job/${id}/retries`, { retries: 1 });
    expect(await incidents()).toEqual([]);
    await rest.api.context.engine.runDueJobs();
    expect(await rest.stepsOf(instance)).toEqual(["file"]);
  });

  const calling = (key, calledElement) => straight(key, element("callActivity", { id: `${key}-call`, calledElement }));
  const calledBy = async ({ id }) => (await rest.get("/history/process-instance", { superProcessInstanceId: id }))[0];

  test("each caller of an instance with an incident has a copy, linked to its cause", async () => {
    await rest.deploy(booking("inner"));
    await rest.deploy(calling("middle", "inner"));
    const outer = await rest.run(calling("outer", "middle"));
    const middle = await calledBy(outer);
    const [{ id }] = await jobsOf(await calledBy(middle));
    await rest.refusal("POST", `/job/${id}/execute`);

    const incidentsOf = ({ id }) => rest.get("/incident", { processInstanceId: id });
    const copy = { incidentType: "failedJob", rootCauseIncidentId: id, configuration: null };
    const below = await incidentsOf(middle);
    expect(below).toMatchObject([{ ...copy, activityId: "middle-call", causeIncidentId: id }]);
    const above = await incidentsOf(outer);
    expect(above).toMatchObject([
      { ...copy, activityId: "outer-call", causeIncidentId: below[0].id, processDefinitionId: outer.definitionId },
    ]);
    expect(await rest.get(`/incident/${above[0].id}`)).toEqual(above[0]);
    expect(await rest.get("/process-instance", { withIncident: true, rootProcessInstanceId: outer.id })).toHaveLength(
      3,
    );
    const tree = await rest.get(`/process-instance/${outer.id}/activity-instances`);
    expect(tree.childActivityInstances).toMatchObject([{ incidentIds: [above[0].id] }]);

    await rest.put(`/job/${id}/retries`, { retries: 1 });
    expect(await rest.get("/incident", { rootCauseIncidentId: id })).toEqual([]);
  });

  test("a called instance is terminated internally by its caller's deadline, and externally by a delete", async () => {
    await rest.deploy(deadline("slow"));
    const late = [
      boundary("late", "waiting-call", timeDuration("PT1M")),
      userTask("ask", "clerk"),
      flow("late", "ask"),
    ];
    const definition = await rest.deploy(adding(calling("waiting", "slow"), late));
    const [timed, deleted] = [await rest.start(definition), await rest.start(definition)];
    await rest.post(`/job/${(await jobsOf(timed))[0].id}/execute`);
    rest.clock.move("PT1S");
    for (const { id } of [timed, deleted]) await rest.delete(`/process-instance/${id}`);
    expect([await calledBy(timed), await calledBy(deleted)]).toMatchObject([
      { state: "INTERNALLY_TERMINATED" },
      { state: "EXTERNALLY_TERMINATED" },
    ]);
  });
});
