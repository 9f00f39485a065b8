import { z } from "zod";
import { Refusal } from "../../../../engine/base/refusal.ts";
import { parseInput } from "../../../platform/input.ts";
import type { Call } from "../call.ts";
import { writeDate } from "../dates.ts";
import { boolean, integer, optional, text } from "../fields.ts";
import { type Writing, writingFor } from "../values/write.ts";
import { type Asked, conditionsOf } from "./conditions.ts";
import type { Row, Table } from "./table.ts";

/** The most items in one answer. */
export const mostItems = 10_000;

export const paging = z.object({ firstResult: optional(integer(0)), maxResults: optional(integer(0)) });

type Page = Partial<z.output<typeof paging>>;

/** A list that does not fit is refused, never cut short. */
export async function list<Item>(call: Call, table: Table<Item>, asked: Asked, page: Page = {}) {
  const { firstResult = 0, maxResults = Number.POSITIVE_INFINITY } = page;
  const rest = `order by ${orderOf(table, asked)} limit ${Math.min(maxResults, mostItems + 1)} offset ${firstResult}`;
  const items = await select(call, table, conditionsOf(call, table, asked), rest);
  if (items.length <= mostItems) return items;
  throw new Refusal(
    "invalid-input",
    `This list has more than ${mostItems} items. Page through it with firstResult, and a maxResults of at most ${mostItems}.`,
  );
}

export async function count(call: Call, table: Table<unknown>, asked: Asked): Promise<{ count: number }> {
  const { where, bound } = conditionsOf(call, table, asked);
  const text = `select count(*) from ${table.from} where ${where}`;
  const [row] = await call.context.sql.unsafe(text, bound as never[]);
  return { count: Number(row?.count) };
}

export async function find<Item>(call: Call, table: Table<Item>, id: string): Promise<Item> {
  const [item] = await select(call, table, conditionsOf(call, table, {}, id), `order by ${table.order} limit 1`);
  if (!item) throw new Refusal("not-found", `There is no ${table.noun} "${id}".`);
  return item;
}

/** Reads other columns of one row than those that its answer has. */
export function findColumns<Item>(call: Call, table: Table<unknown>, id: string, columns: Record<keyof Item, string>) {
  return find<Item>(call, { ...table, columns, present: undefined }, id);
}

const deserializing = z.object({ deserializeValues: optional(boolean), deserializeValue: optional(boolean) });

export function writingAskedBy(call: Call): Writing {
  const { deserializeValues, deserializeValue } = call.query(deserializing);
  return writingFor(call.context, deserializeValues ?? deserializeValue ?? true);
}

async function select<Item>(
  call: Call,
  { columns, from, present = (row) => row as Item }: Table<Item>,
  { where, bound }: ReturnType<typeof conditionsOf>,
  rest: string,
): Promise<Item[]> {
  const fields = Object.entries(columns).map(([name, column]) => `${column} as "${name}"`);
  const text = `select ${fields.join(", ")} from ${from} where ${where} ${rest}`;
  const options = writingAskedBy(call);
  const rows = await call.context.sql.unsafe<Row[]>(text, bound as never[]);
  return rows.map((row) => present(withWrittenDates(row), options));
}

const withWrittenDates = (row: Row): Row =>
  Object.fromEntries(
    Object.entries(row).map(([name, value]) => [name, value instanceof Date ? writeDate(value) : value]),
  );

const sort = z.object({ sortBy: optional(text()), sortOrder: optional(z.enum(["asc", "desc"])) });
const sorts = sort.extend({ sorting: optional(z.array(sort).max(20)) });

function orderOf({ noun, sorts: columns, order }: Table<unknown>, asked: Asked): string {
  const { sorting = [], ...single } = parseInput(sorts, asked);
  const terms = [single, ...sorting].flatMap(({ sortBy, sortOrder }) => {
    if (sortBy === undefined && sortOrder === undefined) return [];
    if (sortBy === undefined || sortOrder === undefined)
      throw new Refusal("invalid-input", "sortBy and sortOrder must be given together.");
    if (Object.hasOwn(columns, sortBy)) return `${columns[sortBy]} ${sortOrder}`;
    const known = Object.keys(columns).join(", ");
    throw new Refusal("invalid-input", `The ${noun} sort "${sortBy}" is not supported. These are: ${known}.`);
  });
  return [...terms, order].join(", ");
}
