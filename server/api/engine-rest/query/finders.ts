import type { Finder, Query } from "./table.ts";

// The usual ways in which an index finds a filter's rows. `plan.ts` chooses among them.

/** The filter's own condition names only the stored table, and an index has it. */
export const asWritten = (...orders: string[]): Finder => ({ ranges: (where) => [{ where, orders }] });

export const within = (where: string, ...orders: string[]): Finder => ({ ranges: () => [{ where, orders }] });

export const few = (finder: Finder): Finder => ({ ...finder, isFew: true });

export const byKey = few(asWritten());

/** A select of a filter's text, or of each in its list. */
export const eachOf = (value: unknown, { bind }: Query) => `select unnest(${bind([value].flat(), "text[]")})`;

/** `where` names `key.value`, which is each of the filter's values in turn. */
export const byValue = (where: string, ...orders: string[]): Finder => ({
  ranges: (_, value, query) => [{ keys: eachOf(value, query), where, orders }],
});

/** `rows` is a table with a `root_id`, on which the filter's condition holds. */
export const byRequestsOf = (rows: string): Finder => ({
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

/** For `definitionFilters`. `where` names `key.value`, which is the id of each version in turn. */
export function byVersion(where: string, ...orders: string[]) {
  const finder: Finder = {
    ranges: (condition) => [
      {
        keys: `select definition.id from definition join process on process.id = definition.process_id where ${condition}`,
        where,
        orders,
      },
    ],
  };
  const names = ["Id", "Key", "KeyIn", "Name", "NameLike"];
  return Object.fromEntries(names.map((name) => [`processDefinition${name}`, finder]));
}
