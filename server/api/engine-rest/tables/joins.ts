import { is, isIn, isNotIn, like } from "../query/filters.ts";

/** Joins on the request too, because that is what the rows are indexed by. */
export const joinInstance = (table: string) =>
  `join process_instance on process_instance.id = ${table}.instance_id and process_instance.root_id = ${table}.root_id`;

export const joinDefinition = (table: string) =>
  `join definition on definition.id = ${table}.definition_id join process on process.id = definition.process_id`;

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
