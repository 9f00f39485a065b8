import type { z } from "zod";
import { boolean, date, listOf, long, text } from "../fields.ts";
import { type Filter, type Query, tenantId } from "./table.ts";

export const filter = <Value>(schema: z.ZodType<Value>, where: Filter<Value>["where"]): Filter<Value> => ({
  schema,
  where,
});

/** `where` is given the bound text. */
export const withText = (where: (value: string, query: Query) => string) =>
  filter(text(), (value, query) => where(query.bind(value, "text"), query));

/** An empty list is no filter, as in Camunda: generated clients send one for each that is not set. */
export const withList = (where: (values: string, query: Query) => string) =>
  filter(listOf(text()), (values, query) => (values.length ? where(query.bind(values, "text[]"), query) : []));

export const is = (column: string) => withText((value) => `${column} = ${value}`);
/** `is`, for a filter that is found `byValue`: the planner would drop a column with one value from that index's order. */
export const isKey = (column: string) => withText((value) => `${column} = any(array[${value}])`);
export const isIn = (column: string) => withList((values) => `${column} = any(${values})`);
export const isNotIn = (column: string) => withList((values) => `${column} <> all(${values})`);

/** For the lists of ids that Camunda refuses when they are empty. */
export const isOneOf = (column: string): Filter<string[]> => ({
  ...isIn(column),
  schema: listOf(text()).refine((values) => values.length > 0, "must not be empty"),
});

export const isPattern = (pattern: string) => !pattern.replace(/\\./gs, "").endsWith("\\");
export const badPattern = "must not end in a single backslash";

export const like = (column: string, operator: "like" | "ilike" | "not ilike" = "like") =>
  filter(text().refine(isPattern, badPattern), (value, { bind }) => `${column} ${operator} ${bind(value, "text")}`);

export const when = (condition: string | ((query: Query) => string)) =>
  filter(boolean, (isOn, query) => (!isOn ? [] : typeof condition === "string" ? condition : condition(query)));

type Comparison = "<" | "<=" | "=" | ">=" | ">";

export const time = (column: string, operator: Comparison) =>
  filter(date, (value, { bind }) => `${column} ${operator} ${bind(value, "timestamptz")}`);

export const number = (column: string, operator: Comparison) =>
  filter(long, (value, { bind }) => `${column} ${operator} ${bind(String(value), "int8")}`);

/** `including` names the switch that adds the rows with no tenant. */
export const tenantFilters = (column: string, including?: string) => ({
  tenantIdIn: withList(
    (values, { isOn }) =>
      `${tenantId(column)} = any(${values})${including && isOn(including) ? ` or ${column} = ''` : ""}`,
  ),
  withoutTenantId: when(`${column} = ''`),
});

export const suspensionFilters = (suspended: string) => ({
  active: when(`not ${suspended}`),
  suspended: when(suspended),
});

/** Applies a filter to other rows. `rows` is a select with a `where`. */
export const within = <Value>(rows: string, { schema, where }: Filter<Value>) =>
  filter(schema, (value, query) =>
    [where(value, query)].flat().map((each) => `exists (${rows} and (${each}) offset 0)`),
  );
