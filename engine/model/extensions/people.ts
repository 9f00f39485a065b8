import type { XmlElement } from "../../xml/document.ts";
import { attribute, isVendor } from "../../xml/namespaces.ts";
import type { ApproverSource } from "../graph.ts";
import { type AttributeReader, ourElement } from "./codec.ts";

/** How many managers up a step can ask. */
export const mostLevels = 20;

/** One entry of a list of people. `source` is as written, also with a `fault`, so that an editor loses nothing. */
export interface WrittenSource {
  element: XmlElement;
  source: ApproverSource;
  fault?: "kind" | "ref" | "levels";
}

function readSource(element: XmlElement, text: AttributeReader): Omit<WrittenSource, "element"> {
  const { name: kind } = element;
  if (kind === "manager" || kind === "department-head" || kind === "chosen") return { source: { kind } };
  if (kind === "managers") {
    const written = text(element, "levels") ?? "";
    const levels = Number(written);
    const isInRange = /^[1-9]\d*$/.test(written) && levels <= mostLevels;
    return { source: { kind, levels }, fault: isInRange ? undefined : "levels" };
  }
  const id = text(element, "ref") ?? "";
  if (kind === "person" || kind === "group" || kind === "field")
    return { source: { kind, id }, fault: id ? undefined : "ref" };
  return { source: { kind, id } as ApproverSource, fault: "kind" };
}

const sourceMarkup = (source: ApproverSource) =>
  ourElement(source.kind, {
    ref: "id" in source ? source.id : undefined,
    levels: "levels" in source ? source.levels : undefined,
  });

function peopleCodec(name: string) {
  return {
    name,
    /** A peer's namespace will do too. */
    is: (list: XmlElement) => list.name === name && isVendor(list),
    read: (list: XmlElement, text: AttributeReader = attribute): WrittenSource[] =>
      list.children.map((element) => ({ element, ...readSource(element, text) })),
    write: (sources: ApproverSource[] | undefined) => sources && ourElement(name, {}, sources.map(sourceMarkup)),
  };
}

/** `<countersign:approvers>` on a user task: whom it asks, in place of its own assignee or collection. */
export const approversCodec = peopleCodec("approvers");

/** `<countersign:copy>` on a plain task: who gets a copy of the request. */
export const copyCodec = peopleCodec("copy");
