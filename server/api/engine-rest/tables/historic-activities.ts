import { executionId } from "../executions.ts";
import { is, isKey, like, tenantFilters, time, when } from "../query/filters.ts";
import * as find from "../query/finders.ts";
import { alwaysNull, type Finder, millisecondsBetween, type Table, tenantId } from "../query/table.ts";
import { assigneeIndexes } from "./historic-tasks.ts";
import { byAnyVersion, instanceFinders, instanceOrders, instances, running, started } from "./instances.ts";
import { visits } from "./visits.ts";

const idOf = (tokenId: string) => executionId("process_instance.root_id", "process_instance.id", tokenId);
const id = idOf("visit.token_id");
const hasId = is(id);

const completeScope = "(visit.kind like '%EndEvent' and visit.ended_at is not null and not visit.cancelled) is true";

const sortable = {
  executionId: id,
  activityId: "visit.element_id || case when visit.kind = 'multiInstanceBody' then '#multiInstanceBody' else '' end",
  activityName: "visit.name",
  activityType: "visit.kind",
  startTime: "visit.started_at",
  endTime: "visit.ended_at",
  tenantId: tenantId("process_instance.tenant"),
};

const duration = millisecondsBetween(sortable.startTime, sortable.endTime);

// What happens in a process instance happens between its start and its end.
const ended = "process_instance.ended_at";
const notEndedBefore: Finder = {
  ranges(_, value, { bind }) {
    const time = bind(value, "timestamptz");
    const lastCommand =
      "(select at from history where root_id = process_instance.root_id order by sequence desc limit 1)";
    return [
      { where: `${ended} >= ${time}`, orders: [ended] },
      { where: `${ended} is null and ${lastCommand} >= ${time}`, orders: [ended] },
    ];
  },
};
const notStartedAfter: Finder = {
  ranges: (_, time, { bind }) => [{ where: `${started} <= ${bind(time, "timestamptz")}`, orders: [started] }],
};

const byAssignee: Finder = {
  ranges: (_, person, { bind }) =>
    assigneeIndexes.map(({ column, where }) => ({
      requests: `select root_id from task where ${where} and ${column} = ${bind(person, "text")}`,
    })),
};

export const historicActivities: Table = {
  noun: "activity instance",
  // A step with a policy is one activity instance for all of its seats, so it names no task.
  from: `${instances.from} cross join lateral (${visits}) visit
    left join lateral (select id, assignee from task where task.root_id = process_instance.root_id
      and task.token_id = visit.token_id and task.round_id is null and task.kind = 'step' offset 0) task on true`,
  stored: {
    name: "process_instance",
    orders: instanceOrders,
    finders: {
      ...instanceFinders,
      activityInstanceId: find.byInstance,
      executionId: find.byInstance,
      taskAssignee: byAssignee,
      ...byAnyVersion,
      unfinished: running,
      startedAfter: notEndedBefore,
      finishedAfter: notEndedBefore,
      startedBefore: notStartedAfter,
      finishedBefore: notStartedAfter,
    },
  },
  tenant: instances.tenant,
  columns: {
    id,
    ...sortable,
    parentActivityInstanceId: idOf("coalesce(visit.parent_id, process_instance.id)"),
    processDefinitionId: "definition.id",
    processDefinitionKey: "process.key",
    processInstanceId: "process_instance.id",
    rootProcessInstanceId: "process_instance.root_id",
    taskId: "task.id",
    assignee: "task.assignee",
    durationInMillis: duration,
    canceled: "visit.cancelled",
    completeScope,
    calledProcessInstanceId: "visit.called_id",
    ...alwaysNull("calledCaseInstanceId", "removalTime"),
  },
  byId: hasId,
  filters: {
    activityInstanceId: hasId,
    executionId: hasId,
    processInstanceId: is("process_instance.id"),
    processDefinitionId: isKey("process_instance.definition_id"),
    activityId: is(sortable.activityId),
    activityName: is("visit.name"),
    activityNameLike: like("visit.name"),
    activityType: is("visit.kind"),
    taskAssignee: is("task.assignee"),
    finished: when("visit.ended_at is not null"),
    unfinished: when("visit.ended_at is null"),
    canceled: when("visit.cancelled"),
    completeScope: when(completeScope),
    startedBefore: time("visit.started_at", "<="),
    startedAfter: time("visit.started_at", ">="),
    finishedBefore: time("visit.ended_at", "<="),
    finishedAfter: time("visit.ended_at", ">="),
    ...tenantFilters("process_instance.tenant"),
  },
  sorts: {
    ...sortable,
    activityInstanceId: id,
    instanceId: "process_instance.id",
    definitionId: "definition.id",
    duration,
    occurrence: "visit.sequence",
  },
  order: [...instanceOrders, "visit.sequence"],
};
