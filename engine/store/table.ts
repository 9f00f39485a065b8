import type { PendingQuery, Row, Sql } from "postgres";

/** The pool, or one connection of it that is in a transaction. */
export type Connection = Pick<Sql, "unsafe" | "batch">;
export type Statement = PendingQuery<Row[]>;

export function query<T extends object>(connection: Connection, text: string, ...values: unknown[]) {
  return connection.unsafe<T[]>(text, values as never[], { prepare: true });
}

const snake = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Maps a record's fields to a table's columns. Any number of rows is written by one prepared statement. */
export class Table<T extends object> {
  /** For a `select` from this table. */
  readonly columns: string;
  readonly #name: string;
  readonly #write: string;
  readonly #writeAcross: string;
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
    const insert = (rows: string) => `insert into ${name} (tenant, root_id, ${fields.map(snake)}) ${rows}
      ${conflict ? `on conflict (${conflict.key}) do update set ${updates}` : ""}`;
    this.#write = insert(`select $1, $2, * from json_to_recordset($3::text::json) as row(${shape})`);
    this.#writeAcross = insert(
      `select * from json_to_recordset($1::text::json) as row(tenant text, "rootId" text, ${shape})`,
    );
  }

  write(connection: Connection, root: { tenant: string; id: string | null }, rows: T[]): Statement[] {
    return rows.length ? [query(connection, this.#write, root.tenant, root.id, JSON.stringify(rows))] : [];
  }

  /** For rows of several requests. */
  writeAcross(connection: Connection, rows: (T & { tenant: string; rootId: string | null })[]): Statement[] {
    return rows.length ? [query(connection, this.#writeAcross, JSON.stringify(rows))] : [];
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
