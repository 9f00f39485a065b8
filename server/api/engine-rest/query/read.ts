import { z } from "zod";
import { Refusal } from "../../../../engine/base/refusal.ts";
import { parseInput } from "../../../platform/input.ts";
import { inLane } from "../../../platform/lanes.ts";
import type { Call } from "../call.ts";
import { writeDate } from "../dates.ts";
import { boolean, integer, optional, text } from "../fields.ts";
import { type Writing, writingFor } from "../values/write.ts";
import { type Asked, type Conditions, conditionsOf } from "./conditions.ts";
import { countRows, readRows, type Sort, type Wanted } from "./plan.ts";
import type { Row, Table } from "./table.ts";

/** The most items in one answer. */
export const mostItems = 10_000;

export const paging = z.object({ firstResult: optional(integer(0)), maxResults: optional(integer(0)) });

type Page = Partial<z.output<typeof paging>>;

/** A list that does not fit is refused, never cut short. */
export async function list<Item>(call: Call, table: Table<Item>, asked: Asked, page: Page = {}) {
  const { firstResult = 0, maxResults = Number.POSITIVE_INFINITY } = page;
  const wanted = { sorts: sortsOf(table, asked), offset: firstResult, limit: Math.min(maxResults, mostItems + 1) };
  const conditions = conditionsOf(call, table, asked);
  const items = await inTurn(call, table, conditions, (own) => select(own, table, conditions, wanted));
  if (items.length <= mostItems) return items;
  throw new Refusal(
    "invalid-input",
    `This list has more than ${mostItems} items. Page through it with firstResult, and a maxResults of at most ${mostItems}.`,
  );
}

export async function count(call: Call, table: Table<unknown>, asked: Asked): Promise<{ count: number }> {
  const conditions = conditionsOf(call, table, asked);
  return { count: await inTurn(call, table, conditions, (own) => countRows(own, table, conditions)) };
}

/** A query that may read much takes none of the connections that votes need. One that names its rows waits for no search. */
function inTurn<Result>(
  call: Call,
  { stored }: Table<unknown>,
  { leads }: Conditions,
  read: (call: Call) => Promise<Result>,
) {
  if (!stored || leads.some(({ isFew }) => isFew)) return read(call);
  return inLane(call.context, "searches", (context) => read({ ...call, context }));
}

export async function find<Item>(call: Call, table: Table<Item>, id: string): Promise<Item> {
  const [item] = await select(call, table, conditionsOf(call, table, {}, id), { sorts: [], offset: 0, limit: 1 });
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

async function select<Item>(call: Call, table: Table<Item>, conditions: Conditions, wanted: Wanted): Promise<Item[]> {
  const { columns, present = (row) => row as Item } = table;
  const fields = Object.entries(columns).map(([name, column]) => `${column} as "${name}"`);
  const options = writingAskedBy(call);
  const rows = await readRows(call, table, conditions, fields.join(", "), wanted);
  return rows.map((row) => present(withWrittenDates(row), options));
}

const withWrittenDates = (row: Row): Row =>
  Object.fromEntries(
    Object.entries(row).map(([name, value]) => [name, value instanceof Date ? writeDate(value) : value]),
  );

const sort = z.object({ sortBy: optional(text()), sortOrder: optional(z.enum(["asc", "desc"])) });
const sorts = sort.extend({ sorting: optional(z.array(sort).max(20)) });

function sortsOf({ noun, sorts: columns }: Table<unknown>, asked: Asked): Sort[] {
  const { sorting = [], ...single } = parseInput(sorts, asked);
  return [single, ...sorting].flatMap(({ sortBy, sortOrder }) => {
    if (sortBy === undefined && sortOrder === undefined) return [];
    if (sortBy === undefined || sortOrder === undefined)
      throw new Refusal("invalid-input", "sortBy and sortOrder must be given together.");
    if (Object.hasOwn(columns, sortBy)) return { column: String(columns[sortBy]), direction: sortOrder };
    const known = Object.keys(columns).join(", ");
    throw new Refusal("invalid-input", `The ${noun} sort "${sortBy}" is not supported. These are: ${known}.`);
  });
}
