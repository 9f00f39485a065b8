import { grouped } from "../base/grouped.ts";
import { remembered } from "../base/remembered.ts";
import type { Expression } from "../expressions/expression.ts";
import { spendEffort } from "./analysis.ts";
import {
  type Container,
  type FlowNode,
  handlersOf,
  isEventSubProcess,
  type ProcessModel,
  type SequenceFlow,
  startsOf,
  triggerOf,
} from "./graph.ts";

// Where tokens can go, whatever the conditions say.

const siblingsOf = (model: ProcessModel, node: FlowNode) => (node.parent ?? model).children;

export function linkTarget(model: ProcessModel, node: FlowNode): FlowNode | undefined {
  const link = triggerOf(node);
  if (node.type !== "intermediateThrowEvent" || link?.kind !== "link") return undefined;
  return linksCaughtIn(node.parent ?? model).get(link.name)?.[0];
}

const linksCaughtIn = remembered(({ children }: Container) =>
  grouped(
    children,
    (each) => each.type === "intermediateCatchEvent" && each.trigger.kind === "link" && each.trigger.name,
  ),
);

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

type Passes = (node: FlowNode) => boolean;

/** Where a token can go from a node: by an event while it is there, or onward once it has passed. */
interface Ways {
  byEvent: FlowNode[];
  onward: FlowNode[];
}

const waysOut = remembered((model: ProcessModel) => {
  const known = new Map<FlowNode, Ways>();
  return (node: FlowNode): Ways => {
    let ways = known.get(node);
    if (!ways) {
      const byEvent = node.type === "subProcess" ? [...node.boundaries, ...handlersOf(node)] : node.boundaries;
      ways = { byEvent, onward: ordinaryNext(model, node) };
      known.set(node, ways);
    }
    spendEffort(1 + ways.byEvent.length + ways.onward.length);
    return ways;
  };
});

const waysIn = remembered((model: ProcessModel) => {
  const before = new Map(
    [...model.nodes.values()].map((node): [FlowNode, Ways] => [node, { byEvent: [], onward: [] }]),
  );
  for (const node of model.nodes.values())
    for (const kind of ["byEvent", "onward"] as const)
      for (const next of waysOut(model)(node)[kind]) before.get(next)?.[kind].push(node);
  return (node: FlowNode): Ways => {
    const ways = before.get(node) ?? { byEvent: [], onward: [] };
    spendEffort(1 + ways.byEvent.length + ways.onward.length);
    return ways;
  };
});

const entriesAt = (model: ProcessModel, start: FlowNode) => [
  start,
  ...(start === model.start ? handlersOf(model) : []),
];

/** Adds to `reached` all that follows from it, nearest first. It stops at the first node that `isWanted`. */
function spread(model: ProcessModel, reached: Set<FlowNode>, passes: Passes, isWanted?: Passes): boolean {
  const waysFrom = waysOut(model);
  for (const node of reached) {
    if (isWanted?.(node)) return true;
    const { byEvent, onward } = waysFrom(node);
    for (const next of byEvent) reached.add(next);
    if (passes(node)) for (const next of onward) reached.add(next);
  }
  return false;
}

/** The nodes reached from `start`, which is included. A token is followed on only from nodes that `passes`. */
export function reachable(model: ProcessModel, start: FlowNode | FlowNode[], passes: Passes): Set<FlowNode> {
  const reached = new Set([start].flat().flatMap((each) => entriesAt(model, each)));
  spread(model, reached, passes);
  return reached;
}

/** Whether any that is `reachable` from these `isWanted`. It looks no further than it must. */
export const reaches = (model: ProcessModel, starts: FlowNode[], passes: Passes, isWanted: Passes) =>
  spread(model, new Set(starts.flatMap((each) => entriesAt(model, each))), passes, isWanted);

/** Adds to `found` all that leads to it, and stops as `spread` does. */
function spreadBack(model: ProcessModel, found: Set<FlowNode>, passes: Passes, isWanted?: Passes): boolean {
  const waysTo = waysIn(model);
  for (const node of found) {
    if (isWanted?.(node)) return true;
    const { byEvent, onward } = waysTo(node);
    for (const earlier of byEvent) found.add(earlier);
    for (const earlier of onward) if (passes(earlier)) found.add(earlier);
  }
  return false;
}

/** The nodes from which one of these can be reached, themselves included. */
export function leadingTo(model: ProcessModel, nodes: FlowNode[]): Set<FlowNode> {
  const found = new Set(nodes);
  spreadBack(model, found, () => true);
  return found;
}

const entriesOf = remembered((model: ProcessModel) => new Set(model.start ? entriesAt(model, model.start) : []));

