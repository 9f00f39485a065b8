import { executionOfRow } from "../executions.ts";
import { is, isIn, like, tenantFilters, time, within } from "../query/filters.ts";
import { alwaysNull, type Table, tenantId } from "../query/table.ts";
import { jobDefinitionId } from "./jobs.ts";
import { definitionFilters, joinDefinition } from "./joins.ts";

const shared = "id, tenant, root_id, instance_id, definition_id, token_id, element_id, error, failed_at";

/** An incident is not stored: it is a job or an external task with no retries left, and has that one's id. */
const rows = `(select ${shared}, 'failedJob' as type, ${jobDefinitionId} as job_definition_id from job where retries = 0
  union all select ${shared}, 'failedExternalTask', null from external_task where retries = 0) incident`;

/** `link` ties an incident to the row that is being filtered. */
export const incidentsWhere = (link: string) => `select from ${rows} where ${link}`;

export const ofInstance = "incident.root_id = process_instance.root_id and incident.instance_id = process_instance.id";

const own = {
  incidentId: is("incident.id"),
  incidentType: is("incident.type"),
  incidentMessage: is("incident.error"),
  incidentMessageLike: like("incident.error"),
};

export const incidentFilters = (link: string) =>
  Object.fromEntries(Object.entries(own).map(([name, filter]) => [name, within(incidentsWhere(link), filter)]));

const columns = {
  incidentType: "incident.type",
  incidentMessage: "incident.error",
  incidentTimestamp: "incident.failed_at",
  processInstanceId: "incident.instance_id",
  processDefinitionId: "incident.definition_id",
  executionId: executionOfRow("incident"),
  activityId: "incident.element_id",
  causeIncidentId: "incident.id",
  rootCauseIncidentId: "incident.id",
  configuration: "incident.id",
  tenantId: tenantId("incident.tenant"),
};

export const incidents: Table = {
  noun: "incident",
  from: `${rows} ${joinDefinition("incident")}`,
  tenant: "incident.tenant",
  columns: {
    id: "incident.id",
    ...columns,
    failedActivityId: columns.activityId,
    jobDefinitionId: "incident.job_definition_id",
    ...alwaysNull("annotation"),
  },
  byId: own.incidentId,
  filters: {
    ...own,
    ...definitionFilters,
    processInstanceId: is(columns.processInstanceId),
    executionId: is(columns.executionId),
    incidentTimestampBefore: time(columns.incidentTimestamp, "<"),
    incidentTimestampAfter: time(columns.incidentTimestamp, ">"),
    activityId: is(columns.activityId),
    failedActivityId: is(columns.activityId),
    causeIncidentId: is(columns.causeIncidentId),
    rootCauseIncidentId: is(columns.rootCauseIncidentId),
    configuration: is(columns.configuration),
    jobDefinitionIdIn: isIn("incident.job_definition_id"),
    ...tenantFilters("incident.tenant"),
  },
  sorts: { incidentId: "incident.id", ...columns },
  order: "incident.id",
};
