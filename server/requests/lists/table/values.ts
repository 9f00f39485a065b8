import type { Fragment, Sql } from "postgres";
import { overseenValue } from "../../projection.ts";
import type { StoredField } from "./fields.ts";

// A field's value in SQL, for the row `instance`. An earlier version or an integration may have stored a value of any
// shape under the field's name, so each reading goes by the stored type, and is null for any other.

const isOfVersions = (sql: Sql, ids: string[]) => sql`instance.definition_id = any(${ids}::text[])`;

const list = (sql: Sql) => sql`case when type = 'Json' and text ~ '^\\s*\\[' then text::jsonb end`;

/** A table with a `line` for each of the lines that the field is a column of. */
export const linesOf = (sql: Sql, { variable }: StoredField) =>
  sql`(select line from ${overseenValue(sql, variable)}, jsonb_array_elements(${list(sql)}) item (line)) lines`;

/** `expression` may name the value's `type` and `text`. For a column of lines, it is about the `line` in hand. */
export function read(sql: Sql, { variable, cell, versions }: StoredField, expression: Fragment) {
  const value =
    cell === undefined
      ? overseenValue(sql, variable)
      : sql`(select line->>${cell}::text as text, null::jsonb as declared, case jsonb_typeof(line->${cell}::text)
          when 'number' then 'Decimal' when 'string' then 'String' when 'boolean' then 'Boolean' else 'Json' end as type) cell`;
  return sql`(select ${expression} from ${value} where ${isOfVersions(sql, [...versions.keys()])})`;
}

export const isFilled = (sql: Sql) => sql`(text not in ('', '[]'))`;

export const json = (sql: Sql) => sql`(case when type = 'Json' then text::jsonb end)`;

/** Of a range of days, how many they are. */
export const quantity = (sql: Sql, { kind }: StoredField) =>
  kind === "days"
    ? sql`(case when jsonb_typeof(${json(sql)}->'days') = 'number' then (text::jsonb->>'days')::numeric end)`
    : sql`(case when type in ('Integer', 'Long', 'Double', 'Decimal') then text::numeric end)`;

/** A day like 2030-01-31, or a moment as ISO text in UTC. Of a range of days, that end of it. */
export function dateText(sql: Sql, { kind }: StoredField, end: "start" | "end" = "start") {
  if (kind === "days") return sql`((${json(sql)}->>${end}::text) collate "C")`;
  return sql`((case when type in ('Date', 'String') and text ~ '^[0-9]{4}-[0-9]{2}-[0-9]{2}($|T)' then
    case when declared is null and text like '%T00:00:00.000Z' then left(text, 10) else text end end) collate "C")`;
}

/** That of the request's own version, or "" where it has none. */
export function currencyOf(sql: Sql, { currencies, versions }: StoredField) {
  const idsWith = (currency: string) => [...versions].flatMap(([id, field]) => (field.currency === currency ? id : []));
  return currencies.reduce<Fragment>(
    (others, currency) =>
      sql`case when ${isOfVersions(sql, idsWith(currency))} then ${currency}::text else ${others} end`,
    sql`''::text`,
  );
}

/** How many items the row `instance` has in a field of lines or of files. */
export const itemCount = (sql: Sql, variable: string) =>
  sql`(select jsonb_array_length(${list(sql)}) from ${overseenValue(sql, variable)})`;
