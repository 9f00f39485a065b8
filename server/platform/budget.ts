import { Refusal } from "../../engine/base/refusal.ts";

export const busy = () => new Refusal("busy", "The server has too much in hand. Nothing was changed; send it again.");

const patienceMs = 60_000;

interface Waiter {
  amount: number;
  admit(): void;
}

/** Lends out a scarce thing. Nobody holds more than half, and those who wait take turns, however much each has asked for. */
export class Budget {
  readonly #total: number;
  #lent = 0;
  readonly #held = new Map<string, number>();
  readonly #waiting = new Map<string, Set<Waiter>>();

  constructor(total: number) {
    this.#total = total;
  }

  /** Resolves with the function that gives it back. Whoever asks for more than half gets their half. */
  take(owner: string, wanted: number): Promise<() => void> {
    const amount = Math.min(wanted, this.#total / 2);
    const giveBack = () => {
      this.#lend(owner, -amount);
      this.#admitWaiting();
    };
    return new Promise((resolve, reject) => {
      let timer: NodeJS.Timeout | undefined;
      const admit = () => {
        clearTimeout(timer);
        resolve(giveBack);
      };
      const waiter = { amount, admit };
      const line = this.#waiting.get(owner) ?? new Set();
      this.#waiting.set(owner, line.add(waiter));
      this.#admitWaiting();
      if (!line.has(waiter)) return;
      timer = setTimeout(() => {
        line.delete(waiter);
        this.#admitWaiting();
        reject(busy());
      }, patienceMs);
    });
  }

  #admitWaiting(): void {
    // An owner who is served goes to the end, where this loop meets them again.
    for (const [owner, line] of this.#waiting) {
      const [waiter] = line;
      if (waiter && (this.#held.get(owner) ?? 0) + waiter.amount > this.#total / 2) continue;
      if (waiter && this.#lent + waiter.amount > this.#total) return;
      this.#waiting.delete(owner);
      if (!waiter) continue;
      line.delete(waiter);
      this.#waiting.set(owner, line);
      this.#lend(owner, waiter.amount);
      waiter.admit();
    }
  }

  #lend(owner: string, amount: number): void {
    const held = (this.#held.get(owner) ?? 0) + amount;
    this.#lent += amount;
    if (held) this.#held.set(owner, held);
    else this.#held.delete(owner);
  }
}
