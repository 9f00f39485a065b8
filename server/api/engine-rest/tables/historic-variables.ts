import { z } from "zod";
import { decode, type StoredValue } from "../../../../engine/base/stored-value.ts";
import { executionId } from "../executions.ts";
import { text } from "../fields.ts";
import * as filters from "../query/filters.ts";
import * as find from "../query/finders.ts";
import { alwaysNull, type Table, tenantId } from "../query/table.ts";
import { hasName, hasValue, requestsWith } from "../query/variables.ts";
import { writeValue } from "../values/write.ts";
import { byAnyVersion, instanceFinders, instanceOrders, instances } from "./instances.ts";
import { definitionFilters } from "./joins.ts";

const { filter, is, isIn, withText } = filters;

const id = "variable.root_id || ':' || md5(variable.scope_id || ':' || variable.name)";
const execution = executionId("variable.root_id", "variable.instance_id", "coalesce(task.token_id, variable.scope_id)");

export const storedValue =
  "json_build_object('type', variable.type, 'text', variable.text, 'declared', variable.declared)";

export const historicVariables: Table = {
  noun: "variable instance",
  from: `${instances.from} cross join lateral (select * from variable
      where variable.root_id = process_instance.root_id and variable.instance_id = process_instance.id offset 0) variable
    left join lateral (select id, token_id from task where variable.scope_id <> variable.instance_id
      and task.root_id = variable.root_id and coalesce(task.seat_id, task.token_id) = variable.scope_id offset 0) task on true`,
  stored: {
    name: "process_instance",
    orders: instanceOrders,
    finders: {
      ...instanceFinders,
      executionIdIn: find.byInstance,
      activityInstanceIdIn: find.byInstance,
      taskIdIn: find.byTask,
      variableName: { ranges: (_, name, query) => requestsWith(query, String(name), query.given("variableValue")) },
      variableNameIn: {
        ranges: (_, names, query) => [
          {
            requests: `select root_id from variable where hashtext(name) = any(array(
          select hashtext(name) from (${find.eachOf(names, query)}) given (name)))`,
          },
        ],
      },
      ...byAnyVersion,
    },
  },
  where: ({ isOn }) => (isOn("includeDeleted") ? "true" : "not variable.deleted"),
  tenant: "variable.tenant",
  columns: {
    id,
    name: "variable.name",
    stored: storedValue,
    processDefinitionId: "definition.id",
    processDefinitionKey: "process.key",
    processInstanceId: "process_instance.id",
    rootProcessInstanceId: "variable.root_id",
    executionId: execution,
    activityInstanceId: execution,
    taskId: "task.id",
    state: "case when variable.deleted then 'DELETED' else 'CREATED' end",
    createTime: "variable.created_at",
    tenantId: tenantId("variable.tenant"),
    ...alwaysNull("caseDefinitionKey", "caseDefinitionId", "caseInstanceId", "caseExecutionId"),
    ...alwaysNull("errorMessage", "removalTime"),
  },
  present: ({ stored, ...row }, writing) => ({
    ...row,
    ...writeValue(decode(stored as StoredValue), writing),
  }),
  byId: is(id),
  filters: {
    variableName: withText(hasName),
    variableNameLike: filter(text().refine(filters.isPattern, filters.badPattern), (pattern, query) =>
      hasName(query.bind(pattern, "text"), query, "like"),
    ),
    variableNameIn: isIn("variable.name"),
    variableValue: {
      ...filter(z.unknown(), (value, query) => hasValue({ name: "variableValue", operator: "eq", value }, query)),
      takesFalse: true,
    },
    processInstanceId: is("process_instance.id"),
    processInstanceIdIn: isIn("process_instance.id"),
    executionIdIn: isIn(execution),
    activityInstanceIdIn: isIn(execution),
    taskIdIn: isIn("task.id"),
    ...definitionFilters("process_instance"),
    ...filters.tenantFilters("variable.tenant"),
  },
  lacks: "variableTypeIn caseInstanceId caseExecutionIdIn caseActivityIdIn",
  sorts: { instanceId: "process_instance.id", variableName: "variable.name", tenantId: "variable.tenant" },
  order: [...instanceOrders, "variable.scope_id", "variable.name"],
};
