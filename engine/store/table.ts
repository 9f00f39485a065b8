import type { PendingQuery, Row, Sql } from "postgres";

/** The pool, or one connection of it that is in a transaction. */
export type Connection = Pick<Sql, "unsafe" | "batch">;
export type Statement = PendingQuery<Row[]>;

export function query<T extends object>(connection: Connection, text: string, ...values: unknown[]) {
  return connection.unsafe<T[]>(text, values as never[], { prepare: true });
}

type Root = { tenant: string; id: string | null };

const snake = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Maps a record's fields to a table's columns. Any number of rows is written by one prepared statement. */
export class Table<T extends object> {
  /** For a `select` from this table. */
  readonly columns: string;
  readonly #name: string;
  readonly #write: string;
  readonly #fields: (keyof T)[];
  readonly #updates: (keyof T)[];

  /** `updates` lists the fields that change after the insert. */
  constructor(
    name: string,
    types: Record<keyof T & string, string>,
    conflict?: { key: string; updates: (keyof T & string)[] },
  ) {
    const fields = Object.keys(types);
    const shape = Object.entries(types).map(([field, type]) => `"${field}" ${type}`);
    const updates = conflict?.updates.map(snake).map((column) => `${column} = excluded.${column}`);
    this.#name = name;
    this.#fields = fields as (keyof T)[];
    this.#updates = conflict?.updates ?? [];
    this.columns = fields.map((field) => `${name}.${snake(field)} as "${field}"`).join(", ");
    this.#write = `insert into ${name} (tenant, root_id, ${fields.map(snake)})
      select * from json_to_recordset($1::text::json) as row(tenant text, "rootId" text, ${shape})
      ${conflict ? `on conflict (${conflict.key}) do update set ${updates}` : ""}`;
  }

  write(connection: Connection, root: Root, rows: T[]): Statement[] {
    return this.writeEach(connection, [[root, rows]]);
  }

  /** For rows of several requests. */
  writeEach(connection: Connection, parts: [Root, T[]][]): Statement[] {
    const records = parts.flatMap(([{ tenant, id }, rows]) =>
      rows.map((row) => {
        // Most of a task's columns are null, and the server takes a missing one for that.
        const record: Record<PropertyKey, unknown> = { tenant, rootId: id };
        for (const field of this.#fields) if (row[field] != null) record[field] = row[field];
        return record;
      }),
    );
    return records.length ? [query(connection, this.#write, JSON.stringify(records))] : [];
  }

  /** The rows that `write` leaves, where `stored` were. */
  merge(stored: T[] = [], written: T[], keyOf: (row: T) => string): T[] {
    if (!written.length) return stored;
    const rows = new Map(stored.map((row) => [keyOf(row), row]));
    for (const row of written) {
      const before = rows.get(keyOf(row));
      const merged: Partial<Record<keyof T, unknown>> = { ...before };
      for (const field of before ? this.#updates : this.#fields) merged[field] = row[field] ?? null;
      rows.set(keyOf(row), merged as T);
    }
    return [...rows.values()];
  }

  remove(connection: Connection, ids: string[]): Statement[] {
    return ids.length ? [query(connection, `delete from ${this.#name} where id = any($1::text[])`, ids)] : [];
  }
}

/** A statement that fails its whole transaction unless `rows` finds a row. */
export function requireRow(connection: Connection, condition: string, rows: string, ...values: unknown[]): Statement {
  return query(connection, `select require_that(exists (${rows}), '${condition}')`, ...values);
}

export function isUnmet(error: unknown, condition: string): boolean {
  return error instanceof Error && "code" in error && error.code === "CS001" && error.message === condition;
}
