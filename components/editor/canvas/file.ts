import type Modeler from "bpmn-js/lib/Modeler";
import { mendsOf } from "@/authoring/mend-drawing.ts";
import { dialectOf } from "@/engine/model/dialect.ts";
import { descendants, escapeXml, parseXmlText, splice, type XmlElement } from "@/engine/xml/document.ts";
import { attribute, children, namespaces } from "@/engine/xml/namespaces.ts";
import { drawMissing } from "./draw-missing.ts";
import { type Vendor, vendors } from "./extensions.ts";
import { aliasOf, withoutAliases } from "./ids.ts";
import { contentsOf, isA, type Moddle, type ParseWarning, type Part, partsOf } from "./moddle.ts";
import { standardizing, tidying } from "./tidy.ts";

export interface OpenFile {
  definitions: Part;
  /** The one that the draft is of. */
  process: Part;
  /** Whose attributes a new setting is written in, so that the file keeps its dialect. */
  vendor: Vendor;
  /** The tags that bpmn-js could not read, and that the first edit would drop. */
  unread: string[];
}

export async function openFile(modeler: Modeler, xml: string, key: string | undefined): Promise<OpenFile> {
  const moddle = modeler.get<Moddle>("moddle");
  const given = parseXmlText(xml);
  const written = parseXmlText(splice(given, standardizing(given)));
  moddle.config.nsMap = prefixesFor(written.root);
  const document = parseXmlText(splice(written, tidying(written)));
  const { root } = document;
  const mends = children(root, "BPMNDiagram", namespaces.diagram).flatMap((diagram) => mendsOf(root, diagram));
  const {
    rootElement: definitions,
    elementsById,
    warnings,
  } = await moddle.fromXML(splice(document, mends), "bpmn:Definitions");

  // moddle would write <expression xsi:type>, where the engines look for <formalExpression>.
  moddle.getPropertyDescriptor(moddle.create("bpmn:ResourceAssignmentExpression"), "expression").xml = undefined;
  moddle.ids.clear();
  for (const [id, part] of Object.entries(elementsById)) moddle.ids.claim(id, part);
  for (const part of contentsOf(definitions).filter((each) => isA(each, "FlowElement", "Process", "Artifact")))
    part.id ||= moddle.ids.nextPrefixed("Element_");
  for (const warning of warnings) keepReference(moddle, warning);

  const processes = partsOf(definitions, "rootElements").filter((each) => isA(each, "Process"));
  const process =
    processes.find(({ id }) => id === (key && aliasOf(key))) ??
    processes.find((each) => each.get<boolean | undefined>("isExecutable") !== false) ??
    processes[0];
  if (!process) throw new Error("The file has no process that bpmn-js can read.");
  await modeler.importDefinitions(definitions, await drawMissing(moddle, definitions, process));

  const source = children(root, "process").find((each) => attribute(each, "id") === process.id) ?? root;
  const { name } = dialectOf(root, source);
  const isActiviti = root.declares.includes(namespaces.activiti) && !root.declares.includes(namespaces.flowable);
  const unread = warnings.flatMap(({ message }) => /^unparsable content (<[^>]+>)/.exec(message)?.[1] ?? []);
  return {
    definitions,
    process,
    vendor: name === "flowable" && isActiviti ? "activiti" : name,
    unread: [...new Set(unread)],
  };
}

/** Others get one too, or moddle loses a namespace that the file has bound to a vendor's usual prefix. */
function prefixesFor(root: XmlElement): Record<string, string> {
  const others = [root, ...descendants(root)]
    .flatMap(({ declares }) => declares)
    .filter((uri) => /^(?!http:\/\/www\.(omg|w3)\.org\/)./.test(uri));
  return Object.fromEntries([
    ...others.map((uri, index) => [uri, `other${index}`]),
    ...vendors.map((vendor) => [namespaces[vendor], vendor]),
  ]);
}

/** moddle forgets a reference to nothing, but the engine reads one as an error's code, a type or a variable's name. */
function keepReference(moddle: Moddle, { message, element, property, value }: ParseWarning): void {
  if (!message.startsWith("unresolved reference") || !element?.$type.startsWith("bpmn:") || !property) return;
  const { type, isMany } = moddle.getPropertyDescriptor(element, property);
  if (!isMany) element.set(property, moddle.create(type.replace(/^(bpmn:)?/, "bpmn:"), { id: value }));
}

export async function saveFile(modeler: Modeler): Promise<string> {
  const { xml = "" } = await modeler.saveXML({ format: true });
  // A parser would turn a bare tab or return into something else, and pasted text can hold what XML cannot.
  return withoutAliases(xml, escapeXml)
    .toWellFormed()
    .replace(/[\t\r]/g, (space) => `&#${space.charCodeAt(0)};`)
    .replace(/(?![\n\x7F-\x9F])\p{Cc}|[\uFFFD-\uFFFF]/gu, "");
}
