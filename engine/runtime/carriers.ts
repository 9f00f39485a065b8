import { sha256 } from "../base/hashes.ts";
import type { StoredValue } from "../base/stored-value.ts";
import { type Formula, isSameFormula, type Origin, pickersAfter } from "./origins.ts";
import { placeOfKey } from "./readings.ts";
import type { Run } from "./run.ts";
import { union } from "./waypoints.ts";

// A field's old value can reach a sum through a variable that also picks a route or people, as in `base = amount` and then
// `amount = base + extra`. That variable must follow the new amount. So it is the sum that is given its first value again.

export interface Carrier {
  name: string;
  value: StoredValue;
  /** What read the field, and what read this variable on the way to the sum. */
  madeBy: Formula;
  readBy: Formula;
  /** The other fields that went into it, each with the hash of its value. */
  inputs: Record<string, string>;
  /** Set once one of those has changed, while the request goes back to work it out anew from the field's old value. */
  isStale?: true;
}

export function hashAt(run: Run, key: string): string | undefined {
  const { scopeId, name } = placeOfKey(run, key);
  return run.tokens.find(scopeId) && sha256(run.variables.stored(scopeId, name)?.text ?? "");
}

export const hashesOf = (run: Run, keys: string[]) =>
  Object.fromEntries(keys.map((key) => [key, hashAt(run, key) ?? ""]));

export const areUnchanged = (run: Run, inputs: Record<string, string>) =>
  Object.entries(inputs).every(([key, hash]) => (hashAt(run, key) ?? hash) === hash);

/** How a field's old value has come into a result with these origins. */
export function waysOf(run: Run, key: string, origins: Origin[]): { formulas: Formula[]; carriers: Carrier[] } {
  const formulas: Formula[] = [];
  const carriers: Carrier[] = [];
  for (const { by: madeBy, via } of origins.filter((each) => each.key === key)) {
    // A variable that holds all that the result does is a test of the result itself, and must come out as it did.
    const holdsAll = ([picker, from]: [string, Origin[]]) =>
      origins.every(
        (origin) =>
          origin.key === picker ||
          origin.key === via?.key ||
          from.some((each) => each.key === origin.key && isSameFormula(each.by, origin.by)),
      );
    if (!via || pickersAfter(run, key, madeBy).every(holdsAll)) {
      formulas.push(madeBy);
      continue;
    }
    const { scopeId, name } = placeOfKey(run, via.key);
    const value = run.tokens.find(scopeId) && run.variables.stored(scopeId, name);
    const others = run.instance.state.origins?.[via.key]?.flatMap((each) => (each.key === key ? [] : each.key));
    if (value) carriers.push({ name, value, madeBy, readBy: via.by, inputs: hashesOf(run, others ?? []) });
  }
  return { formulas, carriers };
}

/** For a sum that is made again. Each keeps its first value, unless it has just been worked out anew. */
export function carriersAfter(run: Run, key: string, earlier: Carrier[] = [], present: Carrier[]): Carrier[] {
  return present.map((carrier) => {
    const first = earlier.find((each) => isSameCarrier(each, carrier));
    if (!first) return carrier;
    if (!first.isStale)
      return areUnchanged(run, first.inputs) || !sendBackTo(run, first, key) ? first : { ...first, isStale: true };
    // This time it has picked by the field's old value.
    sendBackTo(run, first, key);
    return carrier;
  });
}

const isSameCarrier = (a: Carrier, b: Carrier) =>
  a.name === b.name && isSameFormula(a.madeBy, b.madeBy) && isSameFormula(a.readBy, b.readBy);

/** Answers whether the route has its formula. */
function sendBackTo(run: Run, { madeBy }: Carrier, key: string): boolean {
  const readings = run.waypoints
    .all()
    .flatMap(({ readings = [] }) => readings.filter((each) => isSameFormula(madeBy, each)));
  for (const reading of readings) {
    reading.outdatedBy = union(reading.outdatedBy, [placeOfKey(run, key).name]);
    run.waypoints.mayBeOutdated = true;
    run.isEditing = true;
  }
  return readings.length > 0;
}
