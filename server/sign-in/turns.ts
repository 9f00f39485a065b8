/**
 * Shares a few slots among callers, one slot each at most. The caller with the fewest waiting goes next, and among
 * equals the newest work, so that someone who asks once does not wait behind a flood.
 */
export class Turns {
  readonly #slots: number;
  readonly #running = new Set<string>();
  /** In the order in which each caller last asked. */
  readonly #waiting = new Map<string, (() => void)[]>();

  constructor(slots: number) {
    this.#slots = slots;
  }

  async take<Result>(caller: string, work: () => Promise<Result>): Promise<Result> {
    await new Promise<void>((start) => {
      const line = this.#waiting.get(caller) ?? [];
      line.push(start);
      this.#waiting.delete(caller);
      this.#waiting.set(caller, line);
      this.#startNext();
    });
    try {
      return await work();
    } finally {
      this.#running.delete(caller);
      this.#startNext();
    }
  }

  #startNext(): void {
    if (this.#running.size >= this.#slots) return;
    let next: [string, (() => void)[]] | undefined;
    for (const [caller, line] of this.#waiting)
      if (!this.#running.has(caller) && (!next || line.length <= next[1].length)) next = [caller, line];
    if (!next) return;
    const [caller, line] = next;
    this.#running.add(caller);
    line.pop()?.();
    if (!line.length) this.#waiting.delete(caller);
  }
}
