import { dialectOf } from "../dialect.ts";
import type { Element, EndEvent, FlowNode, ProcessModel, SequenceFlow } from "../graph.ts";
import { attribute, child, children, namespaces, vendorAttribute } from "../namespaces.ts";
import type { XmlElement } from "../xml.ts";
import { readForm } from "./form.ts";
import { readExecutionListeners } from "./listeners.ts";
import { readMultiInstance } from "./multi-instance.ts";
import type { Reader } from "./reader.ts";
import { refuseUnsupported, refuseUnsupportedExtensions } from "./unsupported.ts";
import { readUserTask } from "./user-task.ts";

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

  const starts = [...nodes.values()].filter((node) => node.type === "startEvent");
  if (starts.length !== 1 && !refused.size) {
    reader.error(
      "start-event",
      process,
      `${starts.length}`,
      `A process needs one start event; this has ${starts.length}.`,
    );
  }
  return {
    ...readElement(reader, process),
    documentation: documentationOf(process),
    executable: attribute(process, "isExecutable") !== "false",
    dialect: dialectOf(process),
    nodes,
    flows,
    start: starts[0],
    unbound: [],
  };
}

const documentationOf = (element: XmlElement) => child(element, "documentation")?.text.trim() || undefined;

function readElement(reader: Reader, element: XmlElement): Element {
  const id = attribute(element, "id");
  if (!id && element.name !== "sequenceFlow")
    reader.error("missing-id", element, element.tag, `<${element.tag}> has no id.`);
  return {
    id: id ?? `${element.name}@${element.start}`,
    name: attribute(element, "name"),
    line: element.line,
    executionListeners: readExecutionListeners(reader, element),
  };
}

function readNode(reader: Reader, element: XmlElement): FlowNode | undefined {
  const common = () => {
    refuseUnsupported(reader, element);
    return { ...readElement(reader, element), documentation: documentationOf(element), incoming: [], outgoing: [] };
  };
  const type = element.name;
  switch (type) {
    case "startEvent":
      return { ...common(), type, initiator: vendorAttribute(element, "initiator"), form: readForm(reader, element) };
    case "endEvent":
      return { ...common(), type, outcome: readOutcome(reader, element) };
    case "userTask":
      return { ...common(), type, multiInstance: readMultiInstance(reader, element), ...readUserTask(reader, element) };
    case "task":
    case "manualTask":
      return { ...common(), type, multiInstance: readMultiInstance(reader, element) };
    case "exclusiveGateway":
    case "parallelGateway":
      return { ...common(), type };
    default:
      return reader.unsupported(element, `<${type}>`);
  }
}

function readOutcome(reader: Reader, end: XmlElement): EndEvent["outcome"] {
  const outcome = attribute(end, "outcome", namespaces.countersign);
  if (outcome === undefined || outcome === "approved" || outcome === "rejected" || outcome === "completed")
    return outcome;
  return reader.error(
    "invalid-attribute",
    end,
    "outcome",
    `The outcome "${outcome}" is not approved, rejected or completed.`,
  );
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
