import { scheduleOf, withoutVariables } from "../../time/timer.ts";
import { attribute, child, namespaces, vendorAttribute } from "../namespaces.ts";
import type { BpmnError, Timer, Trigger } from "../triggers.ts";
import type { XmlElement } from "../xml.ts";
import type { Reader } from "./reader.ts";

export const isEventDefinition = ({ uri, name }: XmlElement) =>
  uri === namespaces.bpmn && name.endsWith("EventDefinition");

/** `allowed` lists the kinds that may stand in this place. */
export function readTrigger(reader: Reader, event: XmlElement, allowed: Trigger["kind"][]): Trigger | undefined {
  const [definition, second] = event.children.filter(isEventDefinition);
  if (!definition) return undefined;
  if (second) return reader.unsupported(second, "An event with several definitions");
  const kind = allowed.find((each) => definition.name === `${each}EventDefinition`);
  if (kind === "timer") return readTimer(reader, definition, event);
  if (kind === "error") return readError(reader, definition);
  return reader.unsupported(definition, `<${definition.name}>`);
}

function readTimer(reader: Reader, definition: XmlElement, event: XmlElement): Timer | undefined {
  const element = ["timeDate", "timeDuration", "timeCycle"]
    .map((name) => child(definition, name))
    .find((each) => each?.text.trim());
  if (!element) {
    return reader.error(
      "invalid-attribute",
      definition,
      "timer",
      "A timer needs a timeDate, timeDuration or timeCycle.",
    );
  }
  const when = reader.expression(element, element.text);
  if (!when) return undefined;
  const endDate = reader.expression(element, vendorAttribute(element, "endDate"));
  const timer: Timer = { kind: "timer", when, repeats: element.name === "timeCycle", endDate };
  // A start timer is set when it is deployed, with no variables to read.
  if (event.name === "startEvent" || [when, endDate ?? when].every(({ fixedText }) => fixedText)) {
    reader.check(element, element.name, () =>
      scheduleOf(timer, withoutVariables, { now: new Date(), timeZone: "UTC" }),
    );
  }
  return timer;
}

function readError(reader: Reader, definition: XmlElement): BpmnError {
  const ref = attribute(definition, "errorRef");
  const declared = reader.declared("error", ref);
  return {
    kind: "error",
    // As in Flowable, a reference to nothing is the code itself.
    code: declared ? attribute(declared, "errorCode") : ref,
    codeVariable: vendorAttribute(definition, "errorCodeVariable") ?? vendorAttribute(definition, "errorVariableName"),
    messageVariable: vendorAttribute(definition, "errorMessageVariable"),
  };
}
