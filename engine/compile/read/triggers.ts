import { limits } from "../../base/limits.ts";
import { toText } from "../../expressions/operand.ts";
import { withoutVariables } from "../../model/timer.ts";
import type { Condition, Fault, Message, Signal, Trigger } from "../../model/triggers.ts";
import type { XmlElement } from "../../xml/document.ts";
import { attribute, child, namespaces, vendorAttribute } from "../../xml/namespaces.ts";
import { fixed } from "./listeners.ts";
import { readKeyMapping, readPassings } from "./mappings.ts";
import type { Reader } from "./reader.ts";
import { readTimer } from "./timer.ts";

const caught: Trigger["kind"][] = ["timer", "message", "signal", "conditional"];

/** The places where BPMN allows each kind of event definition. */
const allowed = {
  "a process's start event": caught,
  "a subprocess's start event": [],
  "an event subprocess's start event": [...caught, "error", "escalation", "compensate"],
  "a catch event": [...caught, "link"],
  "a boundary event": [...caught, "error", "escalation", "cancel", "compensate"],
  "a throw event": ["message", "signal", "escalation", "link", "compensate"],
  "an end event": ["message", "signal", "error", "escalation", "cancel", "compensate", "terminate"],
} satisfies Record<string, Trigger["kind"][]>;

export type EventPlace = keyof typeof allowed;

export const isEventDefinition = ({ uri, name }: XmlElement) =>
  uri === namespaces.bpmn && (name.endsWith("EventDefinition") || name === "eventDefinitionRef");

export function definitionOf(reader: Reader, event: XmlElement): XmlElement | undefined {
  const definition = event.children.find(isEventDefinition);
  if (definition?.name !== "eventDefinitionRef") return definition;
  return reader.withId(definition.text.trim())[0] ?? definition;
}

export function readTrigger(reader: Reader, event: XmlElement, place: EventPlace): Trigger | undefined {
  const [, second] = event.children.filter(isEventDefinition);
  if (second) return reader.unsupported(second, "An event with several definitions");
  const definition = definitionOf(reader, event);
  if (!definition) return undefined;
  const kind = allowed[place].find((each) => definition.name === `${each}EventDefinition`);
  const isThrown = place === "a throw event" || place === "an end event";
  const hasVariables = place !== "a process's start event";
  const isSet = (name: string) => vendorAttribute(definition, name) === "true";
  switch (kind) {
    case "timer":
      return readTimer(reader, definition, { hasVariables });
    case "message":
      // A message that is thrown goes nowhere by its name.
      return isThrown ? { kind, name: fixed("") } : readMessage(reader, definition, { hasVariables });
    case "signal":
      return readSignal(reader, definition, { hasVariables });
    case "conditional":
      return readCondition(reader, definition);
    case "error": {
      const fault = readFault(reader, definition, kind, isThrown);
      return fault && { ...fault, payload: readPassings(reader, event, isThrown ? "out" : "in") };
    }
    case "escalation":
      return readFault(reader, definition, kind, isThrown);
    case "link":
      return { kind, name: attribute(definition, "name") ?? attribute(event, "name") ?? "" };
    case "terminate":
      return { kind, reach: isSet("terminateAll") ? "request" : isSet("terminateMultiInstance") ? "loop" : "scope" };
    case "cancel":
      return { kind };
    case "compensate":
      return { kind, activity: attribute(definition, "activityRef") };
    default:
      return reader.error(
        "invalid-structure",
        definition,
        definition.name,
        `<${definition.name}> cannot stand in ${place}.`,
      );
  }
}

/** A process's start event listens from its deployment on, so it has no variables to read. */
type Setting = { hasVariables: boolean };

