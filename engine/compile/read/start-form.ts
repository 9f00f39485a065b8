import type { StartEvent } from "../../model/graph.ts";
import type { XmlElement } from "../../xml/document.ts";
import { attribute, namespaces } from "../../xml/namespaces.ts";
import { readForm } from "./form.ts";
import type { Reader } from "./reader.ts";

export function readStartForm(
  reader: Reader,
  event: XmlElement,
): Pick<StartEvent, "form" | "titleField" | "summaryFields"> {
  const form = readForm(reader, event);
  const titleField = attribute(event, "titleField", namespaces.countersign);
  const summaryFields = attribute(event, "summaryFields", namespaces.countersign)?.split(/\s+/);
  const fieldNamed = (name: string) => form.find((field) => field.name === name);
  const warn = (name: string, message: string) => reader.warn("ignored", event, name, message);
  if (titleField && !/^(text|long-text|choice)$/.test(fieldNamed(titleField)?.type ?? ""))
    warn(titleField, `The title field "${titleField}" is not a text or a choice of the start form.`);
  for (const [index, name] of (summaryFields ?? []).entries()) {
    if (!fieldNamed(name)) warn(name, `The summary field "${name}" is not on the start form.`);
    else if (index >= 3) warn(name, `A summary has three fields, so "${name}" shows only in place of an empty one.`);
  }
  return { form, titleField, summaryFields };
}
