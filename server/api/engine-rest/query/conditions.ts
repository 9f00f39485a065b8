import { z } from "zod";
import { Refusal } from "../../../../engine/base/refusal.ts";
import { values } from "../../../platform/input.ts";
import { type Call, parsed } from "../call.ts";
import { flag, optional } from "../fields.ts";
import type { Filter, Query, Range, Table } from "./table.ts";

/** Filters, switches and sorting by name, from a query string or a body. */
export type Asked = Record<string, unknown>;

const orQueries = optional(z.array(values).max(20));

/** Where all the rows of a filter are. */
export interface Lead {
  ranges: Range[];
  isFew: boolean;
}

export type Conditions = ReturnType<typeof conditionsOf>;

/** The `where` of a query and the values bound in it. Every read goes through here, and so is held to the tenant. */
export function conditionsOf({ context, actor }: Call, table: Table<unknown>, asked: Asked, id?: string) {
  const bound: unknown[] = [];
  const bind: Query["bind"] = (value, type) => `$${bound.push(value)}::${type}`;
  const queryOver = (given: Asked): Query => ({
    bind,
    now: () => bind(context.clock.now(), "timestamptz"),
    timeZone: () => bind(context.settings.timeZone, "text"),
    isOn: (name) => parsed(name, flag, given[name]),
    given: (name) => given[name],
  });
  const query = queryOver(asked);
  const alternatives = (table.takesOrQueries && parsed("orQueries", orQueries, asked.orQueries)) || [];
  if (alternatives.some((each) => isGiven(each.orQueries)))
    throw new Refusal("invalid-input", '"orQueries" cannot be nested.');

  const own = filtersOf(table, asked, query);
  if (id !== undefined) own.push(...termsOf(table, "byId", table.byId, id, query));
  const terms = [...own, ...alternatives.map((each) => anyOf(filtersOf(table, each, queryOver(each))))];
  const conditions = [
    table.where?.(query) ?? [],
    actor.tenant === undefined ? [] : `${table.tenant} = ${bind(actor.tenant, "text")}`,
    terms.map(({ condition }) => condition),
  ];
  const names = Object.keys(table.stored?.finders ?? {});
  const leads = terms
    .toSorted((a, b) => names.indexOf(a.name) - names.indexOf(b.name))
    .flatMap(({ lead }) => lead ?? []);
  return { where: joined(conditions.flat(), "and"), bound, leads };
}

interface Term {
  name: string;
  condition: string;
  lead?: Lead;
}

function anyOf(terms: Term[]): Term {
  const leads = terms.flatMap(({ lead }) => lead ?? []);
  const lead = { ranges: leads.flatMap(({ ranges }) => ranges), isFew: leads.every(({ isFew }) => isFew) };
  const conditions = terms.map(({ condition }) => condition);
  const isFindable = terms.length > 0 && leads.length === terms.length;
  return { name: "orQueries", condition: joined(conditions, "or"), lead: isFindable ? lead : undefined };
}

function termsOf({ stored }: Table<unknown>, name: string, { where }: Filter, value: unknown, query: Query): Term[] {
  const finder = stored?.finders[name];
  const written = where(value, query);
  return [written].flat().map((condition, index) => {
    const part = Array.isArray(written) && Array.isArray(value) ? value[index] : value;
    const ranges = finder?.ranges(condition, part, query);
    return { name, condition, lead: ranges && { ranges, isFew: Boolean(finder?.isFew) } };
  });
}

const joined = (conditions: string[], word: string) =>
  conditions.map((each) => `(${each})`).join(` ${word} `) || "true";

export const isGiven = (value: unknown) =>
  value != null && value !== false && value !== "false" && !(Array.isArray(value) && !value.length);

function filtersOf(table: Table<unknown>, asked: Asked, query: Query): Term[] {
  const { noun, filters, lacks = "" } = table;
  const lacking = lacks.match(/\S+/g)?.find((name) => isGiven(asked[name]));
  if (lacking) throw new Refusal("invalid-input", `The ${noun} filter "${lacking}" is not supported yet.`);
  return Object.entries(filters).flatMap(([name, filter]) => {
    const value = asked[name];
    if (value == null || (value === false && !filter.takesFalse)) return [];
    return termsOf(table, name, filter, parsed(name, filter.schema, value), query);
  });
}
