import type { Fragment } from "postgres";
import { Temporal } from "temporal-polyfill";
import { Decimal } from "../../../../engine/base/value.ts";
import { decimalsOf } from "../../../../engine/forms/numbers.ts";
import { engineSql } from "../../../../engine/host.ts";
import { peopleNamed } from "../../../directory/names.ts";
import { tenantOf, type Viewer } from "../../../platform/access.ts";
import type { Context } from "../../../platform/context.ts";
import { startOf } from "../../../platform/days.ts";
import { invalid, parseInput, text } from "../../../platform/input.ts";
import { nameSql, processNameSql } from "../../../platform/language.ts";
import { unionOf } from "../shortlists.ts";
import { fieldNamed, isFieldKey, type StoredField } from "./fields.ts";
import { departmentOf, keyList, requestFilters, type Selection, select } from "./selection.ts";
import { currencyOf, dateText, isFilled, linesOf, quantity, read } from "./values.ts";

export const totalsQuery = requestFilters.extend({
  sums: keyList.refine((keys) => keys.length <= 10, "can name up to 10 fields").optional(),
  by: text(1000).optional(),
});

export interface Sum {
  field: string;
  /** One for each currency, as exact text. */
  amounts: { currency: string | null; sum: string }[];
  /** How many values are filled in and are no numbers, as where an earlier version had the field as text. */
  skipped: number;
}

export interface Totals {
  count: number;
  sums: Sum[];
  /** `value` is null for the requests that have none. `label` is a name, where the value is an id or a choice's. */
  groups: { value: string | null; label: string | null; count: number; sums: Sum[] }[];
  /** There are more groups than these, which have the most requests. */
  hasMoreGroups: boolean;
}

const mostGroups = 100;

/** The month, like 2030-01, of a day or of a moment as ISO text. The zone's rules are Node's, as in all reports. */
function monthOf({ sql, clock }: Context, date: Fragment, zone: string) {
  const first = new Temporal.PlainYearMonth(clock.now().getUTCFullYear() - 20, 1);
  const months = Array.from({ length: 12 * 23 }, (_, count) => first.add({ months: count }).toString());
  const starts = months.map((month) => startOf(`${month}-01`, zone).toISOString());
  return sql`coalesce(case when length(${date}) > 10 then (${months.slice(0, -1)}::text[])[
    width_bucket(${date} collate "C", ${starts}::text[])] end, left(${date}, 7))`;
}

/** On `instance`, and for a column of lines on its `line` too. */
function groupOf(context: Context, viewer: Viewer, { zone }: Selection, by: string | StoredField): Fragment {
  const { sql } = context;
  if (by === "status") return sql.unsafe(engineSql.status);
  if (by === "requester") return sql`requester`;
  if (by === "department") return departmentOf(context, viewer, "id");
  if (by === "process") return sql`(select process_id from definition where id = definition_id)`;
  if (by === "started") return monthOf(context, sql`to_char(started_at, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`, zone);
  if (typeof by === "string")
    throw invalid("by", "must be a field's key, or one of status, requester, department, process, started");
  if (!by.canGroup) throw invalid("by", `"${by.key}" is an amount, files or lines, which make no groups`);
  if (by.kind === "date" || by.kind === "days") return read(sql, by, monthOf(context, dateText(sql, by), zone));
  return read(sql, by, sql`case when ${isFilled(sql)} then left(text, 500) end`);
}

interface Row {
  /** Empty for a count of requests. */
  field: string;
  /** Null for the total of all groups. */
  grp: string | null;
  currency: string;
  sum: string | null;
  count: number;
}

