import type { Fragment } from "postgres";
import { z } from "zod";
import { isStorableText } from "../../../../engine/base/value.ts";
import { engineSql } from "../../../../engine/host.ts";
import { isKnownIn } from "../../../directory/names.ts";
import { tenantOf, type Viewer } from "../../../platform/access.ts";
import type { Context } from "../../../platform/context.ts";
import { invalid, parseInput, text } from "../../../platform/input.ts";
import { nameSql } from "../../../platform/language.ts";
import { fieldNamed, isFieldKey, type StoredField } from "./fields.ts";
import { departmentOf, type Selection, statuses } from "./selection.ts";
import { currencyOf, dateText, isFilled, itemCount, json, quantity, read } from "./values.ts";

export const ordering = z.object({
  sort: text(1000).default("started"),
  order: z.enum(["asc", "desc"]).default("desc"),
});

export type Ordering = z.output<typeof ordering>;

/** The one order that indexes have. Any other reads all the chosen requests. */
export const isNewestFirst = ({ sort, order }: Ordering) => sort === "started" && order === "desc";

/** On `instance`. It sorts by `word`, and then by `number`. With neither, a request comes last in both directions. */
interface SortKey {
  word?: Fragment;
  number?: Fragment;
}

const nameOf = ({ sql, language }: Context, viewer: Viewer, id: Fragment) =>
  sql`coalesce((select ${nameSql({ sql, language }, "person")} from person
    where person.id = ${id} and ${isKnownIn(sql, tenantOf(viewer) ?? null)}), ${id})`;

function ofField(context: Context, viewer: Viewer, field: StoredField): SortKey {
  const { sql } = context;
  if (field.lines) throw invalid("sort", "a request has many values in a column of its lines");
  const value = (expression: Fragment) => read(sql, field, sql`case when ${isFilled(sql)} then ${expression} end`);
  switch (field.kind) {
    case "number":
      // Amounts of one currency stay together, since 900 dollars are not less than 1,000 yen.
      return { word: currencyOf(sql, field), number: value(quantity(sql, field)) };
    case "date":
    case "days":
      return { word: value(dateText(sql, field)) };
    case "choice":
      return { number: value(sql`array_position(${field.options.map((each) => each.value)}::text[], text)`) };
    case "people":
      return { word: value(nameOf(context, viewer, sql`coalesce(${json(sql)}->>0, text)`)) };
    case "items":
      return { number: sql`nullif(${itemCount(sql, field.variable)}, 0)` };
    default:
      return { word: value(sql`text`) };
  }
}

function sortKey(context: Context, viewer: Viewer, { fields }: Selection, sort: string): SortKey {
  const { sql } = context;
  if (isFieldKey(sort)) return ofField(context, viewer, fieldNamed(fields, "sort", sort));
  const keys = new Map<string, SortKey>([
    ["number", { number: sql`number` }],
    // The start breaks every tie.
    ["started", { number: sql`0` }],
    ["ended", { number: sql`extract(epoch from ended_at)` }],
    ["status", { number: sql`array_position(${[...statuses]}::text[], ${sql.unsafe(engineSql.status)})` }],
    ["requester", { word: nameOf(context, viewer, sql`instance.requester`) }],
    ["department", { word: departmentOf(context, viewer) }],
  ]);
  const key = keys.get(sort);
  if (!key) throw invalid("sort", `must be a field's key, or one of ${[...keys.keys()].join(", ")}`);
  return key;
}

const storable = z.string().max(400).refine(isStorableText);
const position = z.tuple([
  z.boolean(),
  storable,
  z.string().regex(/^-?\d{1,500}(\.\d{1,500})?$/),
  z.iso.datetime(),
  storable,
]);

/** It holds the values of a page's last row, so the next page is right even if that request has changed. */
function positionIn(after: string, { sort, order }: Ordering) {
  try {
    const [ordered, ...values] = JSON.parse(Buffer.from(after, "base64url").toString());
    if (ordered === `${sort} ${order}`) return parseInput(position, values);
  } catch {}
  throw invalid("after", "is not a value of `next`");
}

interface Sorted {
  id: string;
  tier: boolean;
  word: string;
  number: string;
  at: Date;
}

export const positionAfter = ({ tier, word, number, at, id }: Sorted, { sort, order }: Ordering) =>
  Buffer.from(JSON.stringify([`${sort} ${order}`, tier, word, number, at, id])).toString("base64url");

/** The first of the chosen requests, in any order. */
export async function sortedRequests(
  context: Context,
  viewer: Viewer,
  selection: Selection,
  { after, limit, ...ordering }: Ordering & { after?: string; limit: number },
): Promise<Sorted[]> {
  const { sql } = context;
  const { word = sql`''`, number } = sortKey(context, viewer, selection, ordering.sort);
  const isAscending = ordering.order === "asc";
  const [direction, beyond] = isAscending ? [sql`asc`, sql`>`] : [sql`desc`, sql`<`];
  const last = after === undefined ? undefined : positionIn(after, ordering);
  const isLater = last
    ? sql`(tier, word, number, at, id) ${beyond} (${last[0]}::boolean, ${last[1]}::text, ${last[2]}::text::numeric,
        ${last[3]}::text::timestamptz, ${last[4]}::text)`
    : sql`true`;
  return sql<Sorted[]>`
    select id, tier, word, number::text, at from (
      select * from (
        select id, at, (${number ? sql`number` : sql`word`} is null) = ${isAscending} as tier,
          coalesce(word, '') as word, coalesce(number, 0) as number
        from (select id, started_at as at, lower(left((${word})::text, 100)) as word, (${number ?? sql`0`})::numeric as number
          from instance where ${(await selection.all()).condition} offset 0) keyed) tiered
      where ${isLater}
      order by tier ${direction}, word ${direction}, number ${direction}, at ${direction}, id ${direction} limit ${limit}) sorted`;
}
