import type { ApproverSource, Countersign } from "./graph.ts";
import { attribute, child, children, extensions, namespaces } from "./namespaces.ts";
import { isPolicyListener } from "./read/countersign.ts";
import { descendants, escapeXml, parseXml, type Splice, splice, type XmlDocument, type XmlElement } from "./xml.ts";

export interface PolicyEdit extends Omit<Countersign, "rule"> {
  settings: unknown;
  sequential: boolean;
}

const declaration = `xmlns:countersign="${namespaces.countersign}"`;

/** Rewrites one user task's policy listener, approvers and order. The rest of the file stays as it was written. */
export function withPolicy(bytes: Uint8Array, stepId: string, edit: PolicyEdit): Uint8Array {
  const document = parseXml(bytes);
  const task = descendants(document.root).find((each) => each.name === "userTask" && attribute(each, "id") === stepId);
  if (!task) throw new Error(`The file has no user task "${stepId}".`);
  const prefix = task.tag.slice(0, -task.name.length);
  const ours = listenerXml(edit) + approversXml(edit.approvers);
  const removal = ({ start, end }: XmlElement) => ({ start, end, text: "" });

  const edits: Splice[] = extensions(task, "approvers").map(removal);
  let first = "";
  let last = "";
  const listener = extensions(task, "taskListener").find(isPolicyListener);
  const holder = child(task, "extensionElements");
  const documentation = children(task, "documentation").at(-1);
  const newHolder = `<${prefix}extensionElements>${ours}</${prefix}extensionElements>`;
  if (listener) edits.push({ ...removal(listener), text: ours });
  else if (holder) edits.push(...insertInto(document, holder, "", ours));
  // BPMN's schema wants extensions after the documentation and before everything else.
  else if (documentation) edits.push({ start: documentation.end, end: documentation.end, text: newHolder });
  else first = newHolder;

  const loop = child(task, "multiInstanceLoopCharacteristics");
  const order = `isSequential="${edit.sequential}"`;
  if (loop) {
    const end = startTagEnd(document, loop);
    const attributes = document.text
      .slice(loop.start + loop.tag.length + 1, end)
      .replace(/\sisSequential\s*=\s*(["']).*?\1/, "");
    edits.push({ start: loop.start, end, text: `<${loop.tag} ${order}${attributes}` });
    edits.push(...children(loop, "completionCondition").map(removal));
    if (!edit.approvers && !loop.children.length && !/:collection\s*=/.test(attributes)) {
      // This loop was added for approvers that are now gone.
      edits.splice(-1, 1, removal(loop));
    }
  } else if (edit.approvers) last = `<${prefix}multiInstanceLoopCharacteristics ${order} />`;

  if (first || last) edits.push(...insertInto(document, task, first, last));
  return Buffer.from(splice(document, edits));
}

function listenerXml({ policy, settings, accept, reject, rejectionEndsRequest }: PolicyEdit): string {
  const attributes = Object.entries({ event: "complete", policy, accept, reject, rejectionEndsRequest })
    .map(([name, value]) => `${name}="${escapeXml(String(value))}"`)
    .join(" ");
  const json = JSON.stringify(settings).replace(/[&<>]/g, escapeXml);
  return `<countersign:taskListener ${declaration} ${attributes}><countersign:settings>${json}</countersign:settings></countersign:taskListener>`;
}

function approversXml(approvers: ApproverSource[] | undefined): string {
  if (!approvers) return "";
  const sources = approvers.map(
    (source) =>
      `<countersign:${source.kind}${"id" in source ? ` ref="${escapeXml(source.id)}"` : ""}${"levels" in source ? ` levels="${source.levels}"` : ""} />`,
  );
  return `<countersign:approvers ${declaration}>${sources.join("")}</countersign:approvers>`;
}

function startTagEnd({ text }: XmlDocument, element: XmlElement): number {
  const startTag = /(?:[^>"']|"[^"]*"|'[^']*')*>/y;
  startTag.lastIndex = element.start;
  startTag.exec(text);
  return startTag.lastIndex;
}

function insertInto(document: XmlDocument, element: XmlElement, first: string, last: string): Splice[] {
  const opened = startTagEnd(document, element);
  if (opened === element.end) return [{ start: opened - 2, end: opened, text: `>${first}${last}</${element.tag}>` }];
  const closing = document.text.lastIndexOf("</", element.end - 1);
  return [
    { start: opened, end: opened, text: first },
    { start: closing, end: closing, text: last },
  ];
}
