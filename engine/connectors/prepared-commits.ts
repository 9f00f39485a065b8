import type { ReservedSql } from "postgres";
import { newId } from "../base/ids.ts";
import { briefly, type DataSources, failureOn } from "./data-sources.ts";
import { ComponentFailure } from "./failure.ts";

// Two-phase commit. A row in our own database is written before the first `prepare`, and the first to put a decision in
// it, the committer or a recovery, decides for all. So recovery is safe at any moment, on any node.

export type CommitDecision = "commit" | "rollback";

/** The rows in our own database that hold the decisions. */
export interface CommitLog {
  begin(id: string, sources: string[]): Promise<unknown>;
  /** Returns the decision that stands, which is an earlier one if there is one. */
  decide(id: string, decision: CommitDecision): Promise<CommitDecision>;
  /** The commits that began at least this long ago. What nobody has decided by now is rolled back. */
  takeOver(ageSeconds: number): Promise<{ id: string; sources: string[]; decision: CommitDecision; age: number }[]>;
  forget(id: string): Promise<unknown>;
}

/** A committer that was overruled may still prepare, and then die. Its row is kept to find that. */
const keptAfterRollbackSeconds = 600;

/** One server may hold several of the data sources, and its prepared transactions share their names. */
const nameOf = (id: string, index: number) => `countersign ${id} ${index}`;

export class PreparedCommits {
  readonly #log: CommitLog;
  readonly #sources: DataSources;
  readonly #onError: (error: unknown, message: string) => void;

  constructor(log: CommitLog, sources: DataSources, onError: (error: unknown, message: string) => void) {
    this.#log = log;
    this.#sources = sources;
    this.#onError = onError;
  }

  async requireOn(source: string, connection: ReservedSql, signal: AbortSignal): Promise<void> {
    const off = await connection
      .unsafe("select where current_setting('max_prepared_transactions') = '0'")
      .signal(signal)
      .catch((error) => Promise.reject(failureOn(source, error)));
    if (!off.length) return;
    const reason = `it writes to several data sources, and the server of "${source}" has prepared transactions turned off. Set its max_prepared_transactions above 0`;
    throw new ComponentFailure("transaction-failed", reason, "fatal");
  }

  /** Once it returns, every branch has committed or will be by `recover`. */
  async commit(branches: Map<string, ReservedSql>): Promise<void> {
    for (const [source, connection] of branches) await this.requireOn(source, connection, briefly());
    const id = newId();
    const each = [...branches].map(([source, connection], index) => ({
      source,
      send: (command: string) => connection.unsafe(`${command} '${nameOf(id, index)}'`).signal(briefly()),
    }));
    await this.#log.begin(id, [...branches.keys()]);
    const prepared: typeof each = [];
    let failure: ComponentFailure | undefined;
    for (const branch of each) {
      failure ??= await branch.send("prepare transaction").then(
        () => void prepared.push(branch),
        (error) => failureOn(branch.source, error, "transaction-failed"),
      );
    }
    const decision = await this.#log.decide(id, failure ? "rollback" : "commit");
    const ends = await Promise.allSettled(prepared.map(({ send }) => send(`${decision} prepared`)));
    if (decision === "rollback")
      throw failure ?? new ComponentFailure("transaction-failed", "a node that was starting rolled it back");
    if (ends.every(({ status }) => status === "fulfilled"))
      await this.#log.forget(id).catch((error) => this.#onError(error, "A finished commit stays listed"));
  }

  /** Ends the transactions that were left in doubt at least this long ago. It never throws. */
  async recover(ageSeconds: number): Promise<void> {
    const report = (error: unknown) => this.#onError(error, "A transaction is still in doubt; it will be tried again");
    try {
      for (const { id, sources, decision, age } of await this.#log.takeOver(ageSeconds)) {
        const ends = await Promise.allSettled(
          sources.map((name, index) => this.#end(name, nameOf(id, index), decision)),
        );
        const failed = ends.find((end) => end.status === "rejected");
        if (failed) report(failed.reason);
        else if (decision === "commit" || age > keptAfterRollbackSeconds) await this.#log.forget(id);
      }
    } catch (error) {
      report(error);
    }
  }

  async #end(source: string, name: string, decision: CommitDecision): Promise<void> {
    const connection = await this.#sources.reserve(source, briefly());
    try {
      const found = await connection.unsafe("select from pg_prepared_xacts where gid = $1", [name]).signal(briefly());
      if (found.length) await connection.unsafe(`${decision} prepared '${name}'`).signal(briefly());
    } catch (error) {
      throw failureOn(source, error);
    } finally {
      connection.release();
    }
  }
}
