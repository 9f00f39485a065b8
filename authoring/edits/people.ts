import { extensionsIn } from "../../engine/model/extensions/codec.ts";
import { copyCodec } from "../../engine/model/extensions/people.ts";
import { isPolicyListener, policyCodec } from "../../engine/model/extensions/policy.ts";
import type { FlowNode, PlainTask, UserTask } from "../../engine/model/graph.ts";
import { peopleInSettings, type Rename, renameInPolicy, renameInSettings } from "../../engine/model/named-people.ts";
import {
  descendants,
  escapeXml,
  parseXml,
  type Splice,
  type XmlDocument,
  type XmlElement,
} from "../../engine/xml/document.ts";
import { attribute, child, children, extensions, vendorAttribute } from "../../engine/xml/namespaces.ts";
import { withPolicy } from "./policy.ts";
import { withStepSettings } from "./step-settings.ts";
import { edited, extensionXml, replacing, startTagEnd, userTaskIn } from "./user-task.ts";

/** Renames people in one step or copy card. Gives back `bytes` itself if it names none. */
export function withPeopleRenamed(bytes: Uint8Array, node: FlowNode, rename: Rename): Uint8Array {
  if (node.type === "userTask") return inStep(bytes, node, rename);
  return "copy" in node ? inCopyCard(bytes, node, rename) : bytes;
}

/** In its assignee, candidates, policy and settings. */
function inStep(bytes: Uint8Array, step: UserTask, rename: Rename): Uint8Array {
  const { document, task } = userTaskIn(bytes, step.id);
  const edits = [...inAttributes(document, task, rename), ...inResources(document, task, rename)];
  let result = edits.length ? edited(document, edits) : bytes;

  const { countersign } = step;
  if (countersign?.rule && extensions(task, policyCodec.name).some(isPolicyListener)) {
    const settings = renameInPolicy(countersign.rule, rename);
    const approvers = countersign.approvers?.map((each) =>
      each.kind === "person" ? { ...each, id: rename(each.id) } : each,
    );
    const sequential = step.multiInstance?.sequential ?? false;
    if (JSON.stringify([settings, approvers]) !== JSON.stringify([countersign.rule.settings, countersign.approvers]))
      result = withPolicy(result, step.id, { ...countersign, settings, approvers, sequential });
  }
  if (peopleInSettings(step.settings).some((person) => rename(person) !== person))
    result = withStepSettings(result, step.id, renameInSettings(step.settings, rename));
  return result;
}

function inCopyCard(bytes: Uint8Array, card: PlainTask, rename: Rename): Uint8Array {
  const copy = card.copy?.map((each) => (each.kind === "person" ? { ...each, id: rename(each.id) } : each));
  if (JSON.stringify(copy) === JSON.stringify(card.copy)) return bytes;
  const once = [...new Map(copy?.map((each) => [JSON.stringify(each), each])).values()];
  const document = parseXml(bytes);
  const lists = descendants(document.root)
    .filter((each) => attribute(each, "id") === card.id)
    .flatMap((task) => extensionsIn(task, copyCodec));
  return edited(
    document,
    lists.map((list, index) => replacing(list, index ? "" : extensionXml(copyCodec.write(once)))),
  );
}

const renameText = (text: string, rename: Rename) => text.replace(/\S(?:.*\S)?/s, (person) => rename(person));

/** Splits at the commas that are outside `${...}`, as the reader does. */
const inList = (list: string, change: (item: string) => string) =>
  list.replace(/(?:[$#]\{[^{}]*\}|[^,])+/g, (item) => renameText(item, change));

function inAttributes(document: XmlDocument, task: XmlElement, rename: Rename): Splice[] {
  const startTag = document.text.slice(task.start, startTagEnd(document, task));
  return [...startTag.matchAll(/([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g)].flatMap(
    ({ 0: whole, 1: qualified = "", index }) => {
      const [, name] = qualified.split(":");
      const value = name === "assignee" || name === "candidateUsers" ? vendorAttribute(task, name) : undefined;
      const renamed = value && (name === "assignee" ? rename(value) : inList(value, rename));
      const start = task.start + index;
      return renamed && renamed !== value
        ? { start, end: start + whole.length, text: `${qualified}="${escapeXml(renamed)}"` }
        : [];
    },
  );
}

function inResources(document: XmlDocument, task: XmlElement, rename: Rename): Splice[] {
  const asUser = (owner: string) => owner.replace(/^user\((.*)\)$/s, (_, person: string) => `user(${rename(person)})`);
  const roles = {
    humanPerformer: (text: string) => renameText(text, rename),
    potentialOwner: (text: string) => inList(text, asUser),
  };
  return Object.entries(roles).flatMap(([role, change]) =>
    children(task, role).flatMap((resource) => {
      const assignment = child(resource, "resourceAssignmentExpression");
      const formal = assignment && child(assignment, "formalExpression");
      if (!formal || change(formal.text) === formal.text) return [];
      return {
        start: startTagEnd(document, formal),
        end: formal.end,
        text: `${escapeXml(change(formal.text))}</${formal.tag}>`,
      };
    }),
  );
}
