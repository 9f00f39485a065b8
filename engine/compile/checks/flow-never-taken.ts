import { choicesAt } from "../../model/choices.ts";
import { type Finding, warning } from "../../model/finding.ts";
import type { ProcessModel } from "../../model/graph.ts";

/** Such as the second of two flows with no condition: an exclusive gateway takes the first that fits. */
export function flowNeverTaken(model: ProcessModel): Finding[] {
  return [...model.nodes.values()].flatMap((node) => {
    const isChoice = node.type === "exclusiveGateway" && !node.outgoing.some(({ skip }) => skip);
    const taken = isChoice && choicesAt(model, node)?.flat();
    if (!taken) return [];
    const message =
      "It is never taken, because a flow before it fits whenever it does. Give each flow a condition of its own.";
    // A default that is never needed is only caution.
    return node.outgoing
      .filter((flow) => !taken.includes(flow) && flow !== node.defaultFlow)
      .map((flow) => warning(flow, "flow-never-taken", message));
  });
}
