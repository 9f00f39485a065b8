import { count } from "../../model/analysis.ts";
import { standardNameOf } from "../../model/extensions/logic.ts";
import { type FlowNode, isActivity, type SequenceFlow, type SubProcess } from "../../model/graph.ts";
import type { XmlElement } from "../../xml/document.ts";
import { attribute, child, children, namespaces, vendorAttribute } from "../../xml/namespaces.ts";
import { readElement, readNode } from "./node.ts";
import type { Reader } from "./reader.ts";
import { knownChildren, refuseUnsupported } from "./unsupported.ts";

/** What a process may hold besides flow nodes and flows: it describes, and never runs. */
const artifacts = new Set([
  ...knownChildren,
  "laneSet",
  "textAnnotation",
  "association",
  "group",
  "dataObject",
  "dataObjectReference",
  "dataStoreReference",
]);

/** Everything in a process, at any depth. */
export interface Graph {
  nodes: Map<string, FlowNode>;
  flows: SequenceFlow[];
  /** Elements that had an error of their own, so references to them draw no second one. */
  refused: Set<string | undefined>;
}

/** Reads the nodes and flows directly in a process or subprocess, and those inside them, into `graph`. */
export function readChildren(
  reader: Reader,
  container: XmlElement,
  parent: SubProcess | undefined,
  graph: Graph,
): FlowNode[] {
  const own = new Map<string, FlowNode>();
  const read: [XmlElement, FlowNode][] = [];
  for (const element of container.children) {
    const isBpmn = element.uri === namespaces.bpmn || standardNameOf(element) !== element.name;
    if (!isBpmn || artifacts.has(element.name) || element.name === "sequenceFlow") continue;
    const id = attribute(element, "id");
    const node = readNode(reader.for(id), element, parent);
    if (!node) {
      graph.refused.add(id);
      continue;
    }
    count("modelNodes", 1);
    own.set(node.id, node);
    graph.nodes.set(node.id, node);
    read.push([element, node]);
    if (node.type === "subProcess") node.children = readChildren(reader, element, node, graph);
  }

  const find = (element: XmlElement, name: string) => {
    const ref = attribute(element, name) ?? "";
    if (own.has(ref) || graph.refused.has(ref)) return own.get(ref);
    const message = `Its ${name} "${ref}" is not an element of this ${parent ? "subprocess" : "process"}.`;
    return reader.for(attribute(element, "id")).error("broken-reference", element, ref, message);
  };
  for (const element of children(container, "sequenceFlow")) {
    const [source, target] = [find(element, "sourceRef"), find(element, "targetRef")];
    if (source && target) graph.flows.push(connect(reader.for(attribute(element, "id")), element, source, target));
  }
  for (const [element, node] of read) {
    if (!graph.refused.size) readDefaultFlow(reader.for(node.id), element, node);
    if (node.type !== "boundaryEvent") continue;
    node.attachedTo = find(element, "attachedToRef");
    if (node.attachedTo && isActivity(node.attachedTo)) node.attachedTo.boundaries.push(node);
    else if (node.attachedTo)
      reader.for(node.id).error("invalid-structure", element, "attachedToRef", "It must be attached to an activity.");
  }
  return [...own.values()];
}

function connect(reader: Reader, element: XmlElement, source: FlowNode, target: FlowNode): SequenceFlow {
  refuseUnsupported(reader, element);
  // These gateways take no notice of what is written on their flows.
  const isIgnored = source.type === "parallelGateway" || source.type === "eventBasedGateway";
  const written = isIgnored ? undefined : child(element, "conditionExpression");
  const condition = reader.condition(written);
  const skip = reader.expression(element, vendorAttribute(element, "skipExpression"));
  const flow = {
    ...readElement(reader, element),
    source,
    target,
    condition,
    skip,
    hasBlankCondition: written && !condition,
  };
  source.outgoing.push(flow);
  target.incoming.push(flow);
  return flow;
}

function readDefaultFlow(reader: Reader, element: XmlElement, node: FlowNode): void {
  const ref = attribute(element, "default");
  if (!ref) return;
  node.defaultFlow = node.outgoing.find(({ id }) => id === ref);
  if (!node.defaultFlow) reader.error("broken-reference", element, ref, `Its default flow "${ref}" does not leave it.`);
}
