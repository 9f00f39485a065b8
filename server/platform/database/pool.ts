import postgres, { type Options, type Sql } from "postgres";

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

const common = {
  onnotice() {},
  // Prisma's adapter writes times with no offset, so any other zone would shift them.
  connection: { TimeZone: "UTC", application_name: "countersign" },
  types: { json },
  // Also turns a wait for the embedded database's only connection, from inside a transaction, into an error.
  queue_timeout: 30,
};

/** The default grows to 20 seconds, for which a server that is back would go unnoticed. */
const backoff = (attempt: number) => Math.min(0.05 * attempt, 0.5);

export function serverPool(url: string): Sql {
  // `?schema=public` is Prisma's own parameter, which PostgreSQL would refuse.
  const plain = url.replace(/([?&])schema=public(&|$)/, "$1").replace(/[?&]$/, "");
  return postgres(plain, { ...common, max: 10, connect_timeout: 10, backoff }) as unknown as Sql;
}

export function singleConnection(options: Options<Record<string, never>> & { socket(): unknown }): Sql {
  const identity = { host: "embedded", user: "postgres", database: "postgres", ssl: false };
  return postgres({ ...options, ...common, ...identity, max: 1, max_lifetime: null }) as unknown as Sql;
}
