import { type Connection, query } from "./table.ts";

/** A job or a delivery as it was claimed. */
export interface Claimed {
  id: string;
  leaseId: string | null;
  /** The attempts before this one that were begun and have no outcome. */
  unfinished: number;
}

/**
 * Counts the attempts at a table's rows that have no outcome. A claim counts a first attempt itself. A later one may have to
 * wait for its turn, and is counted only as it begins.
 */
export class UnfinishedAttempts {
  readonly #connection: Connection;
  readonly #table: string;
  readonly #excused = new Set<Claimed>();

  constructor(connection: Connection, table: "job" | "delivery") {
    this.#connection = connection;
    this.#table = table;
  }

  async begin(claimed: Claimed[]): Promise<void> {
    const again = claimed.filter(({ unfinished }) => unfinished);
    if (!again.length) return;
    const text = `update ${this.#table} set unfinished = unfinished + 1 where id = any($1::text[]) and lease_id = $2`;
    await query(this.#connection, text, idsOf(again), again[0]?.leaseId);
  }

  /** For attempts that end for a cause which the node knows: it has lost the database, or was told to stop. */
  excuse(claimed: Claimed[]): void {
    for (const each of claimed) this.#excused.add(each);
  }

  /** If this fails, they are kept for the next call. A row that is locked is being finished. */
  async writeExcuses(): Promise<void> {
    const excused = [...this.#excused];
    if (!excused.length) return;
    await query(
      this.#connection,
      `update ${this.#table} set unfinished = least(unfinished, ($2::int[])[array_position($1::text[], id)])
       where id in (select id from ${this.#table} where id = any($1::text[]) for no key update skip locked)`,
      ...[idsOf(excused), excused.map(({ unfinished }) => unfinished)],
    );
    for (const each of excused) this.#excused.delete(each);
  }
}

const idsOf = (claimed: Claimed[]) => claimed.map(({ id }) => id);
