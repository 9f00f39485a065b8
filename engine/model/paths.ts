import type { Expression } from "../expressions/expression.ts";
import { type FlowNode, handlersOf, isEventSubProcess, type ProcessModel, startsOf, triggerOf } from "./graph.ts";

// Where tokens can go, whatever the conditions say.

const siblingsOf = (model: ProcessModel, node: FlowNode) => (node.parent ?? model).children;

export function linkTarget(model: ProcessModel, node: FlowNode): FlowNode | undefined {
  const link = triggerOf(node);
  if (node.type !== "intermediateThrowEvent" || link?.kind !== "link") return undefined;
  return siblingsOf(model, node).find(
    (each) => each.type === "intermediateCatchEvent" && each.trigger.kind === "link" && each.trigger.name === link.name,
  );
}

/** Where a token goes from a node in the same scope: by a flow, a link or a boundary event. */
export function nextInScope(model: ProcessModel, node: FlowNode): FlowNode[] {
  return [...node.outgoing.map(({ target }) => target), ...node.boundaries, linkTarget(model, node) ?? []].flat();
}

/** The subprocess that a node ends by having no way on. */
function endedBy(model: ProcessModel, node: FlowNode): FlowNode | undefined {
  const { parent } = node;
  const kind = node.type === "endEvent" ? node.trigger?.kind : undefined;
  if (!parent || node.outgoing.length || linkTarget(model, node) || kind === "error" || kind === "cancel")
    return undefined;
  return parent.outgoing.length ? parent : endedBy(model, parent);
}

/** The flows that a token takes next after finishing a node, which are its subprocess's if it ends one. */
export const flowsAfter = (model: ProcessModel, node: FlowNode) => (endedBy(model, node) ?? node).outgoing;

/** Where a token goes when nothing out of the ordinary happens: into subprocesses, and out of them. */
function ordinaryNext(model: ProcessModel, node: FlowNode): FlowNode[] {
  if (node.type === "subProcess") return startsOf(node);
  return [...flowsAfter(model, node).map(({ target }) => target), linkTarget(model, node) ?? []].flat();
}

/** The nodes reached from `start`, which is included. A token is followed on only from nodes that `passes`. */
export function reachable(model: ProcessModel, start: FlowNode, passes: (node: FlowNode) => boolean): Set<FlowNode> {
  const reached = new Set([start, ...(start === model.start ? handlersOf(model) : [])]);
  for (const node of reached) {
    const events = [...node.boundaries, ...(node.type === "subProcess" ? handlersOf(node) : [])];
    for (const next of [...events, ...(passes(node) ? ordinaryNext(model, node) : [])]) reached.add(next);
  }
  return reached;
}

/** The conditions that route a token from a step that was completed to the next one. */
export function conditionsAfter(model: ProcessModel, step: FlowNode): Expression[] {
  const passed = new Set([step]);
  for (const node of passed)
    for (const next of ordinaryNext(model, node)) if (next.type !== "userTask") passed.add(next);
  const routing = [...passed].filter((node) => node.type !== "subProcess" && !isEventSubProcess(node));
  return [...new Set(routing.flatMap((node) => flowsAfter(model, node)))].flatMap(({ condition }) => condition ?? []);
}

const upstream = new WeakMap<FlowNode, Map<FlowNode, Set<string>>>();

/** The joins that cannot fire before this gateway has. In a loop they lead back to it, but only the next time round. */
function joinsBehind(model: ProcessModel, gateway: FlowNode): FlowNode[] {
  const beside = new Set<FlowNode>(startsOf(gateway.parent ?? model));
  for (const node of beside) for (const next of nextInScope(model, node)) if (next !== gateway) beside.add(next);
  const behind = new Set([gateway]);
  for (const node of behind) for (const next of nextInScope(model, node)) if (!beside.has(next)) behind.add(next);
  const isJoin = ({ type }: FlowNode) => type === "parallelGateway" || type === "inclusiveGateway";
  return [...beside].filter((node) => isJoin(node) && node.incoming.some(({ source }) => behind.has(source)));
}

/** For each node from which a token can come to a gateway before it fires, the flows that it could come in by. */
export function waysInto(model: ProcessModel, gateway: FlowNode): Map<FlowNode, Set<string>> {
  let ways = upstream.get(gateway);
  if (ways) return ways;
  const before = new Map<FlowNode, FlowNode[]>();
  const barriers = new Set([gateway, ...joinsBehind(model, gateway)]);
  for (const node of siblingsOf(model, gateway)) {
    if (!barriers.has(node))
      for (const next of nextInScope(model, node)) before.set(next, [...(before.get(next) ?? []), node]);
  }
  ways = new Map();
  for (const flow of gateway.incoming.filter(({ source }) => source !== gateway)) {
    const found = new Set([flow.source]);
    for (const node of found) {
      ways.set(node, (ways.get(node) ?? new Set<string>()).add(flow.id));
      for (const earlier of before.get(node) ?? []) found.add(earlier);
    }
  }
  upstream.set(gateway, ways);
  return ways;
}
