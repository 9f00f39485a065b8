import { remembered } from "../base/remembered.ts";
import type { FlowNode, ProcessModel, SequenceFlow } from "./graph.ts";
import { areInOneLoop, flowsAfter, leadingTo, linkTarget, reachable, reaches } from "./paths.ts";

// What a choice of route means for how a request ends.

const isEnd = (model: ProcessModel, node: FlowNode) =>
  !node.parent && !node.outgoing.length && !linkTarget(model, node);

const endsFrom = (model: ProcessModel, from: FlowNode, passes: (node: FlowNode) => boolean = () => true) =>
  [...reachable(model, from, passes)].filter((node) => isEnd(model, node));

/** How a request can end behind this flow, without coming to its fork again. Undefined is an end that declares nothing. */
export function endsBehind(model: ProcessModel, { source, target }: SequenceFlow, passes = (_: FlowNode) => true) {
  return endsFrom(model, target, (node) => node !== source && passes(node))
    .filter(passes)
    .map((node) => (node.type === "endEvent" ? node.outcome : undefined));
}

/** Whether the model declares that no request which takes this flow is approved. */
export function isDeclaredNo(model: ProcessModel, flow: SequenceFlow): boolean {
  const { source, target } = flow;
  const { anyEnd, openEnd } = leadingToEnds(model);
  // Only in a loop can a token come to the fork again.
  if (target !== model.start && !areInOneLoop(model, source, target)) return anyEnd.has(target) && !openEnd.has(target);
  const leadsTo = (isWanted: (node: FlowNode) => boolean) =>
    reaches(
      model,
      [target],
      (node) => node !== source,
      (node) => isEnd(model, node) && isWanted(node),
    );
  return !leadsTo(isOpen) && leadsTo(() => true);
}

const isOpen = (end: FlowNode) =>
  end.type !== "endEvent" || (end.outcome !== "rejected" && end.outcome !== "completed");

const leadingToEnds = remembered((model: ProcessModel) => {
  const ends = [...model.nodes.values()].filter((node) => isEnd(model, node));
  return { anyEnd: leadingTo(model, ends), openEnd: leadingTo(model, ends.filter(isOpen)) };
});

/** Where each of a fork's other ways is declared a no, the one that is left is the yes. */
export const isOnlyOpenWay = (model: ProcessModel, [taken, another]: SequenceFlow[]) =>
  Boolean(!another && taken?.source.outgoing.every((flow) => flow === taken || isDeclaredNo(model, flow)));

/** Whether an event decides at which end a process arrives, and not only by which way. */
export function picksAnEnd(model: ProcessModel, node: FlowNode): boolean {
  const known = eventsPicking(model);
  const picks = known.get(node) ?? endsDiffer(model, node);
  known.set(node, picks);
  return picks;
}

const eventsPicking = remembered((_: ProcessModel) => new Map<FlowNode, boolean>());

function endsDiffer(model: ProcessModel, node: FlowNode): boolean {
  if (node.type === "startEvent") return !node.parent?.parent;
  const host = node.type === "boundaryEvent" ? node.attachedTo : undefined;
  const usual = (host ? flowsAfter(model, host) : node.outgoing).map(({ target }) => endsFrom(model, target));
  const own = endsFrom(model, node);
  if (host?.outgoing.length && host.outgoing.every((flow) => isDeclaredNo(model, flow))) return false;
  return host ? own.some((end) => !usual.flat().includes(end)) : usual.some((ends) => ends.length < own.length);
}
