import { is, isIn, like, number, suspensionFilters, tenantFilters, time, when } from "../query/filters.ts";
import { alwaysNull, type Table, tenantId } from "../query/table.ts";
import { incidentFilters } from "./incidents.ts";

const isShown = (table: string) => `not ${table}.deleted and ${table}.executable`;

const version = number("definition.version", "=");
const latestVersion = when(`not exists (select from definition newer
  where newer.process_id = process.id and newer.version > definition.version and ${isShown("newer")})`);

export const definitions: Table = {
  noun: "process definition",
  from: `definition join process on process.id = definition.process_id
    join resource on resource.id = definition.resource_id join deployment on deployment.id = resource.deployment_id`,
  where: () => isShown("definition"),
  tenant: "process.tenant",
  columns: {
    id: "definition.id",
    key: "process.key",
    category: "definition.category",
    description: "definition.description",
    name: "definition.name",
    version: "definition.version",
    resource: "resource.name",
    deploymentId: "deployment.id",
    suspended: "definition.suspended",
    tenantId: tenantId("process.tenant"),
    versionTag: "definition.version_tag",
    historyTimeToLive: "definition.history_days",
    startableInTasklist: "definition.startable_in_tasklist",
    ...alwaysNull("diagram"),
  },
  byId: is("definition.id"),
  filters: {
    processDefinitionId: is("definition.id"),
    processDefinitionIdIn: isIn("definition.id"),
    name: is("definition.name"),
    nameLike: like("definition.name", "ilike"),
    deploymentId: is("deployment.id"),
    deployedAfter: time("deployment.deployed_at", ">"),
    deployedAt: time("deployment.deployed_at", "="),
    key: is("process.key"),
    keysIn: isIn("process.key"),
    keyLike: like("process.key"),
    category: is("definition.category"),
    categoryLike: like("definition.category"),
    version,
    latestVersion,
    // Older names, which Camunda no longer documents and still obeys.
    ver: version,
    latest: latestVersion,
    resourceName: is("resource.name"),
    resourceNameLike: like("resource.name"),
    versionTag: is("definition.version_tag"),
    versionTagLike: like("definition.version_tag"),
    withoutVersionTag: when("definition.version_tag is null"),
    startableInTasklist: when("definition.startable_in_tasklist"),
    notStartableInTasklist: when("not definition.startable_in_tasklist"),
    ...suspensionFilters("definition.suspended"),
    ...incidentFilters("incident.definition_id = definition.id"),
    ...tenantFilters("process.tenant", "includeProcessDefinitionsWithoutTenantId"),
  },
  lacks: "startableBy startablePermissionCheck",
  sorts: {
    category: "definition.category",
    key: "process.key",
    id: "definition.id",
    name: "definition.name",
    version: "definition.version",
    deploymentId: "deployment.id",
    deployTime: "deployment.deployed_at",
    tenantId: "process.tenant",
    versionTag: "definition.version_tag",
  },
  order: ["process.key", "process.tenant", "definition.version"],
};
