import type { Finder, Query } from "./table.ts";

// The usual ways in which an index finds a filter's rows. `plan.ts` chooses among them.

/** The filter's own condition names only the stored table, and an index has it. */
export const asWritten = (...orders: string[]): Finder => ({ ranges: (where) => [{ where, orders }] });

export const within = (where: string, ...orders: string[]): Finder => ({ ranges: () => [{ where, orders }] });

const few = (finder: Finder): Finder => ({ ...finder, isFew: true });

export const byKey = few(asWritten());

/** A select of a filter's text, or of each in its list. */
export const eachOf = (value: unknown, { bind }: Query) => `select unnest(${bind([value].flat(), "text[]")})`;

/** An index that begins with `column` and goes on with `order`. `where` is its condition, if it has one. */
interface Index {
  column: string;
  order: string;
  where?: string;
}

export const byValue = ({ order, ...index }: Index): Finder => ({
  ranges: (_, value, query) => [{ ...index, keys: eachOf(value, query), orders: [order] }],
});

/** `rows` is a table with a `root_id`, on which the filter's condition holds. */
const byRequestsOf = (rows: string): Finder => ({
  ranges: (where) => [{ requests: `select root_id from ${rows} where ${where}` }],
});

export const inRequests = (requests: string): Finder => ({ ranges: () => [{ requests }] });

/** For ids of process instances, and for those of what is in one, which begin with their request's and a colon. */
export const byInstance: Finder = {
  isFew: true,
  ranges: (_, value, query) => [
    {
      requests: `select (select root_id from process_instance where id = split_part(given.id, ':', 1))
        from (${eachOf(value, query)}) given (id)`,
    },
  ],
};

export const byTask = few(byRequestsOf("task"));

export const byBusinessKey = byRequestsOf("process_instance");

export const inSuspendedRequests = inRequests("select id from instance where suspended");

/** The same finder for each of `definitionFilters` that names the versions it wants. */
export const byDefinition = (finder: Finder) =>
  Object.fromEntries(["Id", "Key", "KeyIn", "Name", "NameLike"].map((name) => [`processDefinition${name}`, finder]));

/** A select of the versions that pass a condition on the `definition_id` of `table`. */
export const versionsWhere = (table: string, condition: string) =>
  `select definition_id from (select id as definition_id from definition) ${table} where ${condition}`;

/** For an index that begins with the `definition_id` of `table`. */
export const byVersion = (table: string, { order, where }: Omit<Index, "column">) =>
  byDefinition({
    ranges: (condition) => [
      { column: `${table}.definition_id`, keys: versionsWhere(table, condition), where, orders: [order] },
    ],
  });
