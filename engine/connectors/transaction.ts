import type { ReservedSql } from "postgres";
import { plainName } from "../model/component-settings.ts";
import { briefly, type DataSources, failureOn, isStatementError } from "./data-sources.ts";
import { ComponentFailure } from "./failure.ts";
import type { PreparedCommits } from "./prepared-commits.ts";

/** The driver reads values only in these styles. A date in the statement's own text keeps the source's order of day and month. */
const begin = `begin; set local datestyle = iso; set local intervalstyle = postgres; set local bytea_output = hex;
  set local extra_float_digits = 1`;

/** A transaction on one data source, by which that server can later say whether it committed. */
export interface Proof {
  source: string;
  xid: string;
  /** When the server started. After a crash it may give the id of an unprepared transaction to another. */
  since?: string;
}

/** The connections that one run holds, in all its transactions, with the level of each. */
export type Held = Map<ReservedSql, number>;

/** Work on any number of data sources that commits or rolls back as one. It holds a connection to each that it has used. */
export class Transaction {
  readonly #sources: Pick<DataSources, "reserve">;
  readonly #prepared: PreparedCommits;
  readonly #open = new Map<string, ReservedSql>();
  readonly #held: Held;
  #unchecked: string[];
  #doom: ComponentFailure | undefined;

  /** `written` are the data sources that it is known to write to. */
  constructor(sources: Pick<DataSources, "reserve">, prepared: PreparedCommits, held: Held, written: string[] = []) {
    this.#held = held;
    this.#sources = sources;
    this.#prepared = prepared;
    this.#unchecked = [...new Set(written.map(plainName))];
  }

  get isOpen(): boolean {
    return this.#open.size > 0;
  }

  /** From now on it can only roll back. */
  doom(reason: string): void {
    this.#doom ??= new ComponentFailure("transaction-failed", reason);
  }

  /** If `work` throws, its own writes are undone and the transaction can go on. */
  async attempt<T>(
    dataSource: string,
    { signal, timeoutMs }: { signal: AbortSignal; timeoutMs: number },
    work: (connection: ReservedSql) => Promise<T>,
  ): Promise<T> {
    if (this.#doom) throw this.#doom;
    if (this.#unchecked.length > 1) {
      for (const name of this.#unchecked) await this.#prepared.requireOn(name, await this.#on(name, signal), signal);
      this.#unchecked = [];
    }
    const source = plainName(dataSource);
    const connection = await this.#on(source, signal);
    const send = (text: string, until = briefly()) =>
      connection
        .unsafe(text)
        .signal(until)
        .catch((error) => {
          this.doom(`the connection to the data source "${source}" was lost`);
          throw failureOn(source, error);
        });
    // The signal ends a slow statement. This does so too if our process has died.
    await send(`savepoint component; set local statement_timeout = ${Math.ceil(timeoutMs) + 1000}`, signal);
    try {
      const result = await work(connection);
      await send("release component");
      return result;
    } catch (error) {
      await send("rollback to component; release component").catch(() => {});
      throw error;
    }
  }

  /** If anything was written, `announce` is told first how to find out whether this committed. It may throw to stop it. */
  async commit(announce?: (proof: Proof) => Promise<void>): Promise<void> {
    try {
      if (this.#doom) throw this.#doom;
      const writers = await this.#writers();
      const [first, second] = writers;
      if (first) await announce?.(second ? { source: first.source, xid: first.xid } : first);
      if (second) {
        const branches = [...this.#open].filter(([source]) => writers.some((writer) => writer.source === source));
        await this.#prepared.commit(new Map(branches));
        for (const [source] of branches) this.#release(source);
      } else if (first) await this.#commitOn(first.source);
      // These have only read, so whatever happens to them now takes nothing back.
      for (const source of this.#open.keys()) await this.#commitOn(source).catch(() => {});
    } finally {
      await this.rollBack();
    }
  }

  async rollBack(): Promise<void> {
    for (const [source, connection] of this.#open) {
      // A server that has lost the connection has rolled back already.
      await connection
        .unsafe("rollback")
        .signal(briefly())
        .catch(() => {});
      this.#release(source);
    }
  }

  async #on(source: string, signal: AbortSignal): Promise<ReservedSql> {
    const open = this.#open.get(source);
    if (open) return open;
    const level = Math.max(-1, ...this.#held.values()) + 1;
    const connection = await this.#sources.reserve(source, signal, level);
    this.#held.set(connection, level);
    this.#open.set(source, connection);
    try {
      await connection.unsafe(begin).signal(signal);
      return connection;
    } catch (error) {
      this.doom(`no transaction could begin on the data source "${source}"`);
      throw failureOn(source, error);
    }
  }

  async #writers(): Promise<Proof[]> {
    const text = `select pg_current_xact_id_if_assigned()::text as xid, ${startOfServer} as since`;
    const writers: Proof[] = [];
    for (const [source, connection] of this.#open) {
      const [row] = await connection
        .unsafe<{ xid: string | null; since: string }[]>(text)
        .signal(briefly())
        .catch((error) => Promise.reject(failureOn(source, error, "transaction-failed")));
      if (row?.xid) writers.push({ source, xid: row.xid, since: row.since });
    }
    return writers;
  }

  async #commitOn(source: string): Promise<void> {
    try {
      await this.#open.get(source)?.unsafe("commit").signal(briefly());
      this.#release(source);
    } catch (error) {
      if (isStatementError(error)) throw failureOn(source, error, "transaction-failed");
      // A path that handles "nothing was written" must not be taken when something may have been.
      const reason = `the data source "${source}" did not say whether it committed`;
      throw new ComponentFailure("transaction-failed", reason, "fatal");
    }
  }

  #release(source: string): void {
    const connection = this.#open.get(source);
    if (!connection) return;
    connection.release();
    this.#held.delete(connection);
    this.#open.delete(source);
  }
}

const startOfServer = "extract(epoch from pg_postmaster_start_time())::text";

/** Undefined if the server can no longer tell. Throws while it is not yet decided. */
export async function hasCommitted(sources: DataSources, { source, xid, since }: Proof): Promise<boolean | undefined> {
  const connection = await sources.reserve(source, briefly());
  try {
    const text = `select pg_xact_status($1::text::xid8) as status, ${startOfServer} as since`;
    const [row] = await connection.unsafe<{ status: string | null; since: string }[]>(text, [xid]).signal(briefly());
    if (row?.status === "in progress")
      throw new ComponentFailure(
        "transaction-failed",
        `an earlier attempt is still open on the data source "${source}"`,
      );
    if (row?.status === "aborted") return false;
    return row?.status && (since ?? row.since) === row.since ? true : undefined;
  } catch (error) {
    // An id that the server has not reached yet, as after a restore.
    if (isStatementError(error) && error.code === "22023") return false;
    throw failureOn(source, error, "transaction-failed");
  } finally {
    connection.release();
  }
}
