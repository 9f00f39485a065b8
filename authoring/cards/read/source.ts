import type { z } from "zod";
import type { AttributeCodec } from "../../../engine/model/extensions/attributes.ts";
import { type AttributeReader, isOurs, jsonIn } from "../../../engine/model/extensions/codec.ts";
import type { XmlAttribute, XmlElement } from "../../../engine/xml/document.ts";
import { attribute, children, isVendor, namespaces } from "../../../engine/xml/namespaces.ts";

/** Why a file has no cards. `subject` is the tag, attribute or text at fault. */
export interface Obstacle {
  reason:
    | "unreadable"
    | "processes"
    | "dialect"
    | "element"
    | "setting"
    | "label"
    | "expression"
    | "shape"
    | "size"
    | "form"
    | "call"
    | "default"
    | "condition";
  elementId?: string;
  /** The element's name, if it has one. */
  name?: string;
  subject: string;
}

export class Obstructed extends Error {
  readonly obstacle: Obstacle;

  constructor(reason: Obstacle["reason"], at: XmlElement, subject = "") {
    super(reason);
    this.obstacle = obstacleAt(reason, at, subject);
  }
}

export const obstacleAt = (reason: Obstacle["reason"], at: XmlElement, subject = ""): Obstacle => ({
  reason,
  subject,
  elementId: attribute(at, "id"),
  name: attribute(at, "name"),
});

/**
 * Notes each element and attribute that is read. Writing cards back would drop whatever is left, so that is an obstacle,
 * whether or not anyone thought of it.
 */
export class Source {
  readonly #read = new Set<XmlElement | XmlAttribute>();

  take<Element extends XmlElement | undefined>(element: Element): Element {
    if (element) this.#read.add(element);
    return element;
  }

  child(element: XmlElement | undefined, name: string): XmlElement | undefined {
    return this.take(element && children(element, name)[0]);
  }

  /** In our namespace or a peer's. */
  extensions(element: XmlElement, name: string, most = 1): XmlElement[] {
    const all = this.child(element, "extensionElements")?.children ?? [];
    return all
      .filter((each) => each.name === name && isVendor(each))
      .slice(0, most)
      .map((each) => this.take(each));
  }

  /** The first extension of ours with a codec's name. */
  own(element: XmlElement, { name }: { name: string }): XmlElement | undefined {
    const all = this.child(element, "extensionElements")?.children ?? [];
    return this.take(all.find(isOurs(name)));
  }

  text(element: XmlElement | undefined, name: string, uri: string | typeof isVendor = ""): string {
    const found = element?.attributes.find(
      (each) => each.name === name && (typeof uri === "string" ? each.uri === uri : uri(each)),
    );
    if (found) this.#read.add(found);
    return found?.value.trim() ?? "";
  }

  /** For a codec to read an element's attributes with. */
  readonly attribute: AttributeReader = (element, name) => this.text(element, name) || undefined;

  ownAttribute<Value>(element: XmlElement, codec: AttributeCodec<Value>): Value {
    return codec.parse(this.text(element, codec.name, namespaces.countersign));
  }

  /** For an attribute that a codec has read, and that no card can hold. */
  leave(element: XmlElement, name: string): void {
    for (const each of element.attributes) if (each.name === name) this.#read.delete(each);
  }

  /** Reads an attribute only if it has this value. */
  has(element: XmlElement | undefined, name: string, value: string, uri: string | typeof isVendor = ""): boolean {
    const found = element?.attributes.some((each) => each.name === name && each.value.trim() === value);
    return Boolean(found) && this.text(element, name, uri) === value;
  }

  leftIn(element: XmlElement, owner = element): Obstacle[] {
    const isIdle = ({ uri, name, value }: XmlAttribute) =>
      !value.trim() || uri === "http://www.w3.org/2001/XMLSchema-instance" || (name === "id" && !uri);
    const attributes = element.attributes.filter((each) => !this.#read.has(each) && !isIdle(each));
    return [
      ...attributes.map(({ name }) => obstacleAt(name === "name" ? "label" : "setting", owner, name)),
      ...element.children.flatMap((each) => {
        const next = element.name === "process" && attribute(each, "id") ? each : owner;
        if (this.#read.has(each) || each.name === "extensionElements") return this.leftIn(each, next);
        // These only repeat what the sequence flows say.
        if (each.name === "incoming" || each.name === "outgoing") return [];
        return obstacleAt(next === each ? "shape" : "setting", next, each.name);
      }),
    ];
  }
}

/** Undoes `literal`. A text with a live expression in it is no plain text. */
export function plain(text: string, at: XmlElement): string {
  if (/(?<!\\)[$#]\{/.test(text)) throw new Obstructed("expression", at, text);
  return text.replace(/\\([$#]\{)/g, "$1");
}

/**
 * The JSON in an element. Values that are blank or out of range pass, and come back as they are written, since a draft
 * is saved while it is typed. Any other fault is an obstacle.
 */
export function draftJsonIn<Schema extends z.ZodType>(
  schema: Schema,
  element: XmlElement,
  at: XmlElement,
): z.input<Schema> {
  const written = jsonIn(element);
  if (written === undefined) throw new Obstructed("setting", at, element.name);
  const { error } = schema.safeParse(written, { reportInput: true });
  if (error && !error.issues.every(isUnfinished)) throw new Obstructed("setting", at, element.name);
  return written as z.input<Schema>;
}

function isUnfinished(issue: z.core.$ZodIssue): boolean {
  if (issue.code === "invalid_union") return issue.errors.some((issues) => issues.every(isUnfinished));
  if (issue.code === "invalid_type") {
    const { expected, input } = issue;
    // JSON has null for NaN.
    const isNumber = /^(number|int)$/.test(expected) && (input === null || typeof input === "number");
    return isNumber || (expected === "string" && input === undefined && issue.path.length === 1);
  }
  return ["too_small", "too_big", "invalid_format", "custom"].includes(issue.code);
}
