import { executions } from "../executions.ts";
import { is, isIn, isOneOf, like, suspensionFilters, tenantFilters, when, within } from "../query/filters.ts";
import * as find from "../query/finders.ts";
import { alwaysNull, type Finder, type Table, tenantId } from "../query/table.ts";
import { byVariable, variablesOf } from "../query/variables.ts";
import { incidentFilters, incidentFinders, incidentsWhere, ofInstance } from "./incidents.ts";
import { definitionFilters, joinDefinition } from "./joins.ts";

/** With `any`, as in `isKey`. */
export const isRunning = "process_instance.status = any('{running}')";

export const processVariables = variablesOf("process_instance.root_id", "process_instance.id");

const called = `select from process_instance called
  where called.root_id = process_instance.root_id and called.parent_id = process_instance.id`;

export const hasCalled = within(called, is("called.id"));

/** The filters that running and historic process instances share. */
export const instanceFilters = {
  processInstanceIds: isOneOf("process_instance.id"),
  rootProcessInstances: when("process_instance.parent_id is null"),
  rootProcessInstanceId: is("process_instance.root_id"),
  activityIdIn: within(`select from (${executions}) execution where ${isRunning}`, isIn("execution.element_id")),
  variables: processVariables,
  ...definitionFilters("process_instance"),
  ...tenantFilters("process_instance.tenant"),
};

export const started = "process_instance.started_at";

/** For all lists that are read one process instance after another. */
export const instanceFinders = {
  byId: find.byInstance,
  processInstanceId: find.byInstance,
  processInstanceIds: find.byInstance,
  processInstanceIdIn: find.byInstance,
  rootProcessInstanceId: find.byKey,
  businessKey: find.asWritten(),
  variables: byVariable,
  processVariables: byVariable,
  suspended: find.inSuspendedRequests,
};

export const byAnyVersion = find.byVersion("process_instance", { order: started });
export const byRunningVersion = find.byVersion("process_instance", { order: started, where: isRunning });
export const inStatus = (keys: string) => ({ column: "process_instance.status", keys, orders: [started] });
const allRunning = inStatus("values ('running')");
export const runningInstances = { name: "process_instance", orders: [started], whole: allRunning };
export const running: Finder = { ranges: () => [allRunning] };

export const instanceOrders = [started, "process_instance.id"];

export const instanceSorts = {
  instanceId: "process_instance.id",
  definitionKey: "process.key",
  definitionId: "definition.id",
  tenantId: "process_instance.tenant",
  businessKey: "process_instance.business_key",
};

export const instances: Table = {
  noun: "running process instance",
  from: `process_instance ${joinDefinition("process_instance")}`,
  stored: {
    ...runningInstances,
    finders: {
      ...instanceFinders,
      superProcessInstance: find.byInstance,
      subProcessInstance: find.byInstance,
      ...incidentFinders,
      ...byRunningVersion,
    },
  },
  where: () => isRunning,
  tenant: "process_instance.tenant",
  columns: {
    id: "process_instance.id",
    definitionId: "definition.id",
    definitionKey: "process.key",
    businessKey: "process_instance.business_key",
    ended: "false",
    suspended: "process_instance.suspended",
    tenantId: tenantId("process_instance.tenant"),
    links: "'[]'::json",
    ...alwaysNull("caseInstanceId"),
  },
  byId: is("process_instance.id"),
  filters: {
    ...instanceFilters,
    businessKey: is("process_instance.business_key"),
    businessKeyLike: like("process_instance.business_key"),
    deploymentId: within("select from resource where resource.id = definition.resource_id", is("deployment_id")),
    superProcessInstance: is("process_instance.parent_id"),
    subProcessInstance: hasCalled,
    leafProcessInstances: when(`not exists (${called} and called.status = 'running')`),
    processDefinitionWithoutTenantId: when("process.tenant = ''"),
    withIncident: when(`exists (${incidentsWhere(ofInstance)})`),
    ...incidentFilters(ofInstance),
    ...suspensionFilters("process_instance.suspended"),
  },
  lacks: "caseInstanceId superCaseInstance subCaseInstance",
  takesOrQueries: true,
  sorts: instanceSorts,
  order: instanceOrders,
};
