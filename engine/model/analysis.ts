import { limits } from "../base/limits.ts";

// Forms are inferred, and models checked, by asking the same things at each step. Most answers are indexed, but some take
// a search of the graph, and a file can be drawn so that each step's search covers all of it. So the effort is counted,
// and so is what takes memory. All of this is synchronous, which lets the state of the one reading under way be kept here.

export class TooLarge extends Error {}

type Measure = "modelNodes" | "modelSymbols" | "analysisEffort";

const faults: Record<Measure, string> = {
  modelNodes: `It has more than ${limits.modelNodes} steps, events and gateways`,
  modelSymbols: `Its expressions have more than ${limits.modelSymbols} names, values and signs in all`,
  analysisEffort: "So many of its steps lead to so many others that it cannot be checked",
};

let spent: Record<Measure, number> | undefined;
let answers: Map<unknown, Map<object, unknown>> | undefined;

/** Throws `TooLarge` once `work` is past a limit. Files that are read in one `work` are counted together. */
export function withinLimits<Result>(work: () => Result): Result {
  const outer = spent;
  spent ??= { modelNodes: 0, modelSymbols: 0, analysisEffort: 0 };
  try {
    return work();
  } finally {
    spent = outer;
  }
}

export function count(measure: Measure, amount: number): void {
  if (!spent) return;
  spent[measure] += amount;
  if (spent[measure] > limits[measure]) throw new TooLarge(faults[measure]);
}

/** One unit is about what following one flow takes. */
export const spendEffort = (units: number) => count("analysisEffort", units);

/** During `work`, no model's graph or expressions may change. Its forms may. */
export function analysing<Result>(work: () => Result): Result {
  const outer = answers;
  answers ??= new Map();
  try {
    return work();
  } finally {
    answers = outer;
  }
}

/** Like `remembered`, but only inside `analysing`: a compiled model stays small, and a trial may change its own. */
export function sharedInAnalysis<Key extends object, Found>(find: (key: Key) => Found): (key: Key) => Found {
  return (key) => {
    if (!answers) return find(key);
    const known = answers.get(find) ?? new Map<object, unknown>();
    answers.set(find, known);
    if (!known.has(key)) known.set(key, find(key));
    return known.get(key) as Found;
  };
}
