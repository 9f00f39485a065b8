import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { sizeOf } from "../base/value.ts";
import type { Variables } from "./variables.ts";

/** Work between two looks at what is held. A command that has done less than `slight` gets none at all. */
const betweenLooks = 5_000_000;
const slight = 10_000;

/** Shorter texts come with every row, and the limits on moves and paths bound those. */
const longText = 500;
const variableRow = 100;

/**
 * What one command may work through, and hold in memory. Moves are limited too, but one move can handle a value of any
 * size, and a loop can keep a copy of it each time round.
 */
export class Allowance {
  readonly #variables: Variables;
  readonly #held: () => unknown;
  #work = 0;
  #lookedAt = 0;
  #refusal: Refusal | undefined;

  /** `held` gives all that the command would write. */
  constructor(variables: Variables, held: () => unknown) {
    this.#variables = variables;
    this.#held = held;
  }

  /** `size` is as `sizeOf` counts. */
  spend(size: number): void {
    this.#work += size;
    if (this.#work > limits.commandWork)
      this.#refuse("The process works through more than # characters without coming to wait.", limits.commandWork);
    this.#lookAfter(betweenLooks);
  }

  spendOnVariable(size: number): void {
    this.spend(size + variableRow);
  }

  /** For the end of a command. */
  check(): void {
    this.#lookAfter(slight);
  }

  #lookAfter(work: number): void {
    // Some callers go on after a refusal, as a task does whose name cannot be worked out.
    if (this.#refusal) throw this.#refusal;
    if (this.#work - this.#lookedAt < work) return;
    this.#lookedAt = this.#work;
    const variables = this.#variables;
    // A request that is past the limit goes on for as long as it does not grow, so a vote's own variables never stop it.
    if (variables.growth > slight && variables.exceeds(limits.madeVariableSize))
      this.#refuse("The request's variables would have more than # characters in all.", limits.madeVariableSize);
    const written = variables.changed;
    const transient = variables.transient.reduce((sum, { value }) => sum + sizeOf(value) + variableRow, 0);
    if (longTextIn([written, this.#held()]) + written.length * variableRow + transient > limits.commandSize)
      this.#refuse("The process makes more than # characters to store without coming to wait.", limits.commandSize);
  }

  #refuse(message: string, limit: number): never {
    this.#refusal ??= new Refusal("limit-reached", message.replace("#", String(limit)), { limit });
    throw this.#refusal;
  }
}

function longTextIn(value: unknown): number {
  if (typeof value === "string") return value.length > longText ? value.length : 0;
  if (typeof value !== "object" || value === null) return 0;
  let length = 0;
  for (const part of value instanceof Set ? value : Object.values(value)) length += longTextIn(part);
  return length;
}
