import { extensionsIn } from "../../model/extensions/codec.ts";
import { componentCodec, logicFlowCodec } from "../../model/extensions/logic.ts";
import type { FlowNode, ProcessModel } from "../../model/graph.ts";
import { descendants, type XmlElement } from "../../xml/document.ts";
import type { Reader } from "./reader.ts";

/** What makes a process a logic flow. */
export function readLogicFlow(
  reader: Reader,
  process: XmlElement,
  nodes: FlowNode[],
): Pick<ProcessModel, "flow" | "hasTimeLimits"> {
  const [element] = extensionsIn(process, logicFlowCodec);
  const flow = element && reader.json(element, "Its settings", logicFlowCodec.read);
  // In a logic flow, a terminate event in a loop's body ends the whole loop, like `break`. A file with none of our
  // settings keeps BPMN's meaning, and ends the one instance.
  for (const node of flow || descendants(process).some(componentCodec.is) ? nodes : []) {
    const trigger = node.type === "endEvent" && node.parent?.multiInstance ? node.trigger : undefined;
    if (trigger?.kind === "terminate" && trigger.reach === "scope") trigger.reach = "loop";
  }
  return { flow, hasTimeLimits: Boolean(flow?.timeoutMs) || nodes.some(({ timeoutMs }) => timeoutMs) };
}
