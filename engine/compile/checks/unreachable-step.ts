import { type Finding, warning } from "../../model/finding.ts";
import { type FlowNode, isEventSubProcess, type ProcessModel, startsOf } from "../../model/graph.ts";
import { nextInScope } from "../../model/paths.ts";

/** Only where a stretch begins is named, since what follows it is mended with it. */
export function unreachableStep(model: ProcessModel): Finding[] {
  const nodes = [...model.nodes.values()];
  const reached = new Set<FlowNode>();
  const spreadFrom = (first: FlowNode[]) => {
    const found = new Set(first);
    for (const node of found) {
      reached.add(node);
      const inner = node.type === "subProcess" ? [...startsOf(node), ...node.children.filter(isEventSubProcess)] : [];
      for (const next of [...nextInScope(model, node), ...inner, node.compensation ?? []].flat())
        if (!reached.has(next)) found.add(next);
    }
  };
  spreadFrom([...startsOf(model), ...model.children.filter(isEventSubProcess)]);
  const heads = nodes.filter(
    ({ incoming, type }) => !incoming.length && type !== "boundaryEvent" && type !== "startEvent",
  );
  // An element that is still left lies on a ring that nothing enters.
  return [...heads, ...nodes].flatMap((node) => {
    if (reached.has(node)) return [];
    spreadFrom([node]);
    return warning(node, "unreachable-step", "No request can come here from a start. Draw a flow to it, or delete it.");
  });
}
