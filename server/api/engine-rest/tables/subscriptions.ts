import { executionOfRow } from "../executions.ts";
import { is, isKey, tenantFilters } from "../query/filters.ts";
import * as find from "../query/finders.ts";
import { type Table, tenantId } from "../query/table.ts";
import { joinDefinition } from "./joins.ts";

const executionId = executionOfRow("subscription");

export const subscriptions: Table = {
  noun: "event subscription",
  from: `subscription ${joinDefinition("subscription")}`,
  stored: {
    name: "subscription",
    orders: ["subscription.id"],
    finders: {
      byId: find.byKey,
      eventSubscriptionId: find.byKey,
      processInstanceId: find.byInstance,
      executionId: find.byInstance,
      eventName: find.byValue({ column: "subscription.name", order: "subscription.id" }),
      eventType: find.byValue({ column: "subscription.kind", order: "subscription.id" }),
    },
  },
  // Only the newest version's start events listen.
  where: () => "subscription.root_id is not null or definition.version = process.latest_version",
  tenant: "subscription.tenant",
  columns: {
    id: "subscription.id",
    eventType: "subscription.kind",
    eventName: "case when subscription.kind <> 'conditional' then subscription.name end",
    executionId,
    processInstanceId: "subscription.instance_id",
    activityId: "subscription.element_id",
    createdDate: "subscription.created_at",
    tenantId: tenantId("subscription.tenant"),
  },
  byId: is("subscription.id"),
  filters: {
    eventSubscriptionId: is("subscription.id"),
    eventName: isKey("subscription.name"),
    eventType: isKey("subscription.kind"),
    executionId: is(executionId),
    processInstanceId: is("subscription.instance_id"),
    activityId: is("subscription.element_id"),
    ...tenantFilters("subscription.tenant"),
  },
  lacks: "includeEventSubscriptionsWithoutTenantId",
  sorts: { created: "subscription.created_at", tenantId: "subscription.tenant" },
  order: ["subscription.id"],
};
