import type { StepRound } from "./state.ts";

const indexes = new WeakMap<StepRound[], StepRounds>();

/** An index of a request's `steps`, which has a round for each of the thousands of instances that a loop can have. */
export class StepRounds {
  #steps: StepRound[];
  readonly #byKey = new Map<string, Set<StepRound>>();
  readonly #lastNumbers = new Map<string, number>();

  static of(steps: StepRound[]): StepRounds {
    const index = indexes.get(steps) ?? new StepRounds(steps);
    indexes.set(steps, index);
    return index;
  }

  private constructor(steps: StepRound[]) {
    this.#steps = steps;
    for (const round of steps) this.#add(round);
  }

  begunBy(token: string): StepRound[] {
    return [...this.#under("token", token)];
  }

  /** A round that was stored with no token is the current one until it has a verdict. */
  current(step: string, token: string): StepRound | undefined {
    const unsigned = [...this.#under("token", undefined)].filter(({ verdict }) => !verdict);
    return [...unsigned, ...this.#under("token", token)].find((round) => round.step === step);
  }

  /** A step's rounds, oldest first, without those that are plainly in another instance of one of these loops. */
  near(step: string, { loops = {} }: Pick<StepRound, "loops">): StepRound[] {
    const all = this.#under("step", step);
    const narrowed = Object.entries(loops)
      .filter(([loop]) => this.#under("loop", step, loop).size === all.size)
      .map(([loop, instance]) => this.#under("instance", step, loop, instance));
    return [...narrowed.reduce((fewest, each) => (each.size < fewest.size ? each : fewest), all)];
  }

  /** Gives the number out, so the next call gives a higher one. */
  nextNumberAt(step: string): number {
    const number = (this.#lastNumbers.get(step) ?? 0) + 1;
    this.#lastNumbers.set(step, number);
    return number;
  }

  /** Answers with a new list, which this then indexes. The old one is left as it was. */
  replace(outdated: StepRound[], next: StepRound): StepRound[] {
    const gone = new Set(outdated);
    for (const round of gone) for (const key of keysOf(round)) this.#byKey.get(key)?.delete(round);
    this.#add(next);
    indexes.delete(this.#steps);
    this.#steps = (gone.size ? this.#steps.filter((round) => !gone.has(round)) : this.#steps).concat(next);
    indexes.set(this.#steps, this);
    return this.#steps;
  }

  #add(round: StepRound): void {
    for (const key of keysOf(round)) this.#byKey.set(key, (this.#byKey.get(key) ?? new Set()).add(round));
    this.#lastNumbers.set(round.step, Math.max(this.#lastNumbers.get(round.step) ?? 0, round.round));
  }

  #under(...parts: KeyPart[]): ReadonlySet<StepRound> {
    return this.#byKey.get(keyOf(...parts)) ?? new Set();
  }
}

type KeyPart = string | number | undefined;

/** No id holds a NUL. */
const keyOf = (...parts: KeyPart[]) => parts.join("\0");

const keysOf = ({ step, token, loops = {} }: StepRound) => [
  keyOf("token", token),
  keyOf("step", step),
  ...Object.entries(loops).flatMap(([loop, instance]) => [
    keyOf("loop", step, loop),
    keyOf("instance", step, loop, instance),
  ]),
];
