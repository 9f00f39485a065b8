import { setImmediate } from "node:timers/promises";
import type { PendingQuery, Row, Sql } from "postgres";
import { isOutage } from "./outage.ts";

/** Takes a function that makes a read, and may call it twice. */
export type ReadTogether = <Rows extends readonly object[]>(read: () => PendingQuery<Rows>) => Promise<Rows>;

/**
 * Lets the small reads of calls that arrive at the same moment share a round trip, which costs more than they do.
 * Nothing is cached: each read still runs after its call came.
 */
export function readingTogether(sql: Sql): ReadTogether {
  let waiting: { reads: PendingQuery<Row[]>[]; results: Promise<unknown[]> } | undefined;
  return async <Rows extends readonly object[]>(read: () => PendingQuery<Rows>) => {
    const query = read() as unknown as PendingQuery<Row[]>;
    if (!waiting) {
      const reads: PendingQuery<Row[]>[] = [];
      const results = setImmediate().then(() => {
        waiting = undefined;
        return sql.batch(reads);
      });
      waiting = { reads, results };
    }
    const { reads, results } = waiting;
    const index = reads.push(query) - 1;
    try {
      return (await results)[index] as Rows;
    } catch (error) {
      // A batch fails as a whole, and another call's input may be the cause.
      if (reads.length === 1 || isOutage(error)) throw error;
      return read();
    }
  };
}
