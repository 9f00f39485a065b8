import { z } from "zod";
import { Refusal } from "../../../../engine/base/refusal.ts";
import { encode } from "../../../../engine/base/stored-value.ts";
import { typed } from "../../../../engine/base/value.ts";
import { readDate } from "../dates.ts";
import { identifier, listOf } from "../fields.ts";
import { badPattern, filter, isPattern } from "./filters.ts";
import type { Finder, Query } from "./table.ts";

const signs = { eq: "=", neq: "=", gt: ">", gteq: ">=", lt: "<", lteq: "<=", like: "like", notLike: "not like" };
type Operator = keyof typeof signs;
const operators = Object.keys(signs) as Operator[];

const written = new RegExp(`^(?<name>.+?)_(?<operator>${operators.join("|")})_(?<value>.*)$`, "s");

/** An object in a body, and `name_operator_value` in a URL, where the value is always text. */
const comparison = z.preprocess(
  (value) => (typeof value === "string" ? (written.exec(value)?.groups ?? value) : value),
  z.object(
    { name: identifier, operator: z.enum(operators), value: z.unknown().optional() },
    `must be name_operator_value, with one of ${operators.join(", ")}`,
  ),
);

/** Compares variables of the scope `scopeId` in the request `rootId`. Both are columns. */
export const variablesOf = (rootId: string, scopeId: string) =>
  filter(listOf(comparison, 100), (comparisons, query) =>
    comparisons.map(
      ({ name, operator, value = null }) =>
        `exists (select from variable where variable.root_id = ${rootId} and variable.scope_id = ${scopeId}
         and not variable.deleted and ${hasName(query.bind(name, "text"), query)}
         and ${hasValue({ name, operator, value }, query)} offset 0)`,
    ),
  );

/** The index holds hashes, because a value can be long. Only text has one spelling to look for. */
export function requestsWith(query: Query, name: string, text?: unknown) {
  if (query.isOn("variableNamesIgnoreCase")) return undefined;
  const hashed = (column: string, value: string) => `hashtext(${column}) = hashtext(${query.bind(value, "text")})`;
  const isExact = typeof text === "string" && !readDate(text) && !query.isOn("variableValuesIgnoreCase");
  const matches = [hashed("name", name), ...(isExact ? [hashed("text", text)] : [])];
  return [{ requests: `select root_id from variable where ${matches.join(" and ")}` }];
}

/** For `variablesOf`. */
export const byVariable: Finder = {
  ranges(_, given, query) {
    const { name, operator, value } = given as z.output<typeof comparison>;
    return requestsWith(query, name, operator === "eq" ? value : undefined);
  },
};

const folded = (text: string, ignoresCase: boolean) => (ignoresCase ? `lower(${text})` : text);

export function hasName(bound: string, { isOn }: Query, sign = "="): string {
  const ignoresCase = isOn("variableNamesIgnoreCase");
  return `${folded("variable.name", ignoresCase)} ${sign} ${folded(bound, ignoresCase)}`;
}

export function hasValue(wanted: { name: string; operator: Operator; value: unknown }, query: Query): string {
  const { name, operator, value } = wanted;
  const { bind, isOn } = query;
  if (operator === "neq") return `(${hasValue({ ...wanted, operator: "eq" }, query)}) is not true`;
  const isLike = operator === "like" || operator === "notLike";
  const { type, text } = encode(typed(name, value));
  const refusal = (reason: string) => new Refusal("invalid-input", `The filter on the variable "${name}" ${reason}.`);
  if (type === "Json") throw refusal("cannot compare a list or a map");
  if (isLike && type !== "String") throw refusal(`needs text for "${operator}"`);
  if (isLike && !isPattern(text)) throw refusal(badPattern);
  if ((type === "Null" || type === "Boolean") && operator !== "eq")
    throw refusal(`cannot use "${operator}" on ${value}`);

  const sign = signs[operator];
  if (type === "String") {
    const ignoresCase = isOn("variableValuesIgnoreCase");
    const [stored, bound] = ["variable.text", bind(text, "text")].map((each) => folded(each, ignoresCase));
    const asText = `variable.type = 'String' and variable.declared is null and ${stored} ${sign} ${bound}`;
    // JSON has no dates, so text that reads as one is compared with Dates too.
    const date = isLike ? undefined : readDate(text);
    return date ? `(${asText} or ${hasValue({ ...wanted, value: date }, query)})` : asText;
  }
  // A form's day is stored as midnight in UTC, and begins at midnight in the zone.
  if (type === "Date")
    return `case when variable.type <> 'Date' or variable.text !~ '^(?!0000)[0-9]{4}-' then null
      when variable.declared is null and variable.text like '%T00:00:00.000Z'
      then left(variable.text, 10)::timestamp at time zone ${query.timeZone()}
      else variable.text::timestamptz end ${sign} ${bind(text, "timestamptz")}`;
  if (type === "Null" || type === "Boolean")
    return `variable.type = '${type}' and variable.text collate "C" ${sign} ${bind(text, "text")}`;
  return `case when variable.type in ('Integer', 'Long', 'Double', 'Decimal')
    then variable.text::numeric ${sign} ${bind(text, "numeric")} end`;
}
