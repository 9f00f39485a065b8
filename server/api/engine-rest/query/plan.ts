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
  const { from, stored } = table;
  const { where, leads } = conditions;
  const order = orderFor(table, leads, sorts);
  const terms = order.map(({ column, direction }) => `${column} ${direction}`);
  const rest = `where ${where} order by ${terms} limit ${limit} offset ${offset}`;
  if (!stored) return run(call, conditions, `select ${fields} from ${from} ${rest}`, "by index");

  const [{ column, direction }] = order as [Sort];
  const hasIndex = stored.orders.includes(column);
  const isInOrder = (range: Range) => "orders" in range && Boolean(range.orders?.includes(column));
  const whole = stored.whole && isInOrder(stored.whole) ? { ranges: [stored.whole] } : undefined;
  const lead = (await bestLead(call, stored, conditions, isInOrder, { needsOne: !hasIndex })) ?? whole;
  if (!lead) return run(call, conditions, `select ${fields} from ${from} ${rest}`, hasIndex ? "in order" : undefined);

  const { name } = stored;
  const pageOf = (range: Range): string => {
    if ("listed" in range) {
      const row = `select from (select * from ${name} where id = listed.id offset 0) ${from} where ${where} offset 0`;
      const ids = `select listed.id from (${range.listed}) listed cross join lateral (${row}) wanted`;
      return forEachKey(range, `${ids} order by listed.at ${direction} fetch first ${offset + limit} rows with ties`);
    }
    const ids = `select ${name}.id from ${from} where (${where})`;
    if (!("column" in range))
      return `${ids} and ${conditionOf(stored, range)} order by ${terms} limit ${offset + limit}`;
    // With `any` the column stays in the order, which leaves the planner no other index to follow.
    return forEachKey(
      range,
      `${ids} and ${range.where ?? true} and ${range.column} = any(array[key.value])
       order by ${range.column} ${direction}, ${terms} limit ${offset + limit}`,
    );
  };
  const rows = lead.ranges.some(isInOrder)
    ? withIds(
        stored,
        lead.ranges.map((range) => (isInOrder(range) ? pageOf(range) : idsIn(stored, range))),
      )
    : rowsIn(stored, lead.ranges);
  // Sorted ahead of the joins, so that those are made only for the page.
  const sorted = hasIndex ? `(select * from ${rows} ${name} order by ${terms[0]} offset 0)` : rows;
  return run(call, conditions, `select ${fields} from ${sorted} ${from} ${rest}`, "in order");
}

/** Exact, so it reads all that it counts. */
export async function countRows(call: Call, { from, stored }: Table<unknown>, conditions: Conditions): Promise<number> {
  const lead = stored && (await bestLead(call, stored, conditions, () => false, { needsOne: true }));
  const rows = stored && lead ? `${rowsIn(stored, lead.ranges)} ${from}` : from;
  const [row] = await run(
    call,
    conditions,
    `select count(*) from ${rows} where ${conditions.where}`,
    lead && "by index",
  );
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

const forEachKey = ({ keys }: { keys: string }, ids: string) =>
  `select found.id from (${keys}) key (value) cross join lateral (${ids}) found`;

function conditionOf({ name }: Stored, range: Exclude<Range, { listed: string }>): string {
  if ("requests" in range) return `${name}.root_id = any(array(${range.requests}))`;
  return "column" in range
    ? `${range.where ?? true} and ${range.column} = any(array(${range.keys}))`
    : `(${range.where})`;
}

function idsIn(stored: Stored, range: Range): string {
  if ("listed" in range) return forEachKey(range, `select id from (${range.listed}) listed offset 0`);
  return `select id from ${rowsIn(stored, [range])} found`;
}

/** A table of the ranges' rows. `offset 0` keeps the planner from bringing in the query's other conditions and indexes. */
function rowsIn(stored: Stored, ranges: Range[]): string {
  const [range, ...others] = ranges;
  if (range && !others.length && !("listed" in range))
    return `(select * from ${stored.name} where ${conditionOf(stored, range)} offset 0)`;
  return withIds(
    stored,
    ranges.map((each) => idsIn(stored, each)),
  );
}

const withIds = ({ name }: Stored, ids: string[]) =>
  `(select * from ${name} where id = any(array(${united(ids)})) offset 0)`;

/** A statement is sent only the values that it names, since PostgreSQL cannot tell the type of any other. */
function run({ context: { sql } }: Call, { bound }: Conditions, text: string, reading?: "by index" | "in order") {
  const used = [...new Set(text.match(/\$\d+::/g))];
  const query = sql.unsafe<Row[]>(
    text.replace(/\$\d+::/g, (name) => `$${used.indexOf(name) + 1}::`),
    used.map((name) => bound[Number.parseInt(name.slice(1), 10) - 1]) as never[],
  );
  return reading ? byIndex(sql, query, { bitmaps: true, sorts: reading !== "in order" }) : query;
}
