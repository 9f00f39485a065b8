import { Refusal } from "../base/refusal.ts";
import { skipSwitches } from "../compile/infer/writes.ts";
import { type FlowNode, label, type SequenceFlow } from "../model/graph.ts";
import type { Scope } from "./scope.ts";

function isSkippingOn(scope: Scope): boolean {
  return skipSwitches.map((name) => scope.get(name)?.value).find((value) => typeof value === "boolean") === true;
}

export function isSkipped(scope: Scope, node: FlowNode): boolean {
  if (node.skipsIf) return scope.holds(node.skipsIf, node);
  const canBeSkipped = node.type !== "subProcess" && node.type !== "callActivity";
  return Boolean(node.skip && canBeSkipped && isSkippingOn(scope) && scope.holds(node.skip, node));
}

/** The flows by which a token leaves a node. */
export function flowsOutOf(scope: Scope, node: FlowNode): SequenceFlow[] {
  const { type, outgoing, defaultFlow } = node;
  if (type === "parallelGateway" || !outgoing.length) return outgoing;
  if (type === "eventBasedGateway") return outgoing.filter(({ id }) => id === scope.token.chosen);
  const isOpen = (flow: SequenceFlow) => {
    if (flow.skip && isSkippingOn(scope))
      return (outgoing.length === 1 && type !== "exclusiveGateway") || scope.holds(flow.skip, flow);
    return flow !== defaultFlow && (!flow.condition || scope.holds(flow.condition, flow));
  };
  // An exclusive gateway takes the first open flow and evaluates no further. Anything else takes them all.
  const open = type === "exclusiveGateway" ? [outgoing.find(isOpen) ?? []].flat() : outgoing.filter(isOpen);
  if (open.length) return open;
  if (defaultFlow) return [defaultFlow];
  const element = label(node);
  throw new Refusal("no-route", `No condition after ${element} is true, and it has no default flow.`, {
    element,
    elementId: node.id,
  });
}
