import { availableParallelism } from "node:os";
import postgres, { type Options, type Sql } from "postgres";
import { preferringTls, sessionSettings } from "../../../engine/host.ts";
import { Sessions } from "./sessions.ts";

/** A value that Prisma has already serialized, which must not be turned into JSON a second time. */
export class Serialized {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  toString(): string {
    return this.#text;
  }
}

const json = {
  to: 114,
  from: [114, 3802],
  parse: JSON.parse,
  serialize: (value: unknown) => (value instanceof Serialized ? value.toString() : JSON.stringify(value)),
};

const common = { onnotice() {}, types: { json } };

/** The default grows to 20 seconds, for which a server that is back would go unnoticed. */
const backoff = (attempt: number) => Math.min(0.05 * attempt, 0.5);

/**
 * Each has a pool of its own. Times are in seconds, and 0 is no limit: a wait for a connection, a wait for a lock, a
 * statement, and how long a connection is kept unused. The waits outlast the 5 s in which a frozen node's lock is taken.
 */
export const purposes = {
  calls: { max: 10, queue: 8, lock: 8, statement: 30, idle: 0 },
  /** Each keeps a core busy, and the database may share this machine's. */
  reports: { max: Math.min(Math.ceil(availableParallelism() / 2), 3), queue: 120, lock: 8, statement: 300, idle: 10 },
  searches: { max: 3, queue: 30, lock: 8, statement: 30, idle: 60 },
  files: { max: 3, queue: 120, lock: 8, statement: 30, idle: 10 },
  /** Sign-ins and changes to the set-up, which queue at the locks of the directory and the audit log, as behind an import. */
  changes: { max: 3, queue: 25, lock: 25, statement: 120, idle: 60 },
  /** Migrations, backups and other commands, which take as long as the data is large. */
  upkeep: { max: 2, queue: 0, lock: 0, statement: 0, idle: 1 },
  /** For the watch and for health, which a full pool must not hold up. */
  watch: { max: 1, queue: 2, lock: 0, statement: 0, idle: 0 },
};

export type Purpose = keyof typeof purposes;

interface PoolOptions {
  purpose?: Purpose;
  /** A node's. Without them, no watch ever ends the pool's transactions. */
  sessions?: Sessions;
  schema?: string;
}

/** `schema` is Prisma's own parameter, which PostgreSQL would refuse. */
export function splitSchema(url: string): { url: string; schema?: string } {
  const [address = "", query] = url.split(/\?(.*)/s);
  const schema = new URLSearchParams(query).get("schema") || undefined;
  const others = query?.split("&").filter((part) => part && !part.startsWith("schema=")) ?? [];
  return { url: others.length ? `${address}?${others.join("&")}` : address, schema };
}

function poolAt(given: string, options: object, { connectSeconds }: { connectSeconds: number }): Sql {
  const { url } = splitSchema(given);
  // The driver lets an option overrule the URL and the environment.
  const hasTimeout = /[?&]connect_timeout=/.test(url) || process.env.PGCONNECT_TIMEOUT;
  const defaults = { ...preferringTls(url), ...(!hasTimeout && { connect_timeout: connectSeconds }) };
  const connection = { application_name: "countersign" };
  return postgres(url, { ...common, ...defaults, connection, backoff, keep_alive: 10, ...options }) as unknown as Sql;
}

export function serverPool(url: string, options: PoolOptions = {}): Sql {
  const { purpose = "calls", sessions, schema = splitSchema(url).schema } = options;
  const { max, queue, lock, statement, idle } = purposes[purpose];
  const open = (sessions ?? new Sessions()).opener({
    application_name: (purpose === "watch" ? sessions?.watchName : sessions?.name) ?? "countersign",
    ...sessionSettings(schema),
    lock_timeout: `${lock}s`,
    statement_timeout: `${statement}s`,
    // Or one query would take three cores.
    ...(purpose !== "upkeep" && { max_parallel_workers_per_gather: "0" }),
    // The watch ends stalled transactions by its own rules, and a backup may pause for its file.
    idle_in_transaction_session_timeout: "0",
    idle_session_timeout: "0",
  });
  // `query_timeout` is for an answer that is lost behind another's, which the watch cannot tell from an idle connection.
  const limits = {
    max,
    queue_timeout: queue,
    ...(idle && { idle_timeout: idle }),
    query_timeout: statement && queue + statement,
  };
  // A connection that is begun in the silence of a failover may never be answered, where the next one would.
  return poolAt(url, { ...limits, open }, { connectSeconds: purpose === "upkeep" ? 10 : 3 });
}

/** Sets and prepares nothing, so it does no harm behind a pooler that shares its sessions with other programs. */
export const plainPool = (url: string): Sql =>
  poolAt(url, { max: 2, prepare: false, query_timeout: 10 }, { connectSeconds: 10 });

export function singleConnection(options: Options<Record<string, never>> & { socket(): unknown }): Sql {
  return postgres({
    ...options,
    ...common,
    host: "embedded",
    user: "postgres",
    database: "postgres",
    ssl: false,
    connection: { TimeZone: "UTC" },
    max: 1,
    max_lifetime: null,
    // Also turns a wait for the only connection, from inside a transaction, into an error.
    queue_timeout: 30,
  }) as unknown as Sql;
}
