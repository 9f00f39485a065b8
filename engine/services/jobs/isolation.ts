// Work that kills its node cannot record its own failure. So each attempt is counted in the database before it begins,
// and the count is cleared by whatever outcome is recorded.

/** After this many attempts in a row that their node did not outlive, the work is not begun again. */
export const mostUnfinished = 3;

export const stoppedItsNode = (work: string) =>
  `${mostUnfinished} attempts at ${work} ended with no outcome: the server stopped, or gave up waiting for it. It may run out of memory, or never end.`;

/**
 * By the number of unfinished attempts: how long it is kept apart from other work. Most second attempts follow a plain
 * restart, so they hold up little. The last one decides, so it gets longer.
 */
const apartMs = [0, 1000, 15_000];

interface Attempt {
  apartMs: number;
  begun: Promise<number>;
  ended: Promise<unknown>;
}

/** Keeps a node's jobs and deliveries apart from one that may kill it, so that only that one is blamed. */
export class Isolation {
  readonly #attempts = new Set<Attempt>();
  readonly #suspects = new Set<Attempt>();

  /** First attempts run side by side. Any other waits for what came before it, and is waited for by what comes after. */
  run<Result>(unfinished: number, work: () => Promise<Result>): Promise<Result> {
    const own = apartMs[Math.min(unfinished, mostUnfinished - 1)] ?? 0;
    const ahead = [...(own ? this.#attempts : this.#suspects)];
    const waits = ahead.map((other) => endOf(other, Math.max(own, other.apartMs)));
    const begun = Promise.all(waits).then(() => performance.now());
    const result = begun.then(work).finally(() => {
      this.#attempts.delete(attempt);
      this.#suspects.delete(attempt);
    });
    const attempt = { apartMs: own, begun, ended: result.catch(() => {}) };
    this.#attempts.add(attempt);
    if (own) this.#suspects.add(attempt);
    return result;
  }
}

/** Or until it has run for `mostMs`, so that work which hangs does not stop the rest. */
async function endOf({ begun, ended }: Attempt, mostMs: number): Promise<void> {
  const leftMs = (await begun) + mostMs - performance.now();
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([ended, new Promise((resolve) => (timer = setTimeout(resolve, Math.max(0, leftMs))))]);
  clearTimeout(timer);
}
