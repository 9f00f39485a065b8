import { beforeAll, describe, expect, test } from "vitest";
import { onEachDatabase } from "../../../support/databases.js";
import * as models from "../../../support/models.js";
import { external, forked } from "./models.js";
import { untyped, useRest } from "./rest.js";
import { tables } from "./tables.js";

// Each filter that an index finds rows for is held to what the unfiltered list says of those rows.

const { catchEvent, element, extensions, retryCycle, serviceTask, straight, timeDuration, userTask } = models;

const everything = (key) =>
  forked(
    { id: key, name: `The ${key}` },
    userTask("held", "${holder}", { "flowable:dueDate": "${wait}", "flowable:priority": "${rank}" }),
    userTask("offered", undefined, {
      "flowable:candidateGroups": "${desk},all",
      "flowable:candidateUsers": "${spare}",
    }),
    userTask("claimed", undefined, { "flowable:candidateGroups": "${desk}", "flowable:candidateUsers": "${spare}" }),
    userTask("done", "${holder}"),
    external("outside", key),
    catchEvent("timer", timeDuration("${wait}")),
    catchEvent("message", element("messageEventDefinition", { messageRef: `${key}-message` })),
    catchEvent("signal", element("signalEventDefinition", { signalRef: `${key}-signal` })),
    serviceTask("divide", "${1 / parts}", { "flowable:async": true }, extensions(retryCycle("R1/PT1M"))),
    element("callActivity", { id: "call", calledElement: "inner" }),
  ).replace(
    "<process ",
    `<message id="${key}-message" name="${key}-message" /><signal id="${key}-signal" name="${key}-signal" /><process `,
  );

const written = (date) => date.toISOString().replace("Z", "+0000");

