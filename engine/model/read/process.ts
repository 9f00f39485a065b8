import { dialectOf } from "../dialect.ts";
import type { FlowNode, ProcessModel, SequenceFlow } from "../graph.ts";
import { attribute, child, children, namespaces, vendorAttribute } from "../namespaces.ts";
import type { XmlElement } from "../xml.ts";
import { documentationOf, readElement, readNode } from "./node.ts";
import type { Reader } from "./reader.ts";
import { isEventDefinition } from "./triggers.ts";
import { refuseUnsupported, refuseUnsupportedExtensions } from "./unsupported.ts";

/** What a process may hold besides flow nodes and flows: it describes, and never runs. */
const artifacts = new Set([
  ...["documentation", "extensionElements", "laneSet", "textAnnotation", "association", "group", "ioSpecification"],
  ...["dataObject", "dataObjectReference", "dataStoreReference", "property", "auditing", "monitoring"],
]);

export function readProcess(reader: Reader, process: XmlElement): ProcessModel {
  refuseUnsupportedExtensions(reader, process);
  const elements = process.children.filter(({ uri, name }) => uri === namespaces.bpmn && !artifacts.has(name));
  for (const data of children(process, "dataObject")) {
    if (child(data, "extensionElements"))
      reader.for(attribute(data, "id")).unsupported(data, "A <dataObject> with a value");
  }
  const nodes = new Map<string, FlowNode>();
  const refused = new Set<string | undefined>();
  for (const element of elements.filter(({ name }) => name !== "sequenceFlow")) {
    const id = attribute(element, "id");
    const node = readNode(reader.for(id), element);
    if (node) nodes.set(node.id, node);
    else refused.add(id);
  }

  const flows = children(process, "sequenceFlow").flatMap((element) => {
    const flowReader = reader.for(attribute(element, "id"));
    const [source, target] = ["sourceRef", "targetRef"].map((end) => {
      const ref = attribute(element, end) ?? "";
      if (nodes.has(ref) || refused.has(ref)) return nodes.get(ref);
      return flowReader.error(
        "broken-reference",
        element,
        ref,
        `Its ${end} "${ref}" is not an element of this process.`,
      );
    });
    return source && target ? connect(flowReader, element, source, target) : [];
  });
  if (!refused.size) for (const element of elements) readDefaultFlow(reader, element, nodes);

  for (const element of children(process, "boundaryEvent")) attach(reader, element, nodes, refused);

  const starts = [...nodes.values()].filter((node) => node.type === "startEvent");
  const plain = starts.filter(({ trigger }) => !trigger);
  const allPlain = children(process, "startEvent").filter((each) => !each.children.some(isEventDefinition));
  if ((!starts.length || allPlain.length > 1) && !refused.size) {
    const message = `A process needs a start event, and at most one with no trigger; this has ${plain.length}.`;
    reader.error("start-event", process, `${plain.length}`, message);
  }
  return {
    ...readElement(reader, process),
    documentation: documentationOf(process),
    executable: attribute(process, "isExecutable") !== "false",
    dialect: dialectOf(process),
    nodes,
    flows,
    start: plain[0] ?? starts[0],
    jobPriority: reader.expression(process, vendorAttribute(process, "jobPriority")),
    taskPriority: reader.expression(process, vendorAttribute(process, "taskPriority")),
    listing: readListing(reader, process),
    unbound: [],
  };
}

function readListing(reader: Reader, process: XmlElement): ProcessModel["listing"] {
  const [, days] = /^P?(\d{1,9})D?$/.exec(vendorAttribute(process, "historyTimeToLive") ?? "") ?? [];
  return {
    category: reader.targetNamespace,
    versionTag: vendorAttribute(process, "versionTag"),
    historyDays: days === undefined ? undefined : Number(days),
    startableInTasklist: vendorAttribute(process, "isStartableInTasklist") !== "false",
  };
}

function attach(
  reader: Reader,
  element: XmlElement,
  nodes: Map<string, FlowNode>,
  refused: Set<string | undefined>,
): void {
  const boundary = nodes.get(attribute(element, "id") ?? "");
  const ref = attribute(element, "attachedToRef") ?? "";
  if (boundary?.type !== "boundaryEvent" || refused.has(ref)) return;
  const activity = nodes.get(ref);
  if (activity && !/Event$|Gateway$/.test(activity.type)) activity.boundaries.push(boundary);
  else
    reader
      .for(boundary.id)
      .error("broken-reference", element, ref, `It is attached to "${ref}", which is not an activity of this process.`);
}

function connect(reader: Reader, element: XmlElement, source: FlowNode, target: FlowNode): SequenceFlow {
  refuseUnsupported(reader, element);
  // A parallel gateway takes every flow, whatever is written on it.
  const condition =
    source.type === "parallelGateway" ? undefined : reader.condition(child(element, "conditionExpression"));
  const flow = { ...readElement(reader, element), source, target, condition };
  source.outgoing.push(flow);
  target.incoming.push(flow);
  return flow;
}

function readDefaultFlow(reader: Reader, element: XmlElement, nodes: Map<string, FlowNode>): void {
  const node = nodes.get(attribute(element, "id") ?? "");
  const ref = attribute(element, "default");
  if (!node || !ref) return;
  node.defaultFlow = node.outgoing.find(({ id }) => id === ref);
  if (!node.defaultFlow)
    reader.for(node.id).error("broken-reference", element, ref, `Its default flow "${ref}" does not leave it.`);
}
