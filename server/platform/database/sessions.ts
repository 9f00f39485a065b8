import { randomBytes } from "node:crypto";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import postgres from "postgres";

// postgres.js has no hook for a new connection, so this file wraps the function that opens one. That leans on the
// driver's insides: its version is pinned, and tests/server/platform/database/ tries all of this on real servers.

interface DriverOptions {
  ssl: unknown;
  connect_timeout: number;
}

interface DriverSocket {
  raw: { bytesRead: number };
  closed: boolean;
  write(bytes: Uint8Array): boolean;
  destroy(): void;
}

type Open = (options: DriverOptions, ...rest: unknown[]) => Promise<{ socket: DriverSocket }>;

const startup = new URL("startup.js", pathToFileURL(createRequire(import.meta.url).resolve("postgres"))).href;

/** As in libpq, `prefer` also goes on without TLS if the handshake fails, or pg_hba.conf admits only plain connections. */
export const connect: Open = async (options, ...rest) => {
  const { open }: { open: Open } = await import(startup);
  return open(options, ...rest).catch((error) => {
    if (options.ssl !== "prefer" || !/^(28000|ERR_SSL_.*)$/.test(error.code)) throw error;
    return open({ ...options, ssl: false }, ...rest);
  });
};

/** A connection of this process, and the server's process behind it. */
export class Session {
  readonly pid: number;
  readonly #socket: DriverSocket;
  #readAtWrite = -1;
  #unanswered = 0;

  constructor(socket: DriverSocket, pid: number) {
    this.pid = pid;
    this.#socket = socket;
    const { write } = socket;
    socket.write = (bytes) => {
      this.#unanswered = this.unanswered + bytes.length;
      this.#readAtWrite = this.received;
      return write(bytes);
    };
  }

  get received(): number {
    return this.#socket.raw.bytesRead;
  }

  /** The bytes that were sent since the server last said anything. */
  get unanswered(): number {
    return this.received === this.#readAtWrite ? this.#unanswered : 0;
  }

  get isOpen(): boolean {
    return !this.#socket.closed;
  }

  /** Its queries fail as in an outage, and its pool opens another. */
  drop(): void {
    this.#socket.destroy();
  }
}

/** The connections of all the pools of one node. */
export class Sessions {
  /** Their `application_name`, by which other nodes tell whose a lock is. */
  readonly name = `countersign ${randomBytes(4).toString("hex")}`;
  readonly watchName = `${this.name} watch`;
  #all: Session[] = [];

  get open(): Session[] {
    this.#all = this.#all.filter(({ isOpen }) => isOpen);
    return this.#all;
  }

  /** For a pool's `open` option. Settings are set by a query, because PgBouncer refuses or drops them at the login. */
  opener(settings: Record<string, string>): Open {
    return async (options, ...rest) => {
      const ready = await connect(options, ...rest);
      const giveUp = setTimeout(() => ready.socket.destroy(), options.connect_timeout * 1000);
      // A pool of this one connection, which is let go without closing it.
      const sql = postgres({ max: 1, max_lifetime: null, prepare: false, open: async () => ready } as never);
      try {
        const [{ pid }] = await sql<[{ pid: number }]>`
          select pg_backend_pid() as pid, set_config(key, value, false)
          from json_each_text(${JSON.stringify(settings)}::text::json)`;
        this.#all = [...this.open, new Session(ready.socket, pid)];
        return ready;
      } catch (error) {
        ready.socket.destroy();
        throw error;
      } finally {
        clearTimeout(giveUp);
      }
    };
  }
}
