import { z } from "zod";
import { decode, type StoredValue } from "../../../../engine/base/stored-value.ts";
import { executionId } from "../executions.ts";
import { text } from "../fields.ts";
import * as filters from "../query/filters.ts";
import { alwaysNull, type Table, tenantId } from "../query/table.ts";
import { hasName, hasValue } from "../query/variables.ts";
import { writeValue } from "../values/write.ts";
import { definitionFilters, joinDefinition, joinInstance } from "./joins.ts";

const { filter, is, isIn, withText } = filters;

const id = "variable.root_id || ':' || md5(variable.scope_id || ':' || variable.name)";
const execution = executionId("variable.root_id", "variable.instance_id", "coalesce(task.token_id, variable.scope_id)");

export const storedValue =
  "json_build_object('type', variable.type, 'text', variable.text, 'declared', variable.declared)";

export const historicVariables: Table = {
  noun: "variable instance",
  from: `variable ${joinInstance("variable")} ${joinDefinition("process_instance")}
    left join task on task.root_id = variable.root_id and coalesce(task.seat_id, task.token_id) = variable.scope_id`,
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
  byId: withText((value) => `variable.root_id = split_part(${value}, ':', 1) and ${id} = ${value}`),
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
    ...definitionFilters,
    ...filters.tenantFilters("variable.tenant"),
  },
  lacks: "variableTypeIn caseInstanceId caseExecutionIdIn caseActivityIdIn",
  sorts: { instanceId: "process_instance.id", variableName: "variable.name", tenantId: "variable.tenant" },
  order: "variable.root_id, variable.scope_id, variable.name",
};
