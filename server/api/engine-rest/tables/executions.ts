import { executionId, executions as rows } from "../executions.ts";
import { is, suspensionFilters, tenantFilters, within } from "../query/filters.ts";
import { type Finder, type Table, tenantId } from "../query/table.ts";
import { variablesOf } from "../query/variables.ts";
import { incidentFilters, incidentFinders, ofInstance } from "./incidents.ts";
import {
  byRunningVersion,
  instanceFinders,
  instanceOrders,
  instanceSorts,
  isRunning,
  processVariables,
  runningInstances,
} from "./instances.ts";
import { definitionFilters, joinDefinition } from "./joins.ts";

const id = executionId("process_instance.root_id", "process_instance.id", "execution.scope_id");

const subscribed = (kind: string) => `select from subscription
  where subscription.root_id = process_instance.root_id and subscription.token_id = execution.scope_id and kind = '${kind}'`;

const bySubscription = (kind: string): Finder => ({
  ranges: (_, name, { bind }) => [
    { requests: `select root_id from subscription where kind = '${kind}' and name = ${bind(name, "text")}` },
  ],
});

export const executions: Table = {
  noun: "execution",
  from: `process_instance ${joinDefinition("process_instance")} cross join lateral (${rows}) execution`,
  stored: {
    ...runningInstances,
    finders: {
      ...instanceFinders,
      ...incidentFinders,
      signalEventSubscriptionName: bySubscription("signal"),
      messageEventSubscriptionName: bySubscription("message"),
      ...byRunningVersion,
    },
  },
  where: () => isRunning,
  tenant: "process_instance.tenant",
  columns: {
    id,
    processInstanceId: "process_instance.id",
    ended: "false",
    tenantId: tenantId("process_instance.tenant"),
  },
  byId: is(id),
  filters: {
    ...definitionFilters("process_instance"),
    businessKey: is("process_instance.business_key"),
    processInstanceId: is("process_instance.id"),
    activityId: is("execution.element_id"),
    signalEventSubscriptionName: within(subscribed("signal"), is("subscription.name")),
    messageEventSubscriptionName: within(subscribed("message"), is("subscription.name")),
    variables: variablesOf("process_instance.root_id", "execution.scope_id"),
    processVariables,
    ...incidentFilters(`${ofInstance} and incident.token_id = execution.scope_id`),
    ...suspensionFilters("process_instance.suspended"),
    ...tenantFilters("process_instance.tenant"),
  },

  sorts: instanceSorts,
  order: [...instanceOrders, "execution.scope_id"],
};
