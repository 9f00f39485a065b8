import { type FlowNode, label, type SequenceFlow } from "../model/graph.ts";
import { Refusal } from "../refusal.ts";
import type { Scope } from "./scope.ts";

/** The flows by which a token leaves a node. */
export function flowsOutOf(scope: Scope, node: FlowNode): SequenceFlow[] {
  if (node.type === "parallelGateway" || !node.outgoing.length) return node.outgoing;
  const isOpen = (flow: SequenceFlow) =>
    flow !== node.defaultFlow && (!flow.condition || scope.holds(flow.condition, flow));
  // An exclusive gateway takes the first open flow and evaluates no further. Anything else takes them all.
  const open =
    node.type === "exclusiveGateway" ? [node.outgoing.find(isOpen) ?? []].flat() : node.outgoing.filter(isOpen);
  if (open.length) return open;
  if (node.defaultFlow) return [node.defaultFlow];
  const element = label(node);
  throw new Refusal("no-route", `No condition after ${element} is true, and it has no default flow.`, {
    element,
    elementId: node.id,
  });
}
