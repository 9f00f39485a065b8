import { parseJson } from "../../base/json.ts";
import { typed } from "../../base/value.ts";
import { toDate } from "../../expressions/calendar.ts";
import { toDouble, toLong } from "../../expressions/operand.ts";
import type { DataObject } from "../../model/graph.ts";
import type { XmlElement } from "../../xml/document.ts";
import { attribute, children, extensions } from "../../xml/namespaces.ts";
import type { Reader } from "./reader.ts";

const readers = new Map<string, (text: string) => unknown>([
  ["string", (text) => text],
  ["boolean", (text) => text.toLowerCase() === "true"],
  ["int", (text) => Number(toLong(text))],
  ["long", toLong],
  ["double", toDouble],
  ["datetime", (text) => toDate(text, { now: new Date(0), timeZone: "UTC" })],
  ["json", parseJson],
]);

/** In Flowable a data object with a type or a value is a variable of its scope. Any other is only drawn. */
export function readData(reader: Reader, container: XmlElement): Map<string, DataObject> {
  const data = new Map<string, DataObject>();
  for (const object of children(container, "dataObject")) {
    const name = attribute(object, "name");
    const type = attribute(object, "itemSubjectRef")?.split(":").at(-1) ?? "";
    const text = extensions(object, "value")[0]?.text.trim();
    if (!name || !(text || readers.has(type))) continue;
    try {
      const value = typed(name, text ? (readers.get(type)?.(text) ?? text) : null);
      data.set(name, value.type === "Date" ? { ...value, dateText: text } : value);
    } catch {
      reader
        .for(attribute(object, "id"))
        .error("invalid-attribute", object, "value", `Its value is not of the type ${type}.`);
    }
  }
  return data;
}
