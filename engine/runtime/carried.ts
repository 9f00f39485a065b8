import type { CarriedVerdict } from "./state.ts";

// A token carries the verdicts on its own path, one for each step. They hide the shared `nextSeqId`, which a parallel
// step may overwrite. Replaced ones stay, so that a join can tell which of its other branches' verdicts are outdated.

export function allReplaced(carried: CarriedVerdict[] | undefined): CarriedVerdict[] | undefined {
  return carried?.map((each) => ({ ...each, replaced: true }));
}

export function withVerdict(carried: CarriedVerdict[] | undefined, verdict: CarriedVerdict): CarriedVerdict[] {
  return [...(allReplaced(carried) ?? []).filter(({ step }) => step !== verdict.step), verdict];
}

/** A verdict that any branch has replaced is replaced. */
export function joined(branches: (CarriedVerdict[] | undefined)[]): CarriedVerdict[] {
  const byStep = new Map<string, CarriedVerdict>();
  for (const each of branches.flatMap((carried) => carried ?? [])) {
    const kept = byStep.get(each.step);
    if (!kept || rank(each) > rank(kept)) byStep.set(each.step, each);
  }
  return [...byStep.values()];
}

/** A later round outranks an earlier one. Within a round, a verdict outranks the lack of one. */
const rank = ({ round, verdict, replaced }: CarriedVerdict) => 4 * round + (verdict ? 2 : 0) + (replaced ? 1 : 0);

/** Of joined branches' verdicts a rejection wins, whoever was last, and then a step that never decided. */
export function nextSeqIdOf(carried: CarriedVerdict[] = []): string | undefined {
  const standing = carried.filter(({ replaced }) => !replaced);
  const first = (wanted: CarriedVerdict["verdict"]) => standing.find(({ verdict }) => verdict === wanted);
  return (first("rejected") ?? first(null) ?? standing.at(-1))?.nextSeqId;
}
