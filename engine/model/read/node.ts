import type { Element, EndEvent, FlowNode } from "../graph.ts";
import { attribute, child, namespaces, vendorAttribute } from "../namespaces.ts";
import type { Trigger } from "../triggers.ts";
import type { XmlElement } from "../xml.ts";
import { readAsync } from "./async.ts";
import { readForm } from "./form.ts";
import { readExecutionListeners } from "./listeners.ts";
import { readMultiInstance } from "./multi-instance.ts";
import type { Reader } from "./reader.ts";
import { readService } from "./service-task.ts";
import { isEventDefinition, readTrigger } from "./triggers.ts";
import { refuseUnsupported } from "./unsupported.ts";
import { readUserTask } from "./user-task.ts";

export const documentationOf = (element: XmlElement) => child(element, "documentation")?.text.trim() || undefined;

export function readElement(reader: Reader, element: XmlElement): Element {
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

export function readNode(reader: Reader, element: XmlElement): FlowNode | undefined {
  const common = () => {
    refuseUnsupported(reader, element);
    return {
      ...readElement(reader, element),
      ...{ incoming: [], outgoing: [], boundaries: [] },
      documentation: documentationOf(element),
      async: readAsync(reader, element),
      jobPriority: reader.expression(element, vendorAttribute(element, "jobPriority")),
    };
  };
  const requiredTrigger = (allowed: Trigger["kind"][]) =>
    element.children.some(isEventDefinition)
      ? readTrigger(reader, element, allowed)
      : reader.error("invalid-attribute", element, "eventDefinition", "This event does not say what it waits for.");
  const type = element.name;
  switch (type) {
    case "startEvent": {
      const trigger = readTrigger(reader, element, ["timer"]);
      return {
        ...common(),
        type,
        trigger,
        initiator: vendorAttribute(element, "initiator"),
        form: readForm(reader, element),
      };
    }
    case "endEvent":
      readTrigger(reader, element, []);
      return { ...common(), type, outcome: readOutcome(reader, element) };
    case "intermediateCatchEvent": {
      const trigger = requiredTrigger(["timer"]);
      return trigger && { ...common(), type, trigger };
    }
    case "boundaryEvent": {
      const trigger = requiredTrigger(["timer", "error"]);
      const interrupting = trigger?.kind === "error" || attribute(element, "cancelActivity") !== "false";
      return trigger && { ...common(), type, trigger, interrupting };
    }
    case "serviceTask": {
      const service = readService(reader, element);
      return service && { ...common(), type, multiInstance: readMultiInstance(reader, element), ...service };
    }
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
