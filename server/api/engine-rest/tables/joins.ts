import { filter, is, isIn, isKey, isNotIn, like } from "../query/filters.ts";
import type { Filter } from "../query/table.ts";

// A list's cost must follow its first table alone. So these joins do nothing unless a column of theirs is read.

const instanceColumn = (table: string, name: string) =>
  `(select ${name} from process_instance where id = ${table}.instance_id) as ${name}`;

export const joinInstance = (table: string) => `cross join lateral (select ${table}.instance_id as id, ${table}.root_id,
  ${["business_key", "suspended", "ended_at"].map((name) => instanceColumn(table, name))}) process_instance`;

export const joinDefinition = (table: string) =>
  `left join definition on definition.id = ${table}.definition_id left join process on process.id = definition.process_id`;

const versions = "select definition.id from definition join process on process.id = definition.process_id";

/** For a table that has `joinDefinition`. Each finds its versions first, so that it needs no join. */
export function definitionFilters(table: string) {
  const ofVersions = <Value>({ schema, where }: Filter<Value>) =>
    filter(schema, (value, query) =>
      [where(value, query)].flat().map((each) => `${table}.definition_id = any(array(${versions} where ${each}))`),
    );
  return {
    processDefinitionId: isKey(`${table}.definition_id`),
    processDefinitionKey: ofVersions(is("process.key")),
    processDefinitionKeyIn: ofVersions(isIn("process.key")),
    processDefinitionKeyNotIn: ofVersions(isNotIn("process.key")),
    processDefinitionName: ofVersions(is("definition.name")),
    processDefinitionNameLike: ofVersions(like("definition.name")),
  };
}

export const businessKeyFilters = {
  processInstanceBusinessKey: is("process_instance.business_key"),
  processInstanceBusinessKeyIn: isIn("process_instance.business_key"),
  processInstanceBusinessKeyLike: like("process_instance.business_key"),
};
