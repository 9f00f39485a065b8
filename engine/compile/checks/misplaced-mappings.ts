import { type Finding, flaw } from "../../model/finding.ts";
import { type FlowNode, isEventSubProcess, isGateway, type ProcessModel } from "../../model/graph.ts";

const takesNone = (node: FlowNode) =>
  isGateway(node) || isEventSubProcess(node) || node.type === "startEvent" || node.type === "boundaryEvent";

/** Mappings where Camunda refuses them. The outputs of a multi-instance activity would overwrite each other. */
export function misplacedMappings(model: ProcessModel): Finding[] {
  return [...model.nodes.values()].flatMap((node) => {
    if (takesNone(node) && node.inputs.length + node.outputs.length)
      return flaw(node, "This kind of element cannot have input or output parameters.");
    const isPlainEnd = node.type === "endEvent" && !node.trigger;
    const isLoop = node.multiInstance && !node.multiInstance.standard;
    if (node.outputs.length && (isLoop || isPlainEnd)) return flaw(node, "It cannot have output parameters.");
    const hasPolicy = node.type === "userTask" && node.countersign;
    return hasPolicy && node.multiInstance?.standard
      ? flaw(node, "A step with a policy cannot be a standard loop. Draw a flow back to it.")
      : [];
  });
}
