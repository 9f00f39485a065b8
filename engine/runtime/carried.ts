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
    const round = byStep.get(each.step)?.round ?? 0;
    if (each.round > round || (each.round === round && each.replaced)) byStep.set(each.step, each);
  }
  return [...byStep.values()];
}

/** Of joined branches' verdicts a rejection wins, whoever was last. */
export function nextSeqIdOf(carried: CarriedVerdict[] = []): string | undefined {
  const standing = carried.filter(({ replaced }) => !replaced);
  return (standing.find(({ verdict }) => verdict === "rejected") ?? standing.at(-1))?.nextSeqId;
}
