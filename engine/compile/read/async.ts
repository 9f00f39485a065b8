import { toLong } from "../../expressions/operand.ts";
import { toRetryCycle } from "../../expressions/retry-cycle.ts";
import type { Async } from "../../model/graph.ts";
import type { XmlElement } from "../../xml/document.ts";
import { extensions, vendorAttribute } from "../../xml/namespaces.ts";
import type { Reader } from "./reader.ts";

export function readAsync(reader: Reader, element: XmlElement): Async {
  const isSet = (name: string) => vendorAttribute(element, name) === "true";
  const [cycle] = extensions(element, "failedJobRetryTimeCycle");
  const retryCycle = cycle && reader.expression(cycle, cycle.text);
  const fixed = retryCycle?.fixedText;
  if (cycle && fixed) reader.check(cycle, "failedJobRetryTimeCycle", () => toRetryCycle(fixed));
  return {
    before: isSet("async") || isSet("asyncBefore"),
    leave: isSet("asyncLeave"),
    after: isSet("asyncAfter"),
    retryCycle,
  };
}

export function readPriority(reader: Reader, element: XmlElement, name: "jobPriority" | "taskPriority") {
  const priority = reader.expression(element, vendorAttribute(element, name));
  const fixed = priority?.fixedText;
  if (fixed) reader.check(element, name, () => toLong(fixed));
  return priority;
}
