import { randomBytes } from "node:crypto";
import postgres from "postgres";
import { type DriverSocket, logIn, type Open } from "../../../engine/host.ts";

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
      const ready = await logIn(options, ...rest);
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
