import { createTranslator } from "next-intl";
import { dialectOf } from "../../../engine/model/dialect.ts";
import { type Finding, findingAt } from "../../../engine/model/finding.ts";
import { type ProcessModel, userTasksOf } from "../../../engine/model/graph.ts";
import { descendants, type XmlElement } from "../../../engine/xml/document.ts";
import { attribute, namespaces } from "../../../engine/xml/namespaces.ts";
import { messages } from "../../../messages/index.ts";
import { asksNobody } from "../checks/people.ts";

/** Whether it was made in our editors. A peer's file is published as its own engine would take it. */
export const isOwnFile = (root: XmlElement, process: XmlElement) =>
  root.declares.includes(namespaces.countersign) && dialectOf(root, process).name === "countersign";

export function unfinished(place: { id?: string; line: number }, subject: string, severity: Finding["severity"]) {
  const message = createTranslator({ locale: "en", messages: messages.en })("findings.unfinished-card", { subject });
  return findingAt(place, { rule: "unfinished-card", severity, subject, message });
}

const placeholders = Object.values(messages).map(({ design }) => design.untitled);

const doesSomething = ({ name, uri }: XmlElement) =>
  uri === namespaces.bpmn && /task$|^callActivity$|^(message|signal)EventDefinition$/i.test(name);

/** What the engine would run, and nobody means to publish. */
export function findingsAboutGaps(process: XmlElement, model: ProcessModel): Finding[] {
  if (!model.executable) return [];
  const name = attribute(process, "name");
  return [
    ...(name && !placeholders.includes(name) ? [] : [unfinished(model, "name", "error")]),
    ...(descendants(process).some(doesSomething) ? [] : [unfinished(model, "steps", "error")]),
    ...userTasksOf(model)
      .filter(asksNobody)
      .map((step) => unfinished(step, "nobody", "error")),
  ];
}
