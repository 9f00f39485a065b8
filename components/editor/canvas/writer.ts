import type Modeler from "bpmn-js/lib/Modeler";
import type { Element } from "bpmn-js/lib/model/Types";
import type { AttributeCodec } from "@/engine/model/extensions/attributes.ts";
import type { ElementCodec } from "@/engine/model/extensions/codec.ts";
import { namespaces } from "@/engine/xml/namespaces.ts";
import { allExtensionsOf, asPart, partsFor, type Vendor, vendors } from "./extensions.ts";
import type { OpenFile } from "./file.ts";
import { closest, type Part, partOf } from "./moddle.ts";
import { service } from "./modeler.ts";

const keyOf = (part: Part, name: string) =>
  vendors.map((vendor) => `${vendor}:${name}`).find((key) => part.get(key) !== undefined);

export const settingOf = (part: Part | undefined, name: string) => {
  const key = part && keyOf(part, name);
  return (key && part.get(key)) || "";
};

/** Changes the selected element, or a part of the file that belongs to it. What it is not asked to change stays as written. */
export class Writer {
  readonly modeler: Modeler;
  readonly file: OpenFile;
  readonly element: Element;
  readonly #willChange: (group: string) => void;

  constructor(modeler: Modeler, file: OpenFile, element: Element, willChange: (group: string) => void) {
    this.modeler = modeler;
    this.file = file;
    this.element = element;
    this.#willChange = willChange;
  }

  /** For an element that has just been added. */
  on(element: Element): Writer {
    return new Writer(this.modeler, this.file, element, this.#willChange);
  }

  create(type: string, properties: object = {}): Part {
    return service(this.modeler, "moddle").create(`bpmn:${type}`, properties);
  }

  /** One of the extension elements that the peers define. Empty attributes are left out. */
  extension(name: string, properties: object, vendor: Vendor): Part {
    const given = Object.entries(properties).filter(([, value]) => value !== undefined && value !== "");
    return service(this.modeler, "moddle").createAny(
      `${vendor}:${name}`,
      namespaces[vendor],
      Object.fromEntries(given),
    );
  }

  update(part: Part, properties: Record<string, unknown>): void {
    for (const child of Object.values(properties).flat())
      if (child && typeof child === "object" && "$type" in child) (child as Part).$parent ??= part;
    this.#declareOurs(part);
    this.#willChange(`${this.element.id} ${Object.keys(properties)}`);
    service(this.modeler, "modeling").updateModdleProperties(this.element, part, properties);
  }

  /** Attributes of any vendor. One that the file has keeps its namespace, and an empty one is removed. */
  setSettings(part: Part, settings: Record<string, string | undefined>): void {
    const changes = Object.entries(settings).flatMap(([name, value]) => [
      ...vendors.map((each) => [`${each}:${name}`, undefined]),
      [keyOf(part, name) ?? `${this.file.vendor}:${name}`, value || undefined],
    ]);
    this.update(part, Object.fromEntries(changes));
  }

  /** The new ones take the place of the first old one, since listeners run in the order written. */
  replaceExtensions(part: Part, old: Part[], added: Part[]): void {
    const all = allExtensionsOf(part);
    const place = old[0] ? all.indexOf(old[0]) : all.length;
    const values = all.filter((each) => !old.includes(each)).toSpliced(place, 0, ...added);
    const extensionElements = values.length ? this.create("ExtensionElements", { values }) : undefined;
    for (const value of values) value.$parent = extensionElements;
    this.update(part, { extensionElements });
  }

  /** One of our extension elements. With no value, it is removed. */
  setExtension<Value>(part: Part, codec: ElementCodec<Value>, value: Value | undefined): void {
    const markup = value === undefined ? undefined : codec.write(value);
    const added = markup ? [asPart(service(this.modeler, "moddle"), markup)] : [];
    this.replaceExtensions(part, partsFor(part, codec), added);
  }

  /** One of our attributes. It takes the place of one by that name in any vendor's namespace. */
  setAttribute<Value>(part: Part, codec: AttributeCodec<Value>, value: Value): void {
    const cleared = vendors.map((vendor) => [`${vendor}:${codec.name}`, undefined]);
    const written = Object.entries(codec.write(value)).filter(([, text]) => text);
    this.update(part, Object.fromEntries([...cleared, ...written]));
  }

  /** A child that holds an expression, such as a condition. */
  setExpression(part: Part, name: string, body: string): void {
    const present = partOf(part, name);
    if (present && body) this.update(present, { body });
    else this.update(part, { [name]: body ? this.create("FormalExpression", { body }) : undefined });
  }

  /** Declared on the file's root, our namespace would change the dialect of a file that only declares a vendor's. */
  #declareOurs(part: Part): void {
    if (this.file.vendor === "countersign") return;
    const isDeclared = (each: Part) => Object.values(each.$attrs ?? {}).includes(namespaces.countersign);
    const process = closest(part, "Process");
    if (process && !isDeclared(process) && !isDeclared(this.file.definitions))
      process.set("xmlns:countersign", namespaces.countersign);
  }
}