onEachDatabase((database) => {
  const rest = useRest(database, { ana: {}, ben: {}, cy: { groups: ["east"] }, di: {}, second: { roles: ["admin"] } });
  /** `one` has failed work. `two` is of another process, an hour later, and suspended. */
  const ids = {};
  const facts = {};

  beforeAll(async () => {
    await rest.deploy(straight("inner", userTask("check", "di")));
    async function begin(by, definition, businessKey, values) {
      const instance = await by.start(definition, { ...values, order: businessKey }, { businessKey });
      const taskAt = async (taskDefinitionKey) => (await rest.tasksOf(instance, { taskDefinitionKey }))[0].id;
      await rest.post(`/task/${await taskAt("claimed")}/claim`, { userId: "di" });
      await rest.post(`/task/${await taskAt("done")}/complete`, {});
      const held = await taskAt("held");
      await rest.put(`/task/${held}/localVariables/note`, untyped({ businessKey }).businessKey);
      return { id: instance.id, held };
    }
    facts.first = await rest.deploy(everything("first"));
    const ofFirst = { holder: "ana", wait: "PT1M", rank: 10, desk: "east", spare: "ben", parts: "none" };
    ({ id: ids.one, held: facts.task } = await begin(rest, facts.first, "A", ofFirst));
    await rest.api.context.engine.runDueJobs();
    await rest.api.context.engine.actOnTask({
      taskId: facts.task,
      actor: { id: "ana" },
      action: "subtask",
      to: "ben",
      name: "Look",
    });
    await rest.post(`/task/${facts.task}/delegate`, { userId: "di" });
    [facts.work] = await rest.fetch("first");
    await rest.post(`/external-task/${facts.work.id}/failure`, { workerId: "w1", retries: 0, errorMessage: "Down" });
    [{ id: facts.called }] = await rest.get("/process-instance", { superProcessInstance: ids.one });

    rest.clock.move("PT30M");
    facts.between = written(rest.clock.now());
    rest.clock.move("PT30M");
    const second = await rest.deploy(everything("second"));
    const ofSecond = { holder: "ben", wait: "P1D", rank: 90, desk: "west", spare: "ana", parts: 1 };
    ids.two = (await begin(rest.as("second"), second, "B", ofSecond)).id;
    await rest.put(`/process-instance/${ids.two}/suspended`, { suspended: true });
    ids.cancelled = (await rest.start(second, ofSecond)).id;
    await rest.delete(`/process-instance/${ids.cancelled}`);
    const cut = models.boundary("late", "call", timeDuration("PT0S"));
    const call = element("callActivity", { id: "call", calledElement: "inner" });
    await rest.run(models.adding(straight("cut", call), cut, models.flow("late", "end")));
    const [timer] = await rest.get("/job", { processDefinitionKey: "cut" });
    await rest.post(`/job/${timer.id}/execute`);
    facts.subscriptions = await rest.get("/event-subscription");
    facts.instances = new Map((await rest.get("/history/process-instance")).map((it) => [it.id, it]));
  });

  const instanceOf = (row) => facts.instances.get(row.processInstanceId ?? row.id);
  const isOfOne = (row) => instanceOf(row).id === ids.one;
  const isOfTwo = (row) => instanceOf(row).id === ids.two;
  const isUnder = (name) => (row) => instanceOf(row).rootProcessInstanceId === ids[name];
  const isAt = (step, isOf) => (row) => step.includes(row.taskDefinitionKey ?? row.activityId) && isOf(row);
  const each = (names, value, holds) => Object.fromEntries(names.split(" ").map((name) => [name, [value, holds]]));
  const variable = (name, value) => [{ name, operator: "eq", value }];

  /** For each filter, a value and the rows that it must find. */
  function cases(path, rows) {
    const { between, task, first, called } = facts;
    const [{ id, executionId = id }] = rows.filter(isOfOne).slice(-1);
    const hasId = (row) => row.id === id;
    const isOfExecution = (row) => (row.executionId ?? row.id) === executionId;
    const before = (field) => [between, (row) => Boolean(row[field]) && row[field] < between];
    const after = (field) => [between, (row) => Boolean(row[field]) && row[field] > between];
    const hasState = (state) => [true, (row) => row.state === state];
    const isOffered = isAt(["offered"], isOfOne);
    const common = {
      ...each("taskId jobId externalTaskId eventSubscriptionId activityInstanceId", id, hasId),
      ...each("taskIdIn jobIds externalTaskIdIn", [id], hasId),
      executionId: [executionId, isOfExecution],
      ...each("executionIdIn activityInstanceIdIn", [executionId], isOfExecution),
      processInstanceId: [ids.one, isOfOne],
      ...each("processInstanceIds processInstanceIdIn", [ids.one, "nothing"], isOfOne),
      rootProcessInstanceId: [ids.one, isUnder("one")],
      ...each("superProcessInstance superProcessInstanceId", ids.one, (row) => row.id === called),
      ...each("subProcessInstance subProcessInstanceId", called, isOfOne),
      ...each("businessKey processInstanceBusinessKey", "A", isOfOne),
      processInstanceBusinessKeyIn: [["A", "nothing"], isOfOne],
      ...each("variables processVariables", variable("order", "A"), isOfOne),
      taskVariables: [variable("note", "A"), (row) => row.id === task || row.parentTaskId === task],
      processDefinitionId: [first.id, isOfOne],
      processDefinitionKey: ["first", isOfOne],
      processDefinitionKeyIn: [["first", "first", "nothing"], isOfOne],
      processDefinitionName: ["The first", isOfOne],
      processDefinitionNameLike: ["%fir%", isOfOne],
      suspended: [true, isUnder("two")],
      ...each("parentTaskId taskParentTaskId", task, (row) => row.parentTaskId === task),
      ...each("assignee taskAssignee", "ben", (row) => row.assignee === "ben"),
      assigneeIn: [["ben", "di", "ben"], (row) => ["ben", "di"].includes(row.assignee)],
      owner: ["ana", (row) => row.id === task],
      involvedUser: ["ben", (row) => row.assignee === "ben" || isAt(["offered", "claimed"], isOfOne)(row)],
      candidateUser: ["cy", isOffered],
      candidateGroup: ["east", isOffered],
      candidateGroups: [["east", "all"], isAt(["offered"], () => true)],
      dueBefore: before("due"),
      dueAfter: after("due"),
      dueDates: [[{ operator: "gt", value: between }], after("dueDate")[1]],
      finished: [true, (row) => row.endTime !== null],
      unfinished: [true, (row) => row.endTime === null],
      processUnfinished: [true, (row) => instanceOf(row).endTime === null],
      startedBefore: before("startTime"),
      startedAfter: after("startTime"),
      finishedBefore: before("endTime"),
      finishedAfter: after("endTime"),
      startedBy: ["second", isUnder("two")],
      active: hasState("ACTIVE"),
      externallyTerminated: hasState("EXTERNALLY_TERMINATED"),
      internallyTerminated: hasState("INTERNALLY_TERMINATED"),
      activityIdIn: [["held"], (row) => isOfOne(row) || isOfTwo(row)],
      variableName: ["order", (row) => row.name === "order"],
      variableNameIn: [["order", "rank"], (row) => ["order", "rank"].includes(row.name)],
      withIncident: [true, isOfOne],
      incidentId: [facts.work.id, isOfOne],
      incidentType: ["failedExternalTask", isOfOne],
      incidentMessage: ["Down", isOfOne],
      incidentMessageLike: ["Do%", isOfOne],
      ...each("noRetriesLeft withException", true, (row) => row.retries === 0),
      exceptionMessage: [rows.find((row) => row.exceptionMessage)?.exceptionMessage, (row) => row.retries === 0],
      executable: [true, (row) => row.retries > 0 && isOfOne(row)],
      topicName: ["first", isOfOne],
      eventName: ["first-message", (row) => row.eventName === "first-message"],
      eventType: ["signal", (row) => row.eventType === "signal"],
    };
    const isExecution = (wanted) => (row) => row.id === wanted;
    const subscribed = (name) => isExecution(facts.subscriptions.find((it) => it.eventName === name).executionId);
    const atWork = isExecution(facts.work.executionId);
    const particular = {
      "/history/process-instance": {
        finishedBefore: [written(new Date(+rest.clock.now() + 1)), (row) => row.endTime !== null],
      },
      "/history/variable-instance": { taskIdIn: [[task], (row) => row.taskId === task] },
      "/execution": {
        variables: [variable("order", "A"), isExecution(ids.one)],
        messageEventSubscriptionName: ["first-message", subscribed("first-message")],
        signalEventSubscriptionName: ["first-signal", subscribed("first-signal")],
        ...Object.fromEntries(
          Object.entries(common).flatMap(([name, [value]]) =>
            name.startsWith("incident") ? [[name, [value, atWork]]] : [],
          ),
        ),
      },
    };
    return { ...common, ...particular[path] };
  }

  const lists = Object.entries(tables).filter(([path, { stored }]) => stored && path !== "/user");
  const idsOf = (rows) => rows.map(({ id }) => id);

  describe.each(lists)("%s", (path, { filters, stored }) => {
    test("each indexed filter finds its rows and no others, in a list, its pages and its count", async () => {
      const rows = await rest.get(path);
      const known = cases(path, rows);
      for (const name of Object.keys(stored.finders).filter((each) => each in filters)) {
        const [value, holds] = known[name];
        const wanted = idsOf(rows.filter(holds));
        expect
          .soft(wanted.length > 0 && wanted.length < rows.length, `${name} has rows to find and to leave out`)
          .toBe(true);
        const found = idsOf(await rest.post(path, { [name]: value }));
        expect.soft(found.toSorted(), name).toEqual(wanted.toSorted());
        expect.soft(await rest.post(`${path}/count`, { [name]: value }), name).toEqual({ count: wanted.length });
        expect
          .soft(idsOf(await rest.post(`${path}?firstResult=1&maxResults=2`, { [name]: value })), name)
          .toEqual(found.slice(1, 3));
      }
    });
  });

  const stepsOf = async (filters, paging = "") =>
    (await rest.post(`/task${paging}`, filters)).map(
      (row) => `${instanceOf(row).businessKey} ${row.taskDefinitionKey}`,
    );

  test("claimed tasks are candidates' too, where that is asked", async () => {
    for (const filter of [{ candidateGroup: "east" }, { candidateUser: "cy" }, { candidateUser: "ben" }])
      expect(await stepsOf({ ...filter, includeAssignedTasks: true })).toEqual(["A offered", "A claimed"]);
  });

  test("the pages of alternatives are merged in the order asked for", async () => {
    const orQueries = [{ candidateGroups: ["east", "all"], assignee: "ben" }];
    const sorting = [
      { sortBy: "created", sortOrder: "desc" },
      { sortBy: "priority", sortOrder: "asc" },
    ];
    expect(await stepsOf({ orQueries, sorting }, "?maxResults=1")).toEqual(["B offered"]);
    expect(await stepsOf({ orQueries, sorting }, "?firstResult=1&maxResults=3")).toEqual([
      "B held",
      "A held",
      "A offered",
    ]);
  });

  test("a variable is found by its name and value, and a person by their group", async () => {
    const found = await rest.get("/history/variable-instance", { variableName: "order", variableValue: "B" });
    expect(found).toMatchObject([{ processInstanceId: ids.two }]);
    expect(await rest.get("/user", { memberOfGroup: "east" })).toMatchObject([{ id: "cy" }]);
    expect(await rest.get("/user", { idIn: "ana,nobody" })).toMatchObject([{ id: "ana" }]);
    expect(await rest.get("/group", { member: "cy" })).toMatchObject([{ id: "east" }]);
    expect(await rest.get("/group", { member: "ana" })).toEqual([]);
  });
});
