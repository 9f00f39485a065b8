import { devNull } from "node:os";
import postgres, { type ReservedSql, type Sql } from "postgres";
import { canonicalJson, parseAnswer } from "../base/json.ts";
import { Decimal, fitsDigits } from "../base/value.ts";
import { plainName } from "../model/component-settings.ts";
import { logInBounded } from "./bounded-messages.ts";
import { ComponentFailure, codeOf } from "./failure.ts";
import { preferringTls } from "./postgres-login.ts";
import { byPlainName } from "./secrets.ts";

const int8 = (text: string) => (Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text));

/** NaN, an infinity and a number with too many digits stay text. */
function numeric(text: string): Decimal | string {
  const number = /\d/.test(text) && new Decimal(text);
  return number && fitsDigits(number) ? number : text;
}

/** By type, where the driver's own would give text for a number or lose digits. A day and bytes stay text. */
export const parsers = { 17: null, 20: int8, 114: parseAnswer, 1082: null, 1700: numeric, 3802: parseAnswer };

const options = {
  onnotice() {},
  connection: { TimeZone: "UTC", application_name: "countersign-flow" },
  // A query's own parsers do not reach into arrays.
  types: {
    json: { to: 114, from: [114, 3802], parse: parseAnswer, serialize: canonicalJson },
    int8: { to: 20, from: [20], parse: int8, serialize: String },
    numeric: { to: 1700, from: [1700], parse: numeric, serialize: String },
  },
  connect_timeout: 10,
  cancel_timeout: 1,
  idle_timeout: 60,
  unref_sockets: true,
};

/** Any role can read the catalog, so this holds whatever the address, the user or the search path. */
const isEngines = `select from pg_catalog.pg_proc join pg_catalog.pg_class on relnamespace = pronamespace
  where proname = 'require_that' and relname = 'called_instance'`;

/** The time limit on statements that are ours, and not a model's. */
export const briefly = () => AbortSignal.timeout(10_000);

/**
 * A run that holds a connection takes its next from the next pool. With one pool, ten runs that each need a second would
 * wait for each other until they time out.
 */
const poolSizes = [10, 5, 5, 5];

/** Otherwise the driver would take this machine, and the account that Countersign runs under. */
const namesUserAndHost = (url: string) =>
  /^postgres(ql)?:\/\/([^:/?]+(:[^/?]*)?@|.*[?&]user=[^&])/.test(url) &&
  /^\w+:\/\/(([^/?]*@)?[^:/?@][^/?@]*([/?]|$)|.*[?&]host=[^&])/.test(url);

/**
 * The driver fills what a URL leaves out from `PG*` variables and `~/.pgpass`, which hold the password of Countersign's own
 * database. No option turns that off, but it reads them only in this call.
 */
function poolFromUrlAlone(url: string, max: number): Sql {
  const { env } = process;
  process.env = { PGPASSFILE: devNull } as unknown as NodeJS.ProcessEnv;
  try {
    const login = { ...preferringTls(url), open: logInBounded };
    return postgres(url, { ...options, ...login, max }) as unknown as Sql;
  } finally {
    process.env = env;
  }
}

/** The operator's databases, by name. None is connected to before a flow asks for it. */
export class DataSources {
  readonly #pools = new Map<string, Sql[]>();
  readonly #opened: Sql[] = [];
  readonly #checked = new Set<Sql>();

  constructor(given: Record<string, string | Sql>) {
    for (const [name, source] of byPlainName(given))
      this.#pools.set(
        name,
        typeof source === "string" ? poolSizes.map((max) => this.#open(name, source, max)) : [source],
      );
  }

  get names(): string[] {
    return [...this.#pools.keys()].sort();
  }

  /** The caller releases it. `level` is above that of every connection that the caller holds. */
  async reserve(name: string, signal: AbortSignal, level = 0): Promise<ReservedSql> {
    const pools = this.#pools.get(plainName(name));
    const pool = pools?.[level] ?? pools?.at(-1);
    const refused = (reason: string) => new ComponentFailure("sql-failed", reason, "fatal");
    if (!pool) throw refused(`there is no data source "${name}"`);
    const connection = await pool
      .reserve()
      .signal(signal)
      .catch((error) => Promise.reject(unreachable(name, error)));
    try {
      if (!this.#checked.has(pool) && (await connection.unsafe(isEngines).signal(signal)).length)
        throw refused(`the data source "${name}" is Countersign's own database, which no flow may use`);
      this.#checked.add(pool);
      return connection;
    } catch (error) {
      connection.release();
      throw failureOn(name, error);
    }
  }

  /** Pools that were given stay open. */
  async close(): Promise<void> {
    await Promise.all(this.#opened.map((pool) => pool.end({ timeout: 5 })));
  }

  #open(name: string, url: string, max: number): Sql {
    try {
      if (!namesUserAndHost(url)) throw new TypeError();
      const pool = poolFromUrlAlone(url, max);
      this.#opened.push(pool);
      return pool;
    } catch {
      // The driver's own error would quote the password.
      throw new RangeError(`The data source "${name}" is not a URL like postgres://user:password@host/database.`);
    }
  }
}

/** Whether the server answered a statement with it. Errors of the connection itself name hosts and users. */
export const isStatementError = (error: unknown): error is postgres.PostgresError =>
  error instanceof postgres.PostgresError && error.severity === "ERROR";

const unreachable = (name: string, error: unknown, code = "sql-failed") =>
  new ComponentFailure(code, `the data source "${name}" cannot be reached (${codeOf(error)})`);

export function failureOn(name: string, error: unknown, code = "sql-failed"): ComponentFailure {
  if (error instanceof ComponentFailure) return error;
  // We have closed the connection ourselves.
  if (error instanceof Error && error.cause instanceof ComponentFailure) return error.cause;
  return isStatementError(error)
    ? new ComponentFailure(code, `${error.message} (${error.code})`)
    : unreachable(name, error, code);
}