/** Whether any of these is `reachable` from the start. It looks back from them, where what does not pass is seldom far. */
export const comesFromStart = (model: ProcessModel, nodes: FlowNode[], passes: Passes) =>
  spreadBack(model, new Set(nodes), passes, (node) => entriesOf(model).has(node));

/** Whether each leads to the other. */
export const areInOneLoop = (model: ProcessModel, one: FlowNode, other: FlowNode) =>
  one === other || loopOf(model, one) === loopOf(model, other);

/** One node stands for all that lead to each other. */
export const loopOf = (model: ProcessModel, node: FlowNode) => loopsIn(model).get(node) ?? node;

/** Kosaraju's strongly connected components, with a stack of its own because a model can be deeper than Node's. */
const loopsIn = remembered((model: ProcessModel) => {
  const finished: FlowNode[] = [];
  const entered = new Set<FlowNode>();
  const stack = [...model.nodes.values()].map((node) => ({ node, isDone: false }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { node, isDone } = top;
    if (isDone) finished.push(node);
    if (entered.has(node)) continue;
    entered.add(node);
    stack.push({ node, isDone: true });
    for (const next of Object.values(waysOut(model)(node)).flat()) stack.push({ node: next, isDone: false });
  }
  const loops = new Map<FlowNode, FlowNode>();
  for (const first of finished.reverse()) {
    const members = new Set(loops.has(first) ? [] : [first]);
    for (const node of members) {
      loops.set(node, first);
      for (const earlier of Object.values(waysIn(model)(node)).flat()) if (!loops.has(earlier)) members.add(earlier);
    }
  }
  return loops;
});

/** The flows that a token may take from a step that was completed to the next one. */
export function flowsToNextStep(model: ProcessModel, step: FlowNode): SequenceFlow[] {
  const passed = new Set([step]);
  for (const node of passed)
    for (const next of waysOut(model)(node).onward) if (next.type !== "userTask") passed.add(next);
  const routing = [...passed].filter((node) => node.type !== "subProcess" && !isEventSubProcess(node));
  spendEffort(4 * passed.size);
  return [...new Set(routing.map((node) => flowsAfter(model, node)))].flat();
}

/** The conditions on those. */
export const conditionsAfter = (model: ProcessModel, step: FlowNode): Expression[] =>
  flowsToNextStep(model, step).flatMap(({ condition }) => condition ?? []);

/** The joins that cannot fire before this gateway has. In a loop they lead back to it, but only the next time round. */
function joinsBehind(model: ProcessModel, gateway: FlowNode): FlowNode[] {
  const beside = new Set<FlowNode>(startsOf(gateway.parent ?? model));
  for (const node of beside) for (const next of nextInScope(model, node)) if (next !== gateway) beside.add(next);
  const behind = new Set([gateway]);
  for (const node of behind) for (const next of nextInScope(model, node)) if (!beside.has(next)) behind.add(next);
  const isJoin = ({ type }: FlowNode) => type === "parallelGateway" || type === "inclusiveGateway";
  return [...beside].filter((node) => isJoin(node) && node.incoming.some(({ source }) => behind.has(source)));
}

/** Each gateway's answer can cover its whole scope, so a model with thousands of joins keeps only the latest. */
const upstream = remembered((_: ProcessModel) => ({ size: 0, ways: new Map<FlowNode, Map<FlowNode, Set<string>>>() }));
const mostKept = 200_000;

/** For each node from which a token can come to a gateway before it fires, the flows that it could come in by. */
export function waysInto(model: ProcessModel, gateway: FlowNode): Map<FlowNode, Set<string>> {
  const kept = upstream(model);
  let ways = kept.ways.get(gateway);
  if (ways) return ways;
  const barriers = new Set([gateway, ...joinsBehind(model, gateway)]);
  const steps = siblingsOf(model, gateway).flatMap((node) =>
    barriers.has(node) ? [] : nextInScope(model, node).map((next) => ({ node, next })),
  );
  const before = grouped(steps, ({ next }) => next);
  spendEffort(20 * steps.length);
  if (kept.size > mostKept) Object.assign(kept, { size: 0, ways: new Map() });
  ways = new Map();
  for (const flow of gateway.incoming.filter(({ source }) => source !== gateway)) {
    const found = new Set([flow.source]);
    for (const node of found) {
      ways.set(node, (ways.get(node) ?? new Set<string>()).add(flow.id));
      for (const earlier of before.get(node) ?? []) found.add(earlier.node);
    }
    kept.size += found.size;
    spendEffort(4 * found.size);
  }
  kept.ways.set(gateway, ways);
  return ways;
}
