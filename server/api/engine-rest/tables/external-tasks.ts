import { executionOfRow } from "../executions.ts";
import { is, isIn, isOneOf, number, suspensionFilters, tenantFilters, time, when } from "../query/filters.ts";
import { type Table, tenantId, withLongPriority } from "../query/table.ts";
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
    topicName: is("topic"),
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
    ...definitionFilters,
    ...suspensionFilters("process_instance.suspended"),
    ...tenantFilters("external_task.tenant"),
  },
  sorts: { ...sortable, taskPriority: "priority" },
  order: sortable.id,
};
