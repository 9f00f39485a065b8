import { endOutcomes, outcomeCodec, repeatableCodec } from "../../model/extensions/attributes.ts";
import { standardNameOf } from "../../model/extensions/logic.ts";
import type { Element, EndEvent, FlowNode, SubProcess } from "../../model/graph.ts";
import type { XmlElement } from "../../xml/document.ts";
import { attribute, child, vendorAttribute } from "../../xml/namespaces.ts";
import { readAsync, readPriority } from "./async.ts";
import { readCall } from "./call-activity.ts";
import { readGuards } from "./component.ts";
import { readData } from "./data-objects.ts";
import { readStartForm } from "./form.ts";
import { readExecutionListeners } from "./listeners.ts";
import { readParameters } from "./mappings.ts";
import { readMultiInstance } from "./multi-instance.ts";
import { readCopy } from "./policy.ts";
import type { Reader } from "./reader.ts";
import { readImplementation, readWork } from "./service-task.ts";
import { definitionOf, type EventPlace, isEventDefinition, readMessage, readTrigger } from "./triggers.ts";
import { refuseUnsupported, refuseUnsupportedExtensions } from "./unsupported.ts";
import { readUserTask } from "./user-task.ts";

export const documentationOf = (element: XmlElement) => child(element, "documentation")?.text.trim() || undefined;

export function readElement(reader: Reader, element: XmlElement): Element {
  const id = attribute(element, "id");
  // Nothing refers to these two, and both peers take them without.
  const needsNone = element.name === "sequenceFlow" || attribute(element, "triggeredByEvent") === "true";
  if (!id && !needsNone) reader.error("missing-id", element, element.tag, `<${element.tag}> has no id.`);
  return {
    id: id ?? `${element.name}@${element.start}`,
    name: attribute(element, "name"),
    line: element.line,
    executionListeners: readExecutionListeners(reader, element),
  };
}

// No object here starts with a spread: Node.js 20 is slow to add to one that began as a copy of another.
export function readNode(reader: Reader, element: XmlElement, parent: SubProcess | undefined): FlowNode | undefined {
  const common = () => {
    if (element.name === "subProcess" || element.name === "transaction") refuseUnsupportedExtensions(reader, element);
    else refuseUnsupported(reader, element);
    return {
      parent,
      ...readElement(reader, element),
      incoming: [],
      outgoing: [],
      boundaries: [],
      documentation: documentationOf(element),
      async: readAsync(reader, element),
      jobPriority: readPriority(reader, element, "jobPriority"),
      inputs: readParameters(reader, element, "input"),
      outputs: readParameters(reader, element, "output"),
      isForCompensation: attribute(element, "isForCompensation") === "true",
      repeatable: repeatableCodec.read(element),
    };
  };
  const activity = () =>
    Object.assign(common(), {
      multiInstance: readMultiInstance(reader, element),
      skip: reader.expression(element, vendorAttribute(element, "skipExpression")),
      ...readGuards(reader, element),
    });
  const caught = (place: EventPlace) => {
    if (element.children.some(isEventDefinition)) return readTrigger(reader, element, place);
    // Flowable's own kinds of event are extensions, and are refused by name.
    refuseUnsupportedExtensions(reader, element);
    return reader.error("invalid-attribute", element, "eventDefinition", "It has none of BPMN's event definitions.");
  };
  const type = standardNameOf(element);
  switch (type) {
    case "startEvent": {
      const place = parent ? "a subprocess's start event" : "a process's start event";
      const trigger = parent?.triggeredByEvent
        ? caught("an event subprocess's start event")
        : readTrigger(reader, element, place);
      if (!trigger && (parent?.triggeredByEvent || element.children.some(isEventDefinition))) return undefined;
      const interrupting = attribute(element, "isInterrupting") !== "false";
      return {
        type,
        ...common(),
        trigger,
        interrupting,
        initiator: vendorAttribute(element, "initiator"),
        ...readStartForm(reader, element),
      };
    }
    case "endEvent":
      return {
        type,
        ...common(),
        ...readThrow(reader, element, "an end event"),
        outcome: readOutcome(reader, element),
      };
    case "intermediateThrowEvent":
      return { type, ...common(), ...readThrow(reader, element, "a throw event") };
    case "intermediateCatchEvent": {
      const trigger = caught("a catch event");
      return (
        trigger && {
          type,
          ...common(),
          trigger,
          skip: reader.expression(element, vendorAttribute(element, "skipExpression")),
        }
      );
    }
    case "boundaryEvent": {
      const trigger = caught("a boundary event");
      const interrupting =
        trigger?.kind === "error" || trigger?.kind === "cancel" || attribute(element, "cancelActivity") !== "false";
      return trigger && { type, ...common(), trigger, interrupting };
    }
    case "userTask": {
      const task = { type, ...activity(), ...readUserTask(reader, element) };
      task.name = task.title?.plainText ?? task.name;
      return task;
    }
    case "serviceTask":
    case "sendTask":
    case "scriptTask":
    case "businessRuleTask": {
      const work = readWork(reader, element);
      return work && { type, ...activity(), ...work };
    }
    case "receiveTask":
      return {
        type,
        ...activity(),
        trigger: attribute(element, "messageRef") ? readMessage(reader, element, { hasVariables: true }) : undefined,
      };
    case "subProcess":
    case "transaction": {
      const kind = {
        isTransaction: type === "transaction",
        triggeredByEvent: attribute(element, "triggeredByEvent") === "true",
      };
      return { type: "subProcess", ...activity(), ...kind, children: [], data: readData(reader, element) };
    }
    case "callActivity": {
      const call = readCall(reader, element);
      const node = call && { type, ...activity(), ...call };
      // Flowable's job at the end of each called process.
      if (node && vendorAttribute(element, "completeAsync") === "true") (node.multiInstance ?? node).async.leave = true;
      return node;
    }
    case "task":
    case "manualTask":
      return { type, ...activity(), copy: readCopy(reader, element) };
    case "complexGateway": {
      const activation = reader.condition(child(element, "activationCondition"));
      if (activation) return { type, ...common(), activation };
      reader.warn(
        "ignored",
        element,
        type,
        "With no activationCondition it works as an exclusive gateway, as in Flowable.",
      );
      return { type: "exclusiveGateway", ...common() };
    }
    case "eventBasedGateway":
      if (attribute(element, "instantiate") === "true")
        return reader.unsupported(element, "An event gateway that starts a process");
      return { type, ...common() };
    case "exclusiveGateway":
    case "parallelGateway":
    case "inclusiveGateway":
      return { type, ...common() };
    default:
      return reader.unsupported(element, `<${type}>`);
  }
}

function readThrow(reader: Reader, event: XmlElement, place: EventPlace): Pick<EndEvent, "trigger" | "implementation"> {
  const trigger = readTrigger(reader, event, place);
  const definition = definitionOf(reader, event);
  if (trigger?.kind !== "message" || !definition) return { trigger };
  const implementation = readImplementation(reader, definition, event) ?? readImplementation(reader, event);
  if (!implementation)
    reader.warn("ignored", definition, definition.name, "Nothing is named to send this message, so it is only passed.");
  return { trigger, implementation };
}

function readOutcome(reader: Reader, end: XmlElement): EndEvent["outcome"] {
  const written = outcomeCodec.read(end);
  const outcome = endOutcomes.find((each) => each === written);
  if (outcome || !written) return outcome;
  const message = `The outcome "${written}" is not approved, rejected or completed.`;
  return reader.error("invalid-attribute", end, outcomeCodec.name, message);
}