/** The count and the sums of all that a list's filters choose. It reads them all, so a page asks for it apart from its rows. */
export async function requestTotals(context: Context, viewer: Viewer, input: Record<string, unknown>): Promise<Totals> {
  const { sql } = context;
  const { sums: keys = [], by, ...filters } = parseInput(totalsQuery, input);
  const selection = await select(context, viewer, filters, [...keys, by]);
  const summed = keys.map((key) => fieldNamed(selection.fields, "sums", key));
  const other = summed.find(({ kind }) => kind !== "number" && kind !== "days");
  if (other) throw invalid("sums", `"${other.key}" is neither a number nor a range of days`);
  const byField = by && isFieldKey(by) ? fieldNamed(selection.fields, "by", by) : undefined;
  const group = by ? sql`coalesce(${groupOf(context, viewer, selection, byField ?? by)}, '')` : undefined;
  // A request's own amount would be added once for each group that its lines are in.
  const isGrouped = (field: StoredField) => Boolean(group) && (!byField?.lines || byField.lines === field.lines);

  const rowsOf = (column: StoredField | undefined) =>
    column?.lines
      ? sql`chosen instance cross join lateral ${linesOf(sql, column)} where ${selection.ofLine(column)}`
      : sql`chosen instance`;
  const grp = group && byField?.lines ? group : sql`grp`;
  // One look-up tells three cases apart: `held` is null with no value, and holds null for one that is no number.
  const sumOf = (field: StoredField) => sql`
    select ${field.key}::text, ${isGrouped(field) ? sql`grp` : sql`null`}, currency, sum(held[1])::text,
      count(*) filter (where held is not null and held[1] is null)::int
    from (select ${isGrouped(field) ? grp : sql`null`} as grp, ${currencyOf(sql, field)} as currency,
        ${read(sql, field, sql`case when ${isFilled(sql)} then array[${quantity(sql, field)}] end`)} as held
      from ${rowsOf(field)} offset 0) each
    ${isGrouped(field) ? sql`group by grouping sets ((currency), (currency, grp))` : sql`group by currency`}`;
  const groups = group
    ? sql`select grp, count(${byField?.lines ? sql`distinct` : sql``} id)::int as count
        from (select id, ${grp} as grp from ${rowsOf(byField)}) each group by grp order by count desc, grp limit ${mostGroups + 1}`
    : sql`select null::text as grp, 0 as count where false`;
  // One statement, so that the count and the sums are of the same moment.
  const rows = await sql<Row[]>`
    with chosen as materialized (
      select id, definition_id, ${group && !byField?.lines ? group : sql`null`}::text as grp from instance where ${(await selection.all()).condition}
    ), groups as materialized (${groups})
    select * from (${unionOf(sql, [
      sql`select '', null, '', null, count(*)::int from chosen`,
      sql`select '', grp, '', null, count from groups`,
      ...summed.map(sumOf),
    ])}) totals (field, grp, currency, sum, count) where grp is null or grp in (select grp from groups)`;

  const counts = rows.filter(({ field, grp }) => !field && grp !== null).sort(mostFirst);
  const shown = counts.slice(0, mostGroups);
  const isByMonth = by === "started" || byField?.kind === "date" || byField?.kind === "days";
  if (isByMonth) shown.sort((first, second) => (second.grp ?? "").localeCompare(first.grp ?? ""));
  const labelOf = await labels(context, viewer, byField ?? by, shown);
  return {
    count: rows.find(({ field, grp }) => !field && grp === null)?.count ?? 0,
    sums: summed.map((field) => sumIn(rows, field, null)),
    groups: shown.map(({ grp, count }) => ({
      value: grp || null,
      label: (grp && labelOf(grp)) || null,
      count,
      sums: summed.filter(isGrouped).map((field) => sumIn(rows, field, grp)),
    })),
    hasMoreGroups: counts.length > mostGroups,
  };
}

const mostFirst = (first: Row, second: Row) =>
  second.count - first.count || (first.grp ?? "").localeCompare(second.grp ?? "");

function sumIn(rows: Row[], { key, currencies }: StoredField, grp: string | null): Sum {
  const own = rows.filter((row) => row.field === key && row.grp === grp);
  const amounts = [...currencies, ""].flatMap((currency) => {
    const digits = own.find((row) => row.currency === currency)?.sum;
    if (!digits) return [];
    const sum = new Decimal(digits);
    const decimals = Math.max(sum.decimalPlaces(), currency ? decimalsOf(currency) : 0);
    return { currency: currency || null, sum: sum.toFixed(decimals) };
  });
  return { field: key, amounts, skipped: own.reduce((all, { count }) => all + count, 0) };
}

async function namesIn(query: PromiseLike<{ id: string; name: string }[]>) {
  const names = new Map((await query).map(({ id, name }) => [id, name]));
  return (id: string) => names.get(id);
}

const processNames = (context: Context, ids: string[]) => context.sql<{ id: string; name: string }[]>`
  select distinct on (process_id) process_id as id, ${processNameSql(context)} as name from definition
  where process_id = any(${ids}::text[]) order by process_id, deleted, version desc`;

async function labels(context: Context, viewer: Viewer, by: string | StoredField | undefined, groups: Row[]) {
  const { sql } = context;
  const values = groups.flatMap(({ grp }) => grp || []);
  if (by === "process") return namesIn(processNames(context, values));
  if (by === "department")
    return namesIn(
      sql<
        { id: string; name: string }[]
      >`select id, ${nameSql(context, "department")} as name from department where id = any(${values}::text[])`,
    );
  const field = typeof by === "object" ? by : undefined;
  if (by !== "requester" && field?.kind !== "people")
    return (value: string) => field?.options.find((option) => option.value === value)?.label;
  // Several people are a list in JSON, which a group's value may have only the beginning of.
  const idsIn = (value: string) =>
    value.startsWith("[") ? (value.match(/"(\\.|[^"\\])*"/g) ?? []).map((id): string => JSON.parse(id)) : [value];
  const person = await peopleNamed(context, tenantOf(viewer), values.flatMap(idsIn));
  return (value: string) =>
    idsIn(value)
      .map((id) => person(id).name)
      .join(", ");
}
