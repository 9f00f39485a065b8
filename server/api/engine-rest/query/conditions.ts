import { z } from "zod";
import { Refusal } from "../../../../engine/base/refusal.ts";
import { values } from "../../../platform/input.ts";
import { type Call, parsed } from "../call.ts";
import { flag, optional } from "../fields.ts";
import type { Query, Table } from "./table.ts";

/** Filters, switches and sorting by name, from a query string or a body. */
export type Asked = Record<string, unknown>;

const orQueries = optional(z.array(values).max(20));

/** The `where` of a query and the values bound in it. Every read goes through here, and so is held to the tenant. */
export function conditionsOf({ context, actor }: Call, table: Table<unknown>, asked: Asked, id?: string) {
  const bound: unknown[] = [];
  const bind: Query["bind"] = (value, type) => `$${bound.push(value)}::${type}`;
  const queryOver = (given: Asked): Query => ({
    bind,
    now: () => bind(context.clock.now(), "timestamptz"),
    timeZone: () => bind(context.settings.timeZone, "text"),
    isOn: (name) => parsed(name, flag, given[name]),
  });
  const query = queryOver(asked);
  const alternatives = (table.takesOrQueries && parsed("orQueries", orQueries, asked.orQueries)) || [];
  if (alternatives.some((each) => isGiven(each.orQueries)))
    throw new Refusal("invalid-input", '"orQueries" cannot be nested.');

  const conditions = [
    table.where?.(query) ?? [],
    actor.tenant === undefined ? [] : `${table.tenant} = ${bind(actor.tenant, "text")}`,
    id === undefined ? [] : table.byId.where(id, query),
    filtersOf(table, asked, query),
    alternatives.map((each) => joined(filtersOf(table, each, queryOver(each)), "or")),
  ];
  return { where: joined(conditions.flat(), "and"), bound };
}

const joined = (conditions: string[], word: string) =>
  conditions.map((each) => `(${each})`).join(` ${word} `) || "true";

export const isGiven = (value: unknown) =>
  value != null && value !== false && value !== "false" && !(Array.isArray(value) && !value.length);

function filtersOf({ noun, filters, lacks = "" }: Table<unknown>, asked: Asked, query: Query): string[] {
  const lacking = lacks.match(/\S+/g)?.find((name) => isGiven(asked[name]));
  if (lacking) throw new Refusal("invalid-input", `The ${noun} filter "${lacking}" is not supported yet.`);
  return Object.entries(filters).flatMap(([name, { schema, where, takesFalse }]) => {
    const value = asked[name];
    return value == null || (value === false && !takesFalse) ? [] : where(parsed(name, schema, value), query);
  });
}
