import { executionId, executions as rows } from "../executions.ts";
import { is, suspensionFilters, tenantFilters, within, withText } from "../query/filters.ts";
import { type Table, tenantId } from "../query/table.ts";
import { variablesOf } from "../query/variables.ts";
import { incidentFilters, ofInstance } from "./incidents.ts";
import { instanceSorts, isRunning, processVariables } from "./instances.ts";
import { definitionFilters, joinDefinition } from "./joins.ts";

const id = executionId("process_instance.root_id", "process_instance.id", "execution.scope_id");

const subscribed = (kind: string) => `select from subscription
  where subscription.root_id = process_instance.root_id and subscription.token_id = execution.scope_id and kind = '${kind}'`;

export const executions: Table = {
  noun: "execution",
  from: `process_instance ${joinDefinition("process_instance")} cross join lateral (${rows}) execution`,
  where: () => isRunning,
  tenant: "process_instance.tenant",
  columns: {
    id,
    processInstanceId: "process_instance.id",
    ended: "false",
    tenantId: tenantId("process_instance.tenant"),
  },
  // The first half finds the request by index.
  byId: withText(
    (value) =>
      `(process_instance.id = ${value} or process_instance.root_id = split_part(${value}, ':', 1)) and ${id} = ${value}`,
  ),
  filters: {
    ...definitionFilters,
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
  order: "process_instance.id, execution.scope_id",
};
