import type { FlowNode } from "../../../engine/model/graph.ts";

/** A gateway that only brings branches together. Approvers see none, so a comparison looks through it. */
export function isMerge(node: FlowNode): boolean {
  const [flow, another] = node.outgoing;
  if (!/^(exclusive|parallel|inclusive)Gateway$/.test(node.type) || !flow || another || !node.incoming.length)
    return false;
  const listeners = [...node.executionListeners, ...flow.executionListeners];
  const isAsync = node.async.before || node.async.leave || node.async.after;
  return !(node.name || node.documentation || flow.name || flow.condition || flow.skip || listeners.length || isAsync);
}

/** What comes behind any merges, and those of them that wait for the other branches. */
export function beyond(first: FlowNode): { node: FlowNode; joins: FlowNode[] } {
  const passed = new Set<FlowNode>();
  let node = first;
  for (; isMerge(node) && !passed.has(node); node = node.outgoing[0]?.target ?? node) passed.add(node);
  return {
    node,
    joins: [...passed].filter(({ type, incoming }) => type !== "exclusiveGateway" && incoming.length > 1),
  };
}

export function stepsBefore({ incoming }: FlowNode): FlowNode[] {
  // A set's loop also visits what is added during it.
  const sources = new Set(incoming.map(({ source }) => source));
  for (const each of sources) if (isMerge(each)) for (const { source } of each.incoming) sources.add(source);
  return [...sources].filter((each) => !isMerge(each));
}
