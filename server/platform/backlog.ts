import { setTimeout as sleep } from "node:timers/promises";

const firstPauseMs = 500;
const longestPauseMs = 10_000;

/**
 * Hands ids on in batches, one batch at a time. One that fails is tried again after a growing pause, and new ids wait
 * behind it, so a database in trouble is asked less than a healthy one.
 */
export class Backlog {
  readonly #ids = new Set<string>();
  readonly #most: number;
  readonly #handle: (ids: string[]) => PromiseLike<unknown>;
  readonly #failed: (error: unknown) => void;
  #isWorking = false;
  #isClosed = false;

  constructor(most: number, handle: (ids: string[]) => PromiseLike<unknown>, failed: (error: unknown) => void) {
    this.#most = most;
    this.#handle = handle;
    this.#failed = failed;
  }

  add(ids: Iterable<string>): void {
    for (const id of ids) this.#ids.add(id);
    if (!this.#isWorking) void this.#work();
  }

  close(): void {
    this.#isClosed = true;
  }

  async #work(): Promise<void> {
    this.#isWorking = true;
    let pauseMs = firstPauseMs;
    while (this.#ids.size && !this.#isClosed) {
      const batch = [...this.#ids].slice(0, this.#most);
      for (const id of batch) this.#ids.delete(id);
      try {
        await this.#handle(batch);
        pauseMs = firstPauseMs;
      } catch (error) {
        this.#failed(error);
        for (const id of batch) this.#ids.add(id);
        await sleep(pauseMs, undefined, { ref: false });
        pauseMs = Math.min(2 * pauseMs, longestPauseMs);
      }
    }
    this.#isWorking = false;
  }
}
