import type { Token } from "./state.ts";

export interface Move {
  token: Token;
  perform(): Promise<void> | void;
}

/** The moves that are left to make. Because they queue, a long process never deepens the stack. */
export class Agenda {
  readonly #queue: Move[] = [];
  readonly #stack: Move[] = [];
  readonly #fresh: Move[] = [];
  #head = 0;

  /** First in, first out, so that parallel paths advance in step. */
  addLast(move: Move): void {
    this.#queue.push(move);
  }

  /** Ahead of what earlier moves planned, so that one path goes as far as it can before the next starts. */
  addNext(move: Move): void {
    this.#fresh.push(move);
  }

  /** Those that have a move to make, in no order. */
  tokens(): Token[] {
    return [...this.#fresh, ...this.#stack, ...this.#queue.slice(this.#head)].map(({ token }) => token);
  }

  take(): Move | undefined {
    for (let move = this.#fresh.pop(); move; move = this.#fresh.pop()) this.#stack.push(move);
    return this.#stack.pop() ?? (this.#head < this.#queue.length ? this.#queue[this.#head++] : undefined);
  }
}
