import { is, isIn, isNotIn, time, when, within } from "../query/filters.ts";
import * as find from "../query/finders.ts";
import { alwaysNull, type Finder, millisecondsBetween, type Table, tenantId } from "../query/table.ts";
import {
  byAnyVersion,
  hasCalled,
  inStatus,
  instanceFilters,
  instanceFinders,
  instanceOrders,
  instanceSorts,
  instances,
  isRunning,
  running,
  started,
} from "./instances.ts";
import { businessKeyFilters } from "./joins.ts";
import { endingComment, firstElement, visits } from "./visits.ts";

/** A called instance that ends while its request goes on was ended by the model, as by a boundary event. */
const wasCancelled = `process_instance.status in ('cancelled', 'withdrawn') and (process_instance.parent_id is null or (
  select instance.status = 'cancelled' and instance.ended_at = process_instance.ended_at
  from instance where instance.id = process_instance.root_id) is true)`;

const state = `case when ${wasCancelled} then 'EXTERNALLY_TERMINATED'
  when process_instance.status in ('cancelled', 'withdrawn') then 'INTERNALLY_TERMINATED'
  when process_instance.status <> 'running' then 'COMPLETED'
  when process_instance.suspended then 'SUSPENDED' else 'ACTIVE' end`;

const startTime = started;
const endTime = "process_instance.ended_at";
const duration = millisecondsBetween(startTime, endTime);

const stopped: Finder = { ranges: () => [inStatus("values ('cancelled'), ('withdrawn')")] };

const visited = (condition: string) =>
  within(`select from (${visits}) visit where ${condition}`, isIn("visit.element_id"));

export const historicInstances: Table = {
  noun: "process instance",
  from: instances.from,
  stored: {
    name: "process_instance",
    orders: [...instanceOrders, endTime],
    finders: {
      ...instanceFinders,
      superProcessInstanceId: find.byInstance,
      subProcessInstanceId: find.byInstance,
      processInstanceBusinessKey: find.asWritten(),
      processInstanceBusinessKeyIn: find.asWritten(),
      startedBy: {
        ranges: (_, id, { bind }) => [{ requests: `select id from instance where requester = ${bind(id, "text")}` }],
      },
      ...byAnyVersion,
      externallyTerminated: stopped,
      internallyTerminated: stopped,
      unfinished: running,
      active: running,
      activityIdIn: running,
      finishedAfter: find.asWritten(endTime),
      finishedBefore: find.asWritten(endTime),
      startedAfter: find.asWritten(startTime),
      startedBefore: find.asWritten(startTime),
      finished: find.asWritten(endTime, startTime),
    },
  },
  tenant: instances.tenant,
  columns: {
    id: "process_instance.id",
    businessKey: "process_instance.business_key",
    processDefinitionId: "definition.id",
    processDefinitionKey: "process.key",
    processDefinitionName: "definition.name",
    processDefinitionVersion: "definition.version",
    startTime,
    endTime,
    durationInMillis: duration,
    startUserId: "process_instance.requester",
    startActivityId: firstElement,
    deleteReason: `case when ${wasCancelled} then ${endingComment} end`,
    superProcessInstanceId: "process_instance.parent_id",
    rootProcessInstanceId: "process_instance.root_id",
    tenantId: tenantId("process_instance.tenant"),
    state,
    ...alwaysNull("superCaseInstanceId", "caseInstanceId", "removalTime", "restartedProcessInstanceId"),
  },
  byId: instances.byId,
  filters: {
    ...instanceFilters,
    ...businessKeyFilters,
    processInstanceId: is("process_instance.id"),
    processInstanceIdNotIn: isNotIn("process_instance.id"),
    superProcessInstanceId: is("process_instance.parent_id"),
    subProcessInstanceId: hasCalled,
    finished: when(`${endTime} is not null`),
    unfinished: when(isRunning),
    startedBefore: time(startTime, "<="),
    startedAfter: time(startTime, ">="),
    finishedBefore: time(endTime, "<="),
    finishedAfter: time(endTime, ">="),
    startedBy: is("process_instance.requester"),
    executedActivityIdIn: visited("visit.ended_at is not null"),
    activeActivityIdIn: visited("visit.ended_at is null"),
    active: when(`${state} = 'ACTIVE'`),
    suspended: when(`${state} = 'SUSPENDED'`),
    completed: when(`${state} = 'COMPLETED'`),
    externallyTerminated: when(`${state} = 'EXTERNALLY_TERMINATED'`),
    internallyTerminated: when(`${state} = 'INTERNALLY_TERMINATED'`),
  },
  lacks: `withJobsRetrying withIncidents withRootIncidents incidentIdIn incidentType incidentStatus incidentMessage
    incidentMessageLike executedActivityAfter executedActivityBefore executedJobAfter executedJobBefore
    superCaseInstanceId subCaseInstanceId caseInstanceId`,
  takesOrQueries: true,
  sorts: {
    ...instanceSorts,
    definitionName: "definition.name",
    definitionVersion: "definition.version",
    startTime,
    endTime,
    duration,
  },
  order: instances.order,
};
