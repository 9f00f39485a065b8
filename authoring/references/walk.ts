import { summaryFieldsCodec, titleFieldCodec } from "../../engine/model/extensions/attributes.ts";
import { jsonIn } from "../../engine/model/extensions/codec.ts";
import { formCodec } from "../../engine/model/extensions/form.ts";
import { componentCodec, logicFlowCodec } from "../../engine/model/extensions/logic.ts";
import { approversCodec, copyCodec } from "../../engine/model/extensions/people.ts";
import { policyCodec } from "../../engine/model/extensions/policy.ts";
import { showCodec } from "../../engine/model/extensions/show.ts";
import { stepCodec } from "../../engine/model/extensions/step.ts";
import { translationsCodec } from "../../engine/model/extensions/translations.ts";
import { isPlainJavaScript } from "../../engine/model/scripts.ts";
import { escapeXml, type Splice, type XmlDocument, type XmlElement } from "../../engine/xml/document.ts";
import {
  attribute,
  child,
  children,
  extensions,
  isVendor,
  namespaces,
  vendorAttribute,
  vendorChildren,
} from "../../engine/xml/namespaces.ts";
import { replacing, startTagEnd } from "../edits/user-task.ts";
import { heldBy, inTemplate } from "./expressions.ts";
import { type Holding, type Locals, type Reference, unlessTooDeep, type Visit } from "./reference.ts";
import { inScript } from "./scripts.ts";
import { inComponent, inForm, inLogicFlow, inShown, inStep } from "./settings.ts";

// The one walk over every place where a process names a variable, in any dialect. Renaming a field, deleting one and
// the check before publishing all go through it, for the cards as for the diagram.

export interface Placed extends Reference {
  /** The step, event or sequence flow that holds it, or else the process. */
  at: XmlElement;
}

interface Position {
  at: XmlElement;
  ancestors: XmlElement[];
  locals: Locals;
  /** Those around the activity, which its collection and its inputs see. */
  outer: Locals;
}

/**
 * Gives the edits that `visit` asks for. With a key, the file's other processes are left alone. `copies` are read as what
 * they hold.
 */
export function walk(
  document: XmlDocument,
  visit: (reference: Placed) => string | undefined,
  key?: string,
  copies: Locals = new Map(),
): Splice[] {
  const edits: Splice[] = [];
  function enter(element: XmlElement, { at: around, ancestors, ...seen }: Position): void {
    if (element.uri !== namespaces.bpmn && !isVendor(element)) return;
    const at = isFlowElement(element, ancestors[0]) ? element : around;
    const outer = at === element ? seen.locals : seen.outer;
    const isOutside = /^(inputParameter|loopCardinality|loopDataInputRef)$/.test(element.name);
    const locals = at === element ? localsIn(element, outer) : isOutside ? outer : seen.locals;
    const position = { at, ancestors, locals, outer };
    const here: Visit = (reference) => visit({ ...reference, at });
    edits.push(...inPeople(document, element, position, here), ...inAttributes(document, element, position, here));
    const text = element.children.length ? element.text : inText(element, position, here);
    if (text !== element.text) edits.push(withText(document, element, text));
    for (const each of element.children) enter(each, { ...position, ancestors: [element, ...ancestors] });
  }
  for (const element of document.root.children) {
    const isWanted = element.name === "process" ? !key || attribute(element, "id") === key : isNamedEvent(element);
    if (isWanted) enter(element, { at: element, ancestors: [], locals: copies, outer: copies });
  }
  return edits;
}

/** Their names can be expressions. */
const isNamedEvent = ({ name }: XmlElement) => /^(message|signal|error)$/.test(name);

const isFlowElement = ({ name }: XmlElement, parent: XmlElement | undefined) =>
  /^(process|subProcess|transaction)$/.test(parent?.name ?? "") &&
  !/^(extensionElements|documentation)$|LoopCharacteristics$/.test(name);

/** The names that a loop, an input parameter or a subprocess's data object gives a meaning of its own. */
function localsIn(activity: XmlElement, outer: Locals): Locals {
  const own: [string | undefined, Holding | undefined][] = [];
  const loop = child(activity, "multiInstanceLoopCharacteristics");
  if (loop) {
    const collection = vendorAttribute(loop, "collection") ?? child(loop, "loopDataInputRef")?.text.trim() ?? "";
    const list = heldBy(isTemplate(collection) ? collection : `\${${collection}}`, outer);
    const item = child(loop, "inputDataItem");
    const name = vendorAttribute(loop, "elementVariable") ?? (item && attribute(item, "name"));
    own.push([name, list && { ...list, isLine: true }], [vendorAttribute(loop, "elementIndexVariable"), undefined]);
  }
  for (const input of extensions(activity, "inputOutput").flatMap((each) => vendorChildren(each, "inputParameter")))
    own.push([attribute(input, "name"), heldBy(input.text, outer)]);
  for (const data of children(activity, "dataObject")) own.push([attribute(data, "name"), undefined]);
  return own.length ? new Map([...outer, ...own.map(([name = "", holding]) => [name, holding] as const)]) : outer;
}

