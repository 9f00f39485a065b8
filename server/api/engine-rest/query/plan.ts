import { byIndex } from "../../../platform/database/by-index.ts";
import type { Call } from "../call.ts";
import type { Conditions, Lead } from "./conditions.ts";
import type { Range, Row, Stored, Table } from "./table.ts";

// Chooses how a query reads its table, so that a page costs what it holds and not what is stored. PostgreSQL's own choice
// rests on statistics, which a restored database lacks, and which cannot tell it that a filter finds nothing.
//
//   1. A filter names a few rows: read those, and sort them.
//   2. A filter's index is in the order asked for: read a page of each of its ranges, and merge those.
//   3. Otherwise follow the order's own index, and skip what does not match.

/** Up to this many rows are read and sorted. More are so common that following the order soon finds a page of them. */
const mostSorted = 1000;

export interface Sort {
  column: string;
  direction: "asc" | "desc";
}

export interface Wanted {
  sorts: Sort[];
  offset: number;
  limit: number;
}

export async function readRows(
  call: Call,
  table: Table<unknown>,
  conditions: Conditions,
  fields: string,
  { sorts, offset, limit }: Wanted,
): Promise<Row[]> {
  const { where, leads } = conditions;
  const { stored } = table;
  const order = orderFor(table, leads, sorts);
  const orderBy = `order by ${order.map(({ column, direction }) => `${column} ${direction}`).join(", ")}`;
  const select = (from: string) => `select ${fields} from ${from} where ${where} ${orderBy} limit ${limit} offset ${offset}`;
  if (!stored) return run(call, conditions, select(table.from));

  const [{ column, direction }] = order as [Sort];
  const isInOrder = (range: Range) => "orders" in range && Boolean(range.orders?.includes(column));
  const lead = await bestLead(call, stored, conditions, isInOrder, { needsOne: !stored.orders.includes(column) });
  if (!lead) return run(call, conditions, select(table.from), stored.orders.includes(column) ? "in order" : undefined);

  const ids = lead.ranges.map((range) => {
    if (!isInOrder(range)) return idsIn(stored, range);
    const matches = `from ${table.from} where (${where})`;
    if ("listed" in range)
      return forEachKey(
        range,
        `select listed.id from (${range.listed}) listed cross join lateral (select ${matches} and ${stored.name}.id = listed.id offset 0) wanted
         order by listed.at ${direction} fetch first ${offset + limit} rows with ties`,
      );
    return forEachKey(range, `select ${stored.name}.id ${matches} and (${conditionOf(stored, range)}) ${orderBy} limit ${offset + limit}`);
  });
  return run(call, conditions, select(narrowed(table, stored, ids)), "in order");
}

/** Exact, so it reads all that it counts. */
export async function countRows(call: Call, table: Table<unknown>, conditions: Conditions): Promise<number> {
  const { stored } = table;
  const lead = stored && (await bestLead(call, stored, conditions, () => false, { needsOne: true }));
  const ids = stored && lead?.ranges.map((range) => idsIn(stored, range));
  const from = stored && ids ? narrowed(table, stored, ids) : table.from;
  const [row] = await run(call, conditions, `select count(*) from ${from} where ${conditions.where}`, ids && "by index");
  return Number(row?.count);
}

/** With no sorting asked for, the order is one that a filter's index has. Ties go the way of the first sort, as its index does. */
function orderFor({ order }: Table<unknown>, leads: Lead[], sorts: Sort[]): Sort[] {
  const [own] = leads.flatMap(({ ranges }) => ranges.flatMap((range) => ("orders" in range && range.orders) || []));
  const direction = sorts[0]?.direction ?? "asc";
  const rest = own && !sorts.length && !leads.some(({ isFew }) => isFew) ? [own, ...order] : order;
  return [...sorts, ...rest.map((column) => ({ column, direction }))];
}

/** The filter to read by. Without one that is few or in order, there is none, unless the caller `needsOne`. */
async function bestLead(
  call: Call,
  stored: Stored,
  conditions: Conditions,
  isInOrder: (range: Range) => boolean,
  { needsOne }: { needsOne: boolean },
): Promise<Lead | undefined> {
  const { leads } = conditions;
  const few = leads.find(({ isFew }) => isFew);
  if (few || (needsOne && leads.length === 1)) return few ?? leads[0];
  const inOrder = leads.find(({ ranges }) => ranges.every(isInOrder));
  const others = leads.filter(({ ranges }) => !ranges.every(isInOrder));
  if (!others.length) return inOrder;

  const sizes = others.map(({ ranges }) => {
    const unordered = ranges.filter((range) => !isInOrder(range));
    const found = unordered.map((range) => ("requests" in range ? range.requests : idsIn(stored, range)));
    return `(select count(*)::int from (${united(found)} limit ${mostSorted + 1}) found)`;
  });
  const [row] = await run(call, conditions, `select array[${sizes}] as sizes`, "by index");
  const counted = row?.sizes as number[];
  const least = Math.min(...counted);
  if (least > mostSorted && (inOrder || !needsOne)) return inOrder;
  return others[counted.indexOf(least)];
}

const united = (selects: string[]) => selects.map((each) => `select * from (${each}) each`).join(" union all ");

/** `offset 0` keeps the planner from merging this select into the query around it. */
const narrowed = ({ from }: Table<unknown>, { name }: Stored, ids: string[]) =>
  `(select * from ${name} where id = any(array(${united(ids)})) offset 0) ${from}`;

const forEachKey = (range: Range, select: string) =>
  "keys" in range && range.keys ? `select found.id from (${range.keys}) key (value) cross join lateral (${select}) found` : select;

const conditionOf = ({ name }: Stored, range: Exclude<Range, { listed: string }>) =>
  "requests" in range ? `${name}.root_id = any(array(${range.requests}))` : range.where;

function idsIn(stored: Stored, range: Range): string {
  if ("listed" in range) return forEachKey(range, `select id from (${range.listed}) listed offset 0`);
  return forEachKey(range, `select ${stored.name}.id from ${stored.name} where ${conditionOf(stored, range)} offset 0`);
}

/** A statement is sent only the values that it names, since PostgreSQL cannot tell the type of any other. */
function run({ context: { sql } }: Call, { bound }: Conditions, text: string, reading?: "by index" | "in order") {
  const used = [...new Set(text.match(/\$\d+::/g))];
  const query = sql.unsafe<Row[]>(
    text.replace(/\$\d+::/g, (name) => `$${used.indexOf(name) + 1}::`),
    used.map((name) => bound[Number.parseInt(name.slice(1), 10) - 1]) as never[],
  );
  return reading ? byIndex(sql, query, { bitmaps: true, sorts: reading !== "in order" }) : query;
}
