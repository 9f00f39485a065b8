import { folded } from "../../../common/department-tree.ts";

/** Finds things by what people call them, which need not be unique. */
export class NameIndex<Thing> {
  readonly #things = new Map<string, Set<Thing>>();

  add(thing: Thing, ...names: (string | null)[]): void {
    for (const name of names.flatMap((each) => (each ? folded(each) : [])))
      this.#things.set(name, (this.#things.get(name) ?? new Set<Thing>()).add(thing));
  }

  /** At most two, which is enough to tell that a name is ambiguous. */
  find(name: string): [Thing | undefined, Thing | undefined] {
    const [first, second] = this.#things.get(folded(name)) ?? [];
    return [first, second];
  }
}
