interface Line {
  running: number;
  waiting: Set<() => void>;
}

/** Lets `width` calls with the same key run at once, in the order in which they came. The others hold nothing. */
export class Lines {
  readonly #width: number;
  readonly #mostWaitedMs: number;
  readonly #lines = new Map<string, Line>();

  /** A call that has waited `mostWaitedMs` is answered as one is that got no connection. */
  constructor(width: number, mostWaitedMs = 30_000) {
    this.#mostWaitedMs = mostWaitedMs;
    this.#width = width;
  }

  async inTurn<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const line = this.#lines.get(key) ?? { running: 0, waiting: new Set() };
    this.#lines.set(key, line);
    if (line.running < this.#width) line.running++;
    else await turnIn(line, this.#mostWaitedMs);
    try {
      return await work();
    } finally {
      const [next] = line.waiting;
      if (next) next();
      else if (--line.running === 0) this.#lines.delete(key);
    }
  }
}

function turnIn({ waiting }: Line, mostWaitedMs: number): Promise<void> {
  return new Promise((resolve, reject) => {
    const deadline = setTimeout(() => {
      waiting.delete(begin);
      const message = `Other calls have been ahead of this one for ${mostWaitedMs / 1000} seconds.`;
      reject(Object.assign(new Error(message), { code: "QUEUE_TIMEOUT" }));
    }, mostWaitedMs);
    function begin() {
      waiting.delete(begin);
      clearTimeout(deadline);
      resolve();
    }
    waiting.add(begin);
  });
}
