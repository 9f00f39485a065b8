// Forms are inferred, and models checked, by asking the same things at each step. Most answers are indexed, but some take
// a search of the graph, and a file can be drawn so that each step's search covers all of it. So the effort is counted.
// All of this is synchronous, which lets the state of the one analysis under way be kept here.

export class TooIntricate extends Error {}

let effortLeft = Number.POSITIVE_INFINITY;
let answers: Map<unknown, Map<object, unknown>> | undefined;

/** Throws `TooIntricate` once `work` has spent more than `effort`. */
export function withinEffort<Result>(effort: number, work: () => Result): Result {
  effortLeft = effort;
  try {
    return work();
  } finally {
    effortLeft = Number.POSITIVE_INFINITY;
  }
}

/** One unit is about what following one flow takes. */
export function spendEffort(units: number): void {
  effortLeft -= units;
  if (effortLeft < 0) throw new TooIntricate();
}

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
