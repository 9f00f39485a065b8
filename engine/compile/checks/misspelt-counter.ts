import { isWithinEdits } from "../../base/spelling.ts";
import { type Finding, warning } from "../../model/finding.ts";
import type { ProcessModel } from "../../model/graph.ts";
import type { Registry } from "../../model/plugins.ts";
import { counters, readsOf } from "../../model/reads.ts";
import { namesSetByModel } from "../infer/writes.ts";

const kept = [...counters, "loopCounter", "nextSeqId"];

/** A misspelt counter looks like any other variable, so an inferred form would ask the requester for it. */
export function misspeltCounter(model: ProcessModel, registry: Registry): Finding[] {
  const known = new Set([...kept, ...namesSetByModel(model, registry)]);
  return readsOf(model).flatMap(({ name, node }) => {
    const meant = known.has(name) ? undefined : counterMeantBy(name);
    known.add(name);
    if (!meant) return [];
    return warning(node ?? model, "misspelt-counter", `Nothing keeps "${name}" up to date. Write ${meant}.`, meant);
  });
}

export const counterMeantBy = (name: string) =>
  kept.find((counter) => counter !== name && isWithinEdits(2, counter.toLowerCase(), name.toLowerCase()));
