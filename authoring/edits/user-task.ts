import {
  descendants,
  parseXml,
  type Splice,
  splice,
  type XmlDocument,
  type XmlElement,
} from "../../engine/xml/document.ts";
import { inline, type Markup } from "../../engine/xml/markup.ts";
import { attribute, child, children, namespaces } from "../../engine/xml/namespaces.ts";

// What the edits of a user task share. Each leaves the rest of the file as it was written.

/** One of our extensions, as text. It declares its own prefix, which the file may lack or use for something else. */
export function extensionXml(markup: Markup | undefined): string {
  if (!markup) return "";
  return inline({ ...markup, attributes: { "xmlns:countersign": namespaces.countersign, ...markup.attributes } });
}

export function userTaskIn(bytes: Uint8Array, stepId: string): { document: XmlDocument; task: XmlElement } {
  const document = parseXml(bytes);
  const task = descendants(document.root).find((each) => each.name === "userTask" && attribute(each, "id") === stepId);
  if (!task) throw new Error(`The file has no user task "${stepId}".`);
  return { document, task };
}

export const edited = (document: XmlDocument, edits: Splice[]): Uint8Array =>
  new TextEncoder().encode(splice(document, edits));

export const replacing = ({ start, end }: XmlElement, text: string): Splice => ({ start, end, text });

export const prefixOf = ({ tag, name }: XmlElement) => tag.slice(0, -name.length);

/** Adds to a task's extensions, and `last` to the end of the task itself. */
export function extend(document: XmlDocument, task: XmlElement, extension: string, last = ""): Splice[] {
  const holder = child(task, "extensionElements");
  const documentation = children(task, "documentation").at(-1);
  const newHolder = `<${prefixOf(task)}extensionElements>${extension}</${prefixOf(task)}extensionElements>`;
  if (!holder && !documentation) return insertInto(document, task, newHolder, last);
  // BPMN's schema wants extensions after the documentation and before everything else.
  const end = documentation?.end ?? 0;
  const added = holder ? insertInto(document, holder, "", extension) : [{ start: end, end, text: newHolder }];
  return [...added, ...insertInto(document, task, "", last)];
}

export function startTagEnd({ text }: XmlDocument, element: XmlElement): number {
  const startTag = /(?:[^>"']|"[^"]*"|'[^']*')*>/y;
  startTag.lastIndex = element.start;
  startTag.exec(text);
  return startTag.lastIndex;
}

export function insertInto(document: XmlDocument, element: XmlElement, first: string, last: string): Splice[] {
  const opened = startTagEnd(document, element);
  if (opened === element.end) return [{ start: opened - 2, end: opened, text: `>${first}${last}</${element.tag}>` }];
  const closing = document.text.lastIndexOf("</", element.end - 1);
  return [
    { start: opened, end: opened, text: first },
    { start: closing, end: closing, text: last },
  ];
}
