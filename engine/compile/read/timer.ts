import { scheduleOf, withoutVariables } from "../../model/timer.ts";
import type { Timer } from "../../model/triggers.ts";
import type { XmlElement } from "../../xml/document.ts";
import { child, vendorAttribute } from "../../xml/namespaces.ts";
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
  const timer: Timer = { kind: "timer", when, repeats: element.name === "timeCycle", endDate };
  if (!hasVariables || [when, endDate ?? when].every(({ fixedText }) => fixedText)) {
    reader.check(element, element.name, () =>
      scheduleOf(timer, withoutVariables, { now: new Date(), timeZone: "UTC" }),
    );
  }
  return timer;
}
