import { Refusal } from "../base/refusal.ts";
import { skipSwitches } from "../compile/infer/writes.ts";
import { type FlowNode, label, type SequenceFlow } from "../model/graph.ts";
import { behaviourOf } from "./behaviour.ts";
import type { Scope } from "./scope.ts";

function isSkippingOn(scope: Scope): boolean {
  return skipSwitches.map((name) => scope.get(name)?.value).find((value) => typeof value === "boolean") === true;
}

export function isSkipped(scope: Scope, node: FlowNode): boolean {
  if (node.skipsIf) return scope.holds(node.skipsIf, node);
  const canBeSkipped = node.type !== "subProcess" && node.type !== "callActivity";
  return Boolean(node.skip && canBeSkipped && isSkippingOn(scope) && scope.holds(node.skip, node));
}

/** The flows by which a token leaves its node. */
export function flowsOutOf(scope: Scope, node: FlowNode): SequenceFlow[] {
  if (!node.outgoing.length) return [];
  const chosen = behaviourOf(scope.run, scope.token).flowsOut?.(scope, node);
  return (
    chosen ??
    orDefaultFlow(
      node,
      node.outgoing.filter((flow) => isOpen(scope, node, flow, { needsNoTest: node.outgoing.length === 1 })),
    )
  );
}

/** With `needsNoTest`, a flow whose skip expression stands in for its condition is open whatever that says. */
export function isOpen(scope: Scope, node: FlowNode, flow: SequenceFlow, { needsNoTest = false } = {}): boolean {
  if (flow.skip && isSkippingOn(scope)) return needsNoTest || scope.holds(flow.skip, flow);
  return flow !== node.defaultFlow && (!flow.condition || scope.holds(flow.condition, flow));
}

export function orDefaultFlow(node: FlowNode, open: SequenceFlow[]): SequenceFlow[] {
  if (open.length) return open;
  if (node.defaultFlow) return [node.defaultFlow];
  const element = label(node);
  const message = `No condition after ${element} is true, and it has no default flow.`;
  throw new Refusal("no-route", message, { element, elementId: node.id });
}