const isTemplate = (text: string) => /[$#]\{/.test(text);

/** An entry of a list of people goes with its field. */
function inPeople(document: XmlDocument, entry: XmlElement, { ancestors: [list] }: Position, visit: Visit): Splice[] {
  const ref = entry.name === "field" && attribute(entry, "ref");
  if (!ref || !list || !(approversCodec.is(list) || copyCodec.is(list))) return [];
  const name = visit({ path: [ref], role: "asks" }) ?? ref;
  if (!name) return [replacing(entry, "")];
  return withAttributes(document, entry, (each) => (each.name === "ref" ? name : each.value));
}

/** Attributes that hold a variable's bare name, as `element attribute`. */
const bareNames: [RegExp, Reference["role"]][] = [
  [/^(in|variable) source$|^multiInstanceLoopCharacteristics collection$/, "reads"],
  [/^conditionalEventDefinition variableName$/, "looks-up"],
  [/^(out|variableAggregation) target$|^(outputParameter|dataObject) name$/, "sets"],
  [/ (resultVariable(Name)?|initiator|(task)?[iI]dVariableName|(error|escalation)(Code|Message)Variable)$/, "sets"],
  [/^formProperty variable$|^(formProperty|formField) id$/, "declares"],
];

function inName(name: string, role: Reference["role"], locals: Locals, visit: Visit): string {
  const renamed = name.trim() && !locals.has(name.trim()) && visit({ path: [name.trim()], role });
  return renamed && !locals.has(renamed) ? renamed : name;
}

function inAttributes(document: XmlDocument, element: XmlElement, position: Position, visit: Visit): Splice[] {
  return withAttributes(document, element, ({ name, value }) => {
    const locals = name === "collection" ? position.outer : position.locals;
    if (name === titleFieldCodec.name || name === summaryFieldsCodec.name) {
      const names = summaryFieldsCodec.parse(value) ?? [];
      const kept = names.map((each) => visit({ path: [each], role: "lists" }) ?? each);
      return String(kept) === String(names) ? value : kept.filter(Boolean).join(" ");
    }
    // These read the variables of the process that was called.
    if (element.name === "out" && name.startsWith("source")) return value;
    if (name === "id" && attribute(element, "variable")) return value;
    const isShownAsWritten = name === "name" && element.name !== "userTask" && !isNamedEvent(element);
    if (isTemplate(value)) return isShownAsWritten ? value : inTemplate(value, locals, visit);
    const [, role] = bareNames.find(([place]) => place.test(`${element.name} ${name}`)) ?? [];
    return role ? inName(value, role, locals, visit) : value;
  });
}

const extensionWalks = [
  [formCodec, inForm],
  [stepCodec, inStep],
  [showCodec, inShown],
  [logicFlowCodec, inLogicFlow],
  [componentCodec, inComponent],
] as const;

function inText(element: XmlElement, { at, ancestors, locals }: Position, visit: Visit): string {
  const { name, text } = element;
  const [, inJson] = extensionWalks.find(([codec]) => codec.is(element)) ?? [];
  if (inJson) {
    const json = jsonIn(element);
    return unlessTooDeep(() => {
      const edited = JSON.stringify(inJson(visit, locals)(json));
      return edited === JSON.stringify(json) ? text : edited;
    }, text);
  }
  if (translationsCodec.is(element) || (ancestors[0] && policyCodec.is(ancestors[0]))) return text;
  const language = languageOf(element, ancestors);
  // Any other script is not run: a binding stands in for it.
  if (language && !/^juel$/i.test(language))
    return isPlainJavaScript(language, text) ? inScript(text, locals, visit) : text;
  if (name === "text" || (name === "documentation" && at.name !== "userTask")) return text;
  if (isTemplate(text)) return inTemplate(text, locals, visit);
  if (name === "loopDataInputRef") return inName(text, "reads", locals, visit);
  return name === "loopDataOutputRef" ? inName(text, "sets", locals, visit) : text;
}

/** Of a script. Undefined for any other text. */
function languageOf(element: XmlElement, [parent, listener]: XmlElement[]): string | undefined {
  const said = (holder: XmlElement | undefined) =>
    holder && (attribute(holder, "scriptFormat") ?? attribute(holder, "language"));
  if (element.name === "script") return said(element) ?? said(parent);
  if (parent?.name !== "field" || attribute(parent, "name") !== "script" || !listener)
    return /^[\w.]+$/.exec(said(element) ?? "")?.[0];
  const field = vendorChildren(listener, "field").find((each) => attribute(each, "name") === "language");
  return field && (attribute(field, "stringValue") ?? field.children[0]?.text.trim());
}

type Attribute = XmlElement["attributes"][number];

/** One that becomes empty is removed. */
function withAttributes(document: XmlDocument, element: XmlElement, change: (each: Attribute) => string): Splice[] {
  const values = element.attributes.map(change);
  if (values.every((value, index) => value === element.attributes[index]?.value)) return [];
  const tag = document.text.slice(element.start, startTagEnd(document, element));
  const written = [...tag.matchAll(/(\s+([^\s=]+))\s*=\s*(?:"[^"]*"|'[^']*')/g)];
  return written
    .filter(({ 2: name = "" }) => !/^xmlns(:|$)/.test(name))
    .flatMap(({ 0: whole, 1: name, index }, place) => {
      const [value = "", start] = [values[place], element.start + index];
      if (value === element.attributes[place]?.value) return [];
      return { start, end: start + whole.length, text: value && `${name}="${escapeXml(value)}"` };
    });
}

function withText(document: XmlDocument, element: XmlElement, text: string): Splice {
  const [start, end] = [startTagEnd(document, element), document.text.lastIndexOf("</", element.end - 1)];
  const isCdata = document.text.slice(start, end).includes("<![CDATA[") && !text.includes("]]>");
  return { start, end, text: isCdata ? `<![CDATA[${text}]]>` : text.replace(/[&<>]/g, escapeXml) };
}
