import { grouped } from "../../base/grouped.ts";
import { spendEffort } from "../../model/analysis.ts";
import { choicesAt } from "../../model/choices.ts";
import { type Finding, warning } from "../../model/finding.ts";
import { type FlowNode, type ProcessModel, startsOf, triggerOf } from "../../model/graph.ts";
import { linkTarget, waysInto } from "../../model/paths.ts";

const mostSteps = 100_000;

/**
 * Plays tokens through each scope under every choice, and looks for a rest at which some still stand at a parallel join.
 * Moves of different tokens commute, so one order of them is enough, and a wide fork costs no more than a line.
 */
export function endlessJoin(model: ProcessModel): Finding[] {
  const scopes = [model, ...[...model.nodes.values()].filter((node) => node.type === "subProcess")];
  const starts = scopes.filter(({ children }) => children.some(isParallelJoin)).flatMap(startsOf);
  const message =
    "It waits for all its flows, and on some routes not all of them come. Merge alternatives at an exclusive gateway first, or join with an inclusive one.";
  const stuck = new Set(starts.flatMap((start) => stuckFrom(model, start)));
  return [...stuck].map((join) => warning(join, "endless-join", message));
}

const isJoin = ({ type, incoming }: FlowNode) =>
  incoming.length > 1 && (type === "parallelGateway" || type === "inclusiveGateway" || type === "complexGateway");
const isParallelJoin = (node: FlowNode) => node.type === "parallelGateway" && isJoin(node);

function stuckFrom(model: ProcessModel, start: FlowNode): FlowNode[] {
  const moves = new Map<FlowNode, FlowNode[][]>();
  const stuck: FlowNode[] = [];
  const seen = new Set<string>();
  const looked = new Set<FlowNode>();
  const open = [[start]];
  let steps = 0;
  for (let tokens = open.pop(); tokens && steps < mostSteps; tokens = open.pop()) {
    steps += tokens.length;
    spendEffort(5 * tokens.length);
    const key = JSON.stringify(tokens.map(({ id }) => id).sort());
    if (seen.has(key)) continue;
    seen.add(key);
    const places = [...new Set(tokens)];
    const standing = grouped(tokens, (each) => each);
    const isFull = (join: FlowNode) => (standing.get(join)?.length ?? 0) >= join.incoming.length;
    const moving = places.find((each) => !isJoin(each)) ?? places.find(isFull);
    const isFirst = (join: FlowNode) => !places.some((other) => other !== join && waysInto(model, join).has(other));
    // Each look at what leads to a join goes over the whole scope.
    for (const join of moving || places.length < 2 ? [] : places)
      if (!looked.has(join) && looked.add(join)) steps += (join.parent ?? model).children.length / 4;
    const first = moving ? [] : places.filter(isFirst);
    const node = moving ?? first.find((each) => !isParallelJoin(each));
    if (!node) {
      // The joins behind the first one only wait because it does.
      stuck.push(...(first.length ? first : places).filter(isParallelJoin));
      continue;
    }
    let taken = isJoin(node) ? node.incoming.length : 1;
    const rest = tokens.filter((each) => each !== node || taken-- <= 0);
    if (!moves.has(node)) moves.set(node, movesFrom(model, node));
    for (const targets of moves.get(node) ?? []) {
      spendEffort(rest.length + targets.length);
      open.push([...rest, ...targets]);
    }
  }
  return stuck;
}

/** No move at all means that the whole scope ends, or that the call is refused. */
function movesFrom(model: ProcessModel, node: FlowNode): FlowNode[][] {
  const kind = triggerOf(node)?.kind;
  if (node.type === "endEvent" && (kind === "terminate" || kind === "error" || kind === "cancel")) return [];
  const link = linkTarget(model, node);
  const choices = choicesAt(model, node) ?? node.outgoing.map((flow) => [flow]);
  const ordinary = node.outgoing.length
    ? choices.filter((flows) => flows.length).map((flows) => flows.map(({ target }) => target))
    : [link ? [link] : []];
  const events = node.boundaries.filter(({ trigger }) => trigger.kind !== "compensate");
  spendEffort(events.length * ordinary.flat().length);
  return [
    ...ordinary,
    ...events.flatMap((event) => (event.interrupting ? [[event]] : ordinary.map((targets) => [...targets, event]))),
  ];
}
