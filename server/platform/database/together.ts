import { setImmediate } from "node:timers/promises";
import type { PendingQuery, Row, Sql } from "postgres";

/** Takes a read that has not been sent yet. */
export type ReadTogether = <Rows extends readonly object[]>(read: PendingQuery<Rows>) => Promise<Rows>;

/**
 * Lets the small reads of calls that arrive at the same moment share a round trip, which costs more than they do.
 * Nothing is cached: each read still runs after its call came. They fail together, so only reads of checked input belong here.
 */
export function readingTogether(sql: Sql): ReadTogether {
  let waiting: { reads: PendingQuery<Row[]>[]; results: Promise<unknown[]> } | undefined;
  return async <Rows extends readonly object[]>(read: PendingQuery<Rows>) => {
    if (!waiting) {
      const reads: PendingQuery<Row[]>[] = [];
      const results = setImmediate().then(() => {
        waiting = undefined;
        return sql.batch(reads);
      });
      waiting = { reads, results };
    }
    const index = waiting.reads.push(read as unknown as PendingQuery<Row[]>) - 1;
    return (await waiting.results)[index] as Rows;
  };
}
