import type { FlowNode, ProcessModel } from "../../model/graph.ts";
import { descendants, type XmlElement } from "../../xml/document.ts";
import { namespaces } from "../../xml/namespaces.ts";
import { readFlowSettings } from "./component.ts";
import type { Reader } from "./reader.ts";

/** What makes a process a logic flow. */
export function readFlow(
  reader: Reader,
  process: XmlElement,
  nodes: FlowNode[],
): Pick<ProcessModel, "flow" | "hasTimeLimits"> {
  const flow = readFlowSettings(reader, process);
  const isOurs = ({ uri, name }: XmlElement) => uri === namespaces.countersign && name === "component";
  // In a flow this is `break`. A file with none of our settings keeps BPMN's meaning, and ends the one instance.
  for (const node of flow || descendants(process).some(isOurs) ? nodes : []) {
    const trigger = node.type === "endEvent" && node.parent?.multiInstance ? node.trigger : undefined;
    if (trigger?.kind === "terminate" && trigger.reach === "scope") trigger.reach = "loop";
  }
  return { flow, hasTimeLimits: Boolean(flow?.timeoutMs) || nodes.some(({ timeoutMs }) => timeoutMs) };
}
