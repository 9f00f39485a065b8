import type { Notation } from "../../expressions/schedule.ts";
import { scheduleOf, withoutVariables } from "../../model/timer.ts";
import type { Timer } from "../../model/triggers.ts";
import type { XmlElement } from "../../xml/document.ts";
import { attribute, child, vendorAttribute } from "../../xml/namespaces.ts";
import type { Reader } from "./reader.ts";

/** A process's start timer is set when it is deployed, so it has no variables to read. */
export function readTimer(
  reader: Reader,
  definition: XmlElement,
  { hasVariables }: { hasVariables: boolean },
): Timer | undefined {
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
  const notation = notationOf(reader);
  const timer: Timer = { kind: "timer", when, repeats: element.name === "timeCycle", endDate, notation };
  if (hasVariables && !when.fixedText) return timer;
  // An end that comes from a variable cannot be checked yet.
  const known = hasVariables && !endDate?.fixedText ? { ...timer, endDate: undefined } : timer;
  const errors = reader.findings.length;
  reader.check(element, element.name, () => scheduleOf(known, withoutVariables, { now: new Date(), timeZone: "UTC" }));
  // A file with a fault is refused, so only a stored version gets further. It keeps the weekdays that it has run by.
  return reader.findings.length > errors ? { ...timer, notation: { ...notation, weekdays: "quartz" } } : timer;
}

function notationOf({ dialect, root }: Reader): Notation {
  // Camunda Modeler notes the release that a file is for.
  const release = attribute(root, "executionPlatformVersion", "http://camunda.org/schema/modeler/1.0");
  const [major = 0, minor = 0] = release?.split(".").map(Number) ?? [];
  const ofRelease = major > 7 || minor >= 24 ? "spring" : "quartz";
  const ofDialect = dialect.name === "camunda" ? "either" : "quartz";
  return {
    weekdays: major >= 7 && dialect.name !== "flowable" ? ofRelease : ofDialect,
    countsBack: dialect.cyclesCountBack as Notation["countsBack"],
    firesAtLastEnd: dialect.cyclesFireAtLastEnd,
  };
}
