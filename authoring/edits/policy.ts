import { extensionsIn } from "../../engine/model/extensions/codec.ts";
import { approversCodec } from "../../engine/model/extensions/people.ts";
import { isPolicyListener, policyCodec, type WrittenPolicy } from "../../engine/model/extensions/policy.ts";
import type { ApproverSource } from "../../engine/model/graph.ts";
import type { Splice, XmlDocument, XmlElement } from "../../engine/xml/document.ts";
import { child, children, extensions } from "../../engine/xml/namespaces.ts";
import { edited, extend, extensionXml, insertInto, prefixOf, replacing, startTagEnd, userTaskIn } from "./user-task.ts";

export interface PolicyEdit extends WrittenPolicy {
  /** Absent to keep whom the task itself names. */
  approvers?: ApproverSource[];
  sequential: boolean;
}

const removal = (element: XmlElement) => replacing(element, "");

/** Rewrites one user task's policy listener, approvers and order. The rest of the file stays as it was written. */
export function withPolicy(bytes: Uint8Array, stepId: string, edit: PolicyEdit): Uint8Array {
  const { document, task } = userTaskIn(bytes, stepId);
  const ours = extensionXml(policyCodec.write(edit)) + extensionXml(approversCodec.write(edit.approvers));
  const edits = extensionsIn(task, approversCodec).map(removal);

  const loop = child(task, "multiInstanceLoopCharacteristics");
  if (loop) edits.push(...loopEdits(document, loop, edit));
  const newLoop =
    !loop && edit.approvers ? `<${prefixOf(task)}multiInstanceLoopCharacteristics ${orderOf(edit)} />` : "";

  const listener = extensions(task, policyCodec.name).find(isPolicyListener);
  if (listener) edits.push(replacing(listener, ours), ...insertInto(document, task, "", newLoop));
  else edits.push(...extend(document, task, ours, newLoop));
  return edited(document, edits);
}

const orderOf = ({ sequential }: PolicyEdit) => `isSequential="${sequential}"`;

/** Sets the loop's order, and removes its completion condition, since the policy now says when the step ends. */
function loopEdits(document: XmlDocument, loop: XmlElement, edit: PolicyEdit): Splice[] {
  const end = startTagEnd(document, loop);
  const attributes = document.text
    .slice(loop.start + loop.tag.length + 1, end)
    .replace(/\sisSequential\s*=\s*(["']).*?\1/, "");
  // A loop with no items of its own was added for approvers that are now gone.
  if (!edit.approvers && !loop.children.length && !/:collection\s*=/.test(attributes)) return [removal(loop)];
  const startTag = { start: loop.start, end, text: `<${loop.tag} ${orderOf(edit)}${attributes}` };
  return [startTag, ...children(loop, "completionCondition").map(removal)];
}
