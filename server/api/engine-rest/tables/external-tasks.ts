import { executionOfRow } from "../executions.ts";
import { is, isIn, isKey, isOneOf, number, suspensionFilters, tenantFilters, time, when } from "../query/filters.ts";
import * as find from "../query/finders.ts";
import { type Table, tenantId, withLongPriority } from "../query/table.ts";
import { byVariable } from "../query/variables.ts";
import { processVariables } from "./instances.ts";
import { definitionFilters, joinDefinition, joinInstance } from "./joins.ts";

const executionId = executionOfRow("external_task");

const sortable = {
  id: "external_task.id",
  lockExpirationTime: "locked_until",
  createTime: "external_task.created_at",
  processInstanceId: "process_instance.id",
  processDefinitionId: "definition.id",
  processDefinitionKey: "process.key",
  tenantId: tenantId("external_task.tenant"),
};

export const externalTasks: Table = {
  noun: "external task",
  from: `external_task ${joinInstance("external_task")} ${joinDefinition("external_task")}`,
  stored: {
    name: "external_task",
    orders: [sortable.id, sortable.createTime],
    finders: {
      byId: find.byKey,
      externalTaskId: find.byKey,
      externalTaskIdIn: find.byKey,
      processInstanceId: find.byInstance,
      processInstanceIdIn: find.byInstance,
      executionId: find.byInstance,
      processVariables: byVariable,
      noRetriesLeft: find.asWritten(),
      suspended: find.inSuspendedRequests,
      ...find.byVersion("external_task", { order: sortable.id }),
      topicName: find.byValue({ column: "external_task.topic", order: sortable.id }),
    },
  },
  tenant: "external_task.tenant",
  columns: {
    ...sortable,
    topicName: "topic",
    workerId: "worker_id",
    activityId: "element_id",
    activityInstanceId: executionId,
    executionId,
    processDefinitionVersionTag: "definition.version_tag",
    businessKey: "process_instance.business_key",
    retries: "retries",
    errorMessage: "error",
    priority: "priority",
    suspended: "process_instance.suspended",
  },
  present: withLongPriority,
  byId: is(sortable.id),
  filters: {
    externalTaskId: is(sortable.id),
    externalTaskIdIn: isOneOf(sortable.id),
    topicName: isKey("topic"),
    workerId: is("worker_id"),
    locked: when(({ now }) => `locked_until > ${now()}`),
    notLocked: when(({ now }) => `locked_until is null or locked_until <= ${now()}`),
    withRetriesLeft: when("retries is distinct from 0"),
    noRetriesLeft: when("retries = 0"),
    lockExpirationAfter: time("locked_until", ">"),
    lockExpirationBefore: time("locked_until", "<"),
    activityId: is("element_id"),
    activityIdIn: isIn("element_id"),
    executionId: is(executionId),
    processInstanceId: is("process_instance.id"),
    processInstanceIdIn: isIn("process_instance.id"),
    priorityHigherThanOrEquals: number("priority", ">="),
    priorityLowerThanOrEquals: number("priority", "<="),
    processVariables,
    ...definitionFilters("external_task"),
    ...suspensionFilters("process_instance.suspended"),
    ...tenantFilters("external_task.tenant"),
  },
  sorts: { ...sortable, taskPriority: "priority" },
  order: [sortable.id],
};
