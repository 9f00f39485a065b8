import { choicesAt } from "../../model/choices.ts";
import { type Finding, warning } from "../../model/finding.ts";
import type { ProcessModel } from "../../model/graph.ts";

/** A request that fits none of the conditions cannot go on. A split that covers every verdict or option needs no default. */
export function noDefaultFlow(model: ProcessModel): Finding[] {
  return [...model.nodes.values()].flatMap((node) => {
    if (node.defaultFlow || !node.outgoing.length || node.outgoing.some(({ condition }) => !condition)) return [];
    if (choicesAt(model, node)?.every((flows) => flows.length)) return [];
    const message =
      "It has no default flow, so a request that fits no condition, as with an empty value, cannot go on. Add one.";
    return warning(node, "no-default-flow", message);
  });
}
