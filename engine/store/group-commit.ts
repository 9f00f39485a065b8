import type { Connection } from "./table.ts";
import { type Finished, type Outbox, write } from "./write.ts";

/** Commands gather while the group before them is written, but no longer than this: that one may be stuck. */
const mostWaitedMs = 20;
/** One command that fails has its whole group sent again. */
const mostCommands = 32;

interface Member {
  command: Finished;
  done(transaction: Promise<string>): void;
}

/**
 * Commits the commands that finish at the same time in one transaction, which costs little more than one of them.
 * A command that is alone waits for nothing, and none is answered before it is durable.
 */
export class GroupCommit {
  readonly #pool: Connection;
  readonly #outbox?: Outbox;
  readonly #waiting: Member[] = [];
  #isWriting = false;
  #isDue = false;
  #deadline?: NodeJS.Timeout;

  constructor(pool: Connection, outbox?: Outbox) {
    this.#pool = pool;
    this.#outbox = outbox;
  }

  /** For a command that holds no lock. Answers with the number of its transaction. */
  add(command: Finished): Promise<string> {
    return new Promise((done) => {
      this.#waiting.push({ command, done });
      this.#schedule();
    });
  }

  #schedule(): void {
    if (!this.#waiting.length || this.#isDue) return;
    if (this.#isWriting) this.#deadline ??= setTimeout(() => this.#send(), mostWaitedMs);
    else {
      this.#isDue = true;
      setImmediate(() => this.#send());
    }
  }

  #send(): void {
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
    this.#isDue = false;
    while (this.#waiting.length) {
      this.#isWriting = true;
      void this.#write(this.#waiting.splice(0, mostCommands)).then(() => {
        this.#isWriting = false;
        this.#schedule();
      });
    }
  }

  async #write(group: Member[]): Promise<void> {
    const send = (members: Member[]) =>
      write(
        this.#pool,
        members.map(({ command }) => command),
        { outbox: this.#outbox },
      );
    const all = send(group);
    const isRefused = await all.then(() => false, wasRolledBack);
    // One by one, so that only the command at fault fails.
    for (const member of group) member.done(isRefused && group.length > 1 ? send([member]) : all);
  }
}

/** The server has answered that it failed. After any other error it may have committed, and must not be sent again. */
const wasRolledBack = (error: unknown) => error instanceof Error && "severity" in error && error.severity === "ERROR";
