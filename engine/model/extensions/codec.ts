import type { z } from "zod";
import type { XmlElement } from "../../xml/document.ts";
import { element, type Markup } from "../../xml/markup.ts";
import { children, namespaces } from "../../xml/namespaces.ts";

// A codec holds the names, defaults, reading and writing of one extension in urn:countersign:bpmn. The compiler, the
// cards, the edits of a file and the diagram editor all go through it, and each decides what a fault means there.
// Everything in this folder runs in the browser too.

/** For a child of `extensionElements`. */
export interface ElementCodec<Value> {
  name: string;
  is(extension: XmlElement): boolean;
  /** Undefined if there is nothing to say. */
  write(value: Value): Markup | undefined;
}

/** Lets a caller see which attributes a codec reads. */
export type AttributeReader = (element: XmlElement, name: string) => string | undefined;

export const qualified = (name: string) => `countersign:${name}`;

export const ourElement: typeof element = (name, ...rest) => element(qualified(name), ...rest);

export const isOurs = (name: string) => (each: XmlElement) => each.name === name && each.uri === namespaces.countersign;

/** Those of an element's extensions that a codec reads, in the order written. */
export const extensionsIn = (owner: XmlElement, codec: Pick<ElementCodec<never>, "is">) =>
  children(owner, "extensionElements").flatMap((holder) => holder.children.filter(codec.is));

/** Undefined if its text is no JSON. */
export function jsonIn({ text }: XmlElement): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** For an element whose text is JSON. It is written unchecked, since a draft is saved while it is being filled in. */
export function jsonCodec<Schema extends z.ZodType>(name: string, schema: Schema) {
  return {
    name,
    schema,
    is: isOurs(name),
    /** Throws what `faultsIn` puts into words. */
    read: ({ text }: XmlElement): z.output<Schema> => schema.parse(JSON.parse(text)),
    write: (value: object | undefined) => value && ourElement(name, {}, JSON.stringify(value)),
  };
}
