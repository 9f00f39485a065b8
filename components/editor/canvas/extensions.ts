import { type ElementCodec, jsonIn } from "@/engine/model/extensions/codec.ts";
import type { XmlElement } from "@/engine/xml/document.ts";
import { attributesOf, type Markup } from "@/engine/xml/markup.ts";
import { namespaces } from "@/engine/xml/namespaces.ts";
import { type Moddle, type Part, partOf, partsOf } from "./moddle.ts";

// Carries our extensions between moddle's objects and their codecs, which read and write plain XML elements.

/** In the order that the engine looks for an attribute. Inside the editor these are their prefixes, whatever the file's are. */
export const vendors = ["countersign", "flowable", "activiti", "camunda"] as const;
export type Vendor = (typeof vendors)[number];

type Recognizer = Pick<ElementCodec<never>, "is">;

function resolved(qualified: string): { uri: string; name: string } {
  const vendor = vendors.find((each) => qualified.startsWith(`${each}:`));
  return vendor ? { uri: namespaces[vendor], name: qualified.slice(vendor.length + 1) } : { uri: "", name: qualified };
}

/** An extension with all that it holds, or a BPMN element with its extension attributes. It has no place in a text. */
export function asXml(part: Part): XmlElement {
  const written = Object.entries({ ...part, ...part.$attrs }).filter(([key]) => !key.startsWith("$"));
  return {
    uri: resolved(part.$type).uri,
    name: part.$type.replace(/^.*:/, ""),
    tag: part.$type,
    attributes: written.flatMap(([key, value]) => (typeof value === "string" ? { ...resolved(key), value } : [])),
    declares: [],
    children: (part.$children ?? []).map(asXml),
    text: part.$body ?? "",
    line: 0,
    start: 0,
    end: 0,
  };
}

/** What a codec wrote. */
export function asPart(moddle: Moddle, markup: Markup): Part {
  const { tag, content } = markup;
  const part = moddle.createAny(tag, namespaces.countersign, Object.fromEntries(attributesOf(markup)));
  if (typeof content === "string") part.$body = content;
  else part.$children = content.map((child) => Object.assign(asPart(moddle, child), { $parent: part }));
  return part;
}

export const allExtensionsOf = (part: Part) => partsOf(partOf(part, "extensionElements"), "values");

/** By name, in any vendor's namespace. */
export const extensionsOf = (part: Part, name: string) =>
  allExtensionsOf(part).filter(({ $type }) => vendors.some((vendor) => $type === `${vendor}:${name}`));

export const partsFor = (part: Part, codec: Recognizer) =>
  allExtensionsOf(part).filter((each) => codec.is(asXml(each)));

/** The extension that the engine would read with this codec. */
export const extensionFor = (part: Part, codec: Recognizer) => allExtensionsOf(part).map(asXml).find(codec.is);

/** Unchecked, and undefined if there is none or it is no JSON object: the checks say so, and it stays until it is replaced. */
export function jsonFor<Value extends object>(part: Part, codec: Recognizer): Value | undefined {
  const element = extensionFor(part, codec);
  const value = element && jsonIn(element);
  return value && typeof value === "object" ? (value as Value) : undefined;
}
