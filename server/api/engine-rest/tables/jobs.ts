import { z } from "zod";
import { executionOfRow } from "../executions.ts";
import { date, listOf } from "../fields.ts";
import { filter, is, isOneOf, number, suspensionFilters, tenantFilters, when } from "../query/filters.ts";
import * as find from "../query/finders.ts";
import { alwaysNull, type Table, tenantId, withLongPriority } from "../query/table.ts";
import { definitionFilters, joinDefinition, joinInstance } from "./joins.ts";

export const jobDefinitionId = "job.definition_id || ':' || job.element_id || ':' || job.kind";

const isTimer = "job.kind in ('timer', 'start-timer', 'schedule', 'suspension')";
const isSuspended = "coalesce(process_instance.suspended, job.kind = 'start-timer' and definition.suspended)";

/** An object in a body, and `gt_date` or `lt_date` in a URL. */
const bound = z.preprocess(
  (value) => (typeof value === "string" ? { operator: value.slice(0, 2), value: value.slice(3) } : value),
  z.object({ operator: z.enum(["gt", "lt"]), value: date }),
);

const between = (column: string) =>
  filter(listOf(bound, 10), (bounds, { bind }) =>
    bounds.map(({ operator, value }) => `${column} ${operator === "gt" ? ">" : "<"} ${bind(value, "timestamptz")}`),
  );

const sortable = {
  executionId: executionOfRow("job"),
  processInstanceId: "job.instance_id",
  processDefinitionId: "definition.id",
  processDefinitionKey: "process.key",
  tenantId: tenantId("job.tenant"),
};

const failedActivityId = "case when job.error is not null then job.element_id end";

export const jobs: Table = {
  noun: "job",
  from: `job ${joinDefinition("job")} ${joinInstance("job")}`,
  stored: {
    name: "job",
    orders: ["job.id", "job.due_at"],
    finders: {
      byId: find.byKey,
      jobId: find.byKey,
      jobIds: find.byKey,
      processInstanceId: find.byInstance,
      processInstanceIds: find.byInstance,
      executionId: find.byInstance,
      noRetriesLeft: find.asWritten(),
      withException: find.asWritten(),
      exceptionMessage: find.asWritten(),
      suspended: {
        ranges: () => [{ requests: "select id from instance where suspended" }, { where: "job.root_id is null" }],
      },
      ...find.byVersion("job", { order: "job.id" }),
      executable: { ranges: (_, __, { now }) => [{ where: `job.due_at <= ${now()}`, orders: ["job.due_at"] }] },
      dueDates: find.asWritten("job.due_at"),
    },
  },
  tenant: "job.tenant",
  columns: {
    id: "job.id",
    ...sortable,
    jobDefinitionId,
    dueDate: "job.due_at",
    createTime: "job.created_at",
    retries: "job.retries",
    exceptionMessage: "job.error",
    failedActivityId,
    priority: "job.priority",
    suspended: isSuspended,
    ...alwaysNull("batchId"),
  },
  present: withLongPriority,
  byId: is("job.id"),
  filters: {
    jobId: is("job.id"),
    jobIds: isOneOf("job.id"),
    jobDefinitionId: is(jobDefinitionId),
    processInstanceId: is("process_instance.id"),
    processInstanceIds: isOneOf("process_instance.id"),
    executionId: is(sortable.executionId),
    ...definitionFilters("job"),
    activityId: is("job.element_id"),
    withRetriesLeft: when("job.retries > 0"),
    noRetriesLeft: when("job.retries = 0"),
    executable: when(({ now }) => `job.retries > 0 and job.due_at <= ${now()} and not ${isSuspended}`),
    acquired: when(({ now }) => `job.lease_until > ${now()}`),
    timers: when(isTimer),
    messages: when(`not ${isTimer}`),
    dueDates: between("job.due_at"),
    createTimes: between("job.created_at"),
    withException: when("job.error is not null"),
    exceptionMessage: is("job.error"),
    failedActivityId: is(failedActivityId),
    priorityLowerThanOrEquals: number("job.priority", "<="),
    priorityHigherThanOrEquals: number("job.priority", ">="),
    ...suspensionFilters(isSuspended),
    ...tenantFilters("job.tenant", "includeJobsWithoutTenantId"),
  },
  sorts: {
    jobId: "job.id",
    ...sortable,
    jobPriority: "job.priority",
    jobRetries: "job.retries",
    jobDueDate: "job.due_at",
  },
  order: ["job.id"],
};
