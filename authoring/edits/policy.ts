import { isPolicyListener } from "../../engine/compile/read/countersign.ts";
import type { ApproverSource, Countersign } from "../../engine/model/graph.ts";
import { escapeXml, type Splice, type XmlElement } from "../../engine/xml/document.ts";
import { child, children, extensions } from "../../engine/xml/namespaces.ts";
import {
  declaration,
  edited,
  extend,
  insertInto,
  jsonText,
  prefixOf,
  replacing,
  startTagEnd,
  userTaskIn,
} from "./user-task.ts";

export interface PolicyEdit extends Omit<Countersign, "rule"> {
  settings: unknown;
  sequential: boolean;
}

/** Rewrites one user task's policy listener, approvers and order. The rest of the file stays as it was written. */
export function withPolicy(bytes: Uint8Array, stepId: string, edit: PolicyEdit): Uint8Array {
  const { document, task } = userTaskIn(bytes, stepId);
  const ours = listenerXml(edit) + approversXml(edit.approvers);
  const removal = (element: XmlElement) => replacing(element, "");

  const edits: Splice[] = extensions(task, "approvers").map(removal);
  let last = "";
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
  } else if (edit.approvers) last = `<${prefixOf(task)}multiInstanceLoopCharacteristics ${order} />`;

  const listener = extensions(task, "taskListener").find(isPolicyListener);
  if (listener) edits.push(replacing(listener, ours), ...insertInto(document, task, "", last));
  else edits.push(...extend(document, task, ours, last));
  return edited(document, edits);
}

function listenerXml({ policy, settings, accept, reject, rejectionEndsRequest }: PolicyEdit): string {
  const attributes = Object.entries({ event: "complete", policy, accept, reject, rejectionEndsRequest })
    .map(([name, value]) => `${name}="${escapeXml(String(value))}"`)
    .join(" ");
  return `<countersign:taskListener ${declaration} ${attributes}><countersign:settings>${jsonText(settings)}</countersign:settings></countersign:taskListener>`;
}

function approversXml(approvers: ApproverSource[] | undefined): string {
  if (!approvers) return "";
  const sources = approvers.map(
    (source) =>
      `<countersign:${source.kind}${"id" in source ? ` ref="${escapeXml(source.id)}"` : ""}${"levels" in source ? ` levels="${source.levels}"` : ""} />`,
  );
  return `<countersign:approvers ${declaration}>${sources.join("")}</countersign:approvers>`;
}
