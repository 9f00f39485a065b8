import { is, isIn, isNotIn, like } from "../query/filters.ts";

// A list's cost must follow its first table alone. So these joins do nothing unless a column of theirs is read.

const instanceColumn = (table: string, name: string) =>
  `(select ${name} from process_instance where id = ${table}.instance_id) as ${name}`;

export const joinInstance = (table: string) => `cross join lateral (select ${table}.instance_id as id, ${table}.root_id,
  ${["business_key", "suspended", "ended_at"].map((name) => instanceColumn(table, name))}) process_instance`;

export const joinDefinition = (table: string) =>
  `left join definition on definition.id = ${table}.definition_id left join process on process.id = definition.process_id`;

/** For a table that has `joinDefinition`. */
export const definitionFilters = {
  processDefinitionId: is("definition.id"),
  processDefinitionKey: is("process.key"),
  processDefinitionKeyIn: isIn("process.key"),
  processDefinitionKeyNotIn: isNotIn("process.key"),
  processDefinitionName: is("definition.name"),
  processDefinitionNameLike: like("definition.name"),
};

export const businessKeyFilters = {
  processInstanceBusinessKey: is("process_instance.business_key"),
  processInstanceBusinessKeyIn: isIn("process_instance.business_key"),
  processInstanceBusinessKeyLike: like("process_instance.business_key"),
};
