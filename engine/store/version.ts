import type { State } from "../runtime/state.ts";

// A request's version changes with every command. It is the transaction that wrote its row, and the head of its history:
// after a failover or a restore that has lost commits, PostgreSQL gives their numbers to other transactions.

export const versionFrom = (transaction: string, { chain = "" }: State) => `${transaction} ${chain}`;

/** The same in SQL, for a row of `instance`. */
export const storedVersion = "xmin::text || ' ' || coalesce(state->>'chain', '')";