/** By the declared message's or signal's name, or by Flowable's attribute for one that is worked out. */
function readName(reader: Reader, holder: XmlElement, kind: "message" | "signal", { hasVariables }: Setting) {
  const ref = attribute(holder, `${kind}Ref`);
  const declared = reader.declared(kind, ref);
  const written =
    vendorAttribute(holder, `${kind}Expression`) ??
    vendorAttribute(holder, `${kind}Name`) ??
    (declared && attribute(declared, "name"));
  if (!written) {
    const problem = !ref
      ? `It names no ${kind}.`
      : declared
        ? `The ${kind} "${ref}" has no name.`
        : `The file has no ${kind} "${ref}".`;
    reader.error("broken-reference", holder, ref ?? kind, problem);
  }
  const expression = reader.expression(holder, written);
  if (expression && !expression.fixedText && !hasVariables && kind === "message" && reader.dialect.refusesLooseEnds)
    reader.error(
      "invalid-attribute",
      holder,
      "name",
      "The name of a message that starts a process cannot be an expression.",
    );
  const name =
    expression && !hasVariables
      ? reader.check(holder, "name", () => fixed(withoutVariables(expression, toText)))
      : expression;
  if ((name?.fixedText?.length ?? 0) > limits.idLength) {
    reader.error(
      "invalid-attribute",
      holder,
      "name",
      `A ${kind}'s name can have at most ${limits.idLength} characters.`,
    );
  }
  return { name, declared };
}

export function readMessage(reader: Reader, holder: XmlElement, setting: Setting): Message | undefined {
  const { name } = readName(reader, holder, "message", setting);
  return name && { kind: "message", name };
}

function readSignal(reader: Reader, definition: XmlElement, setting: Setting): Signal | undefined {
  const { name, declared } = readName(reader, definition, "signal", setting);
  const isLocal = Boolean(declared && vendorAttribute(declared, "scope") === "processInstance");
  const isAsync = vendorAttribute(definition, "async") === "true";
  const payload = readPassings(reader, definition, "in");
  return name && { kind: "signal", name, isLocal, isAsync, payload, businessKey: readKeyMapping(reader, definition) };
}

function readCondition(reader: Reader, definition: XmlElement): Condition | undefined {
  const element = child(definition, "condition");
  const condition = reader.condition(element);
  if (!element?.text.trim() && !condition)
    reader.error("invalid-attribute", definition, "condition", "A conditional event needs a condition.");
  const variableEvents = (vendorAttribute(definition, "variableEvents") ?? "").split(/[\s,]+/).filter(Boolean);
  const unknown = variableEvents.find((each) => !["create", "update", "delete"].includes(each));
  if (unknown)
    reader.error("invalid-attribute", definition, "variableEvents", `"${unknown}" is not create, update or delete.`);
  return (
    condition && {
      kind: "conditional",
      condition,
      variableName: vendorAttribute(definition, "variableName"),
      variableEvents,
    }
  );
}

export function readFault(
  reader: Reader,
  definition: XmlElement,
  kind: Fault["kind"],
  isThrown: boolean,
): Fault | undefined {
  const ref = attribute(definition, `${kind}Ref`);
  const declared = reader.declared(kind, ref);
  if (ref && !declared && kind === "escalation" && reader.dialect.refusesLooseEnds)
    return reader.error("broken-reference", definition, ref, `The file has no escalation "${ref}".`);
  // A reference that names no declared element is taken as the code itself.
  const code = vendorAttribute(definition, `${kind}Code`) ?? (declared ? attribute(declared, `${kind}Code`) : ref);
  if (isThrown && !code)
    return reader.error("invalid-attribute", definition, `${kind}Code`, `A thrown ${kind} needs a code.`);
  return {
    kind,
    code,
    message: declared && isThrown ? reader.expression(declared, vendorAttribute(declared, "errorMessage")) : undefined,
    codeVariable:
      vendorAttribute(definition, `${kind}CodeVariable`) ?? vendorAttribute(definition, "errorVariableName"),
    messageVariable: vendorAttribute(definition, "errorMessageVariable"),
    payload: [],
  };
}
