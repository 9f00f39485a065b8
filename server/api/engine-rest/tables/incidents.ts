import { executionOfRow } from "../executions.ts";
import { is, isIn, like, tenantFilters, time, within } from "../query/filters.ts";
import * as find from "../query/finders.ts";
import { alwaysNull, type Table, tenantId } from "../query/table.ts";
import { jobDefinitionId } from "./jobs.ts";
import { definitionFilters, joinDefinition } from "./joins.ts";

const shared = `id, tenant, root_id, instance_id, definition_id, token_id, element_id, error, failed_at,
  id as cause_id, id as root_cause_id, id as configuration`;

/** An incident is not stored: it is a job or an external task with no retries left, and has that one's id. */
const causes = `select ${shared}, 'failedJob' as type, ${jobDefinitionId} as job_definition_id from job where retries = 0
  union all select ${shared}, 'failedExternalTask', null from external_task where retries = 0`;

/** Each instance on the way up to the root gets a copy at its call activity, caused by the incident below it. */
const copies = `select cause.id || ':' || caller.id, cause.tenant, cause.root_id, caller.id, caller.definition_id,
    call.body->>'token', call.body->>'element', null, cause.failed_at,
    case when called.id = cause.instance_id then cause.id else cause.id || ':' || called.id end, cause.id, null, cause.type, null
  from (${causes}) cause
  cross join lateral (
    with recursive line as (
      select id, parent_id from called_instance where id = cause.instance_id
      union all select above.id, above.parent_id from line join called_instance above on above.id = line.parent_id)
    select id, parent_id from line) called
  cross join lateral (select id, definition_id from process_instance where id = called.parent_id offset 0) caller
  cross join lateral (select text::jsonb as body from event
    where event.root_id = cause.root_id and notable and event.type = 'call-started' and text::jsonb->>'called' = called.id) call`;

const rows = `(${causes} union all ${copies}) incident`;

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

const inFailedRequests = find.inRequests(`select root_id from (${causes}) cause`);

export const incidentFinders = Object.fromEntries(
  ["withIncident", ...Object.keys(own)].map((name) => [name, inFailedRequests]),
);

const columns = {
  incidentType: "incident.type",
  incidentMessage: "incident.error",
  incidentTimestamp: "incident.failed_at",
  processInstanceId: "incident.instance_id",
  processDefinitionId: "incident.definition_id",
  executionId: executionOfRow("incident"),
  activityId: "incident.element_id",
  causeIncidentId: "incident.cause_id",
  rootCauseIncidentId: "incident.root_cause_id",
  configuration: "incident.configuration",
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
    ...definitionFilters("incident"),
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
  order: ["incident.id"],
};
