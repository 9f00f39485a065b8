import { notFound } from "../base/not-found.ts";
import type { Memory } from "../store/remembered.ts";
import { type Loaded, lockAndLoad, type Target } from "../store/requests.ts";
import { type Connection, query } from "../store/table.ts";
import { withConnection } from "../store/transaction.ts";
import type { Dependencies } from "./dependencies.ts";
import { Lines } from "./lines.ts";

/** It must end the transaction, unless it throws. */
type Work<Result> = (connection: Connection, loaded: Loaded) => Promise<Result>;

/** However many requests another node holds, the rest of the pool stays free for the others. */
const mostWaitingConnections = 3;

/** Gives commands their requests' locks. Calls for one request wait here, and only the first of them on a connection. */
export class Locks {
  readonly #dependencies: Dependencies;
  readonly #requests = new Lines(1);
  readonly #waiting = new Lines(mostWaitingConnections);

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** `withoutLock` is tried first on a request that is remembered, in the same turn. */
  async holding<Result>(
    target: Target,
    work: Work<Result>,
    withoutLock?: (memory: Memory) => Promise<Result | undefined>,
  ): Promise<Result> {
    const { remembered } = this.#dependencies;
    let requestId = "requestId" in target ? target.requestId : remembered.find(target)?.instance.id;
    if (requestId === undefined) {
      // Asking first which request it is would cost every call a round trip.
      const first = await this.#attempt(target, work, { waits: false });
      if ("result" in first) return first.result;
      requestId = first.lockedId;
    }

    return this.#requests.inTurn(requestId, async () => {
      const memory = remembered.find(target);
      const unlocked = memory && (await withoutLock?.(memory));
      if (unlocked) return unlocked;
      const prompt = await this.#attempt(target, work, { waits: false });
      const last =
        "result" in prompt
          ? prompt
          : await this.#waiting.inTurn("", () => this.#attempt(target, work, { waits: true }));
      if ("result" in last) return last.result;
      throw new Error(`The wait for the request ${last.lockedId} ended without its lock.`);
    });
  }

  #attempt<Result>(target: Target, work: Work<Result>, locking: { waits: boolean }) {
    return withConnection(
      this.#dependencies.sql,
      async (connection): Promise<{ result: Result } | { lockedId: string }> => {
        const loaded = await lockAndLoad(connection, target, locking);
        if (!loaded) throw notFound(target);
        if ("instance" in loaded) return { result: await work(connection, loaded) };
        await query(connection, "rollback");
        return loaded;
      },
    );
  }
}
