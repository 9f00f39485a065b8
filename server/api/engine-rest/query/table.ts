import type { z } from "zod";
import type { Writing } from "../values/write.ts";

/** What a filter writes its SQL with. A caller's value reaches the database only through `bind`. */
export interface Query {
  bind(value: unknown, type: "text" | "text[]" | "int8" | "numeric" | "timestamptz"): string;
  now(): string;
  timeZone(): string;
  /** Whether a switch beside the filter is on, such as `includeAssignedTasks`. */
  isOn(name: string): boolean;
  /** What was sent for another filter. */
  given(name: string): unknown;
}

export interface Filter<Value = unknown> {
  schema: z.ZodType<Value>;
  /** Several conditions must all hold, or any one of them inside `orQueries`. */
  where(value: Value, query: Query): string | string[];
  /** Whether `false` is a value to look for, and not a way to leave the filter out. */
  takesFalse?: boolean;
}

export type Row = Record<string, unknown>;

/** Rows of a stored table that one index finds. `orders` are the columns that it has them in the order of. */
export type Range =
  | { where: string; orders?: string[] }
  /** The index begins with `column`, and is read once for each of the `keys`, a select. `where` is a partial index's own. */
  | { column: string; keys: string; where?: string; orders: string[] }
  /** For each of the `keys`, as `key.value`, a select of the rows' `id` and of `at`, which repeats the column of `orders`. */
  | { listed: string; keys: string; orders: [string] }
  /** A select of request ids, with all their rows. */
  | { requests: string };

/** Says where to look for a filter's rows. It may find too much, since the filter still decides, but never too little. */
export interface Finder {
  /** For one of the filter's conditions, and the part of its value that made it. Undefined if no index helps with that. */
  ranges(condition: string, value: unknown, query: Query): Range[] | undefined;
  /** It names rows or requests one by one. */
  isFew?: boolean;
}

/** The indexes of a table that grows with the requests. */
export interface Stored {
  /** What `from` begins with. It has an `id`. */
  name: string;
  /** The columns that an index has all of the list in the order of. */
  orders: string[];
  /** All of the list, for one of those orders whose index begins with another column. */
  whole?: Range;
  /** By the filter's name, the more selective first. */
  finders: Record<string, Finder> & { byId: Finder };
}

/** One of Camunda's resources, described in SQL. */
export interface Table<Item = Row> {
  /** As in "There is no such task." */
  noun: string;
  from: string;
  stored?: Stored;
  /** What holds of every row that is shown. */
  where?(query: Query): string;
  /** The column that the caller's tenant bounds. */
  tenant: string;
  /** The answer's fields. Dates are put into Camunda's form. */
  columns: Record<string, string>;
  present?(row: Row, options: Writing): Item;
  byId: Filter<string>;
  filters: Record<string, Filter>;
  sorts: Record<string, string>;
  /** Comes after the caller's sorting, and is unique, so that pages neither repeat nor skip. */
  order: string[];
  /** Camunda's filters that are not here, separated by white space. To ignore one would widen the answer. */
  lacks?: string;
  takesOrQueries?: boolean;
}

/** Fields that Camunda's answers have, for things that do not exist here. */
export const alwaysNull = (...names: string[]) => Object.fromEntries(names.map((name) => [name, "null"]));

export const tenantId = (column: string) => `nullif(${column}, '')`;

export const millisecondsBetween = (start: string, end: string) =>
  `(extract(epoch from ${end} - ${start}) * 1000)::float8`;

/** The driver gives a 64-bit integer as text, and clients need a number. */
export const withLongPriority = (row: Row) => ({ ...row, priority: BigInt(String(row.priority)) });
