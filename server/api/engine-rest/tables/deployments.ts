import { is, like, tenantFilters, time, when } from "../query/filters.ts";
import { type Table, tenantId } from "../query/table.ts";

export const deployments: Table = {
  noun: "deployment",
  from: "deployment",
  where: () => "deleted_at is null",
  tenant: "tenant",
  columns: {
    id: "id",
    name: "name",
    source: "source",
    deploymentTime: "deployed_at",
    tenantId: tenantId("tenant"),
    links: "'[]'::json",
  },
  byId: is("id"),
  filters: {
    id: is("id"),
    name: is("name"),
    nameLike: like("name"),
    source: is("source"),
    withoutSource: when("source is null"),
    after: time("deployed_at", ">"),
    before: time("deployed_at", "<"),
    ...tenantFilters("tenant", "includeDeploymentsWithoutTenantId"),
  },
  sorts: { id: "id", name: "name", deploymentTime: "deployed_at", tenantId: "tenant" },
  order: ["id"],
};

export const resources: Table = {
  noun: "resource",
  from: "resource join deployment on deployment.id = deployment_id",
  where: () => "deleted_at is null",
  tenant: "tenant",
  columns: { id: "resource.id", name: "resource.name", deploymentId: "deployment_id" },
  byId: is("resource.id"),
  filters: { deploymentId: is("deployment_id") },
  sorts: {},
  order: ["resource.name", "resource.id"],
};
