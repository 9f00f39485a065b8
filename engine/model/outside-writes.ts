import { writesOutside } from "./component.ts";
import { type FlowNode, implementationOf, type ProcessModel } from "./graph.ts";
import { reachable } from "./paths.ts";

/** Whether a node's work may change something in another system. What a worker or a plugin does is not known. */
export function writesToOthers(node: FlowNode): boolean {
  const work = implementationOf(node);
  if (work?.kind === "component") return writesOutside(work);
  return work?.kind === "external" || work?.kind === "plugin";
}

/** Whether a request must never be put back to before this node, once its work has begun. */
export const writesOnce = (node: FlowNode) => writesToOthers(node) && !node.repeatable;

/** The same, or a call, whose process is not known until it runs. */
export const mayWrite = (node: FlowNode) => writesOnce(node) || (node.type === "callActivity" && !node.repeatable);

export const leadsToWrite = (model: ProcessModel, from: FlowNode) =>
  [...reachable(model, from, () => true)].some(mayWrite);
