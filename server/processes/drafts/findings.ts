import { ruleOf } from "../../../authoring/cards/conditions.ts";
import { cardsIn } from "../../../authoring/cards/design.ts";
import { ownerOf, problemsOf } from "../../../authoring/cards/problems.ts";
import { readDesign } from "../../../authoring/cards/read/read.ts";
import { referencesIn } from "../../../authoring/references/fields.ts";
import type { Finding } from "../../../engine/model/finding.ts";
import type { ProcessModel } from "../../../engine/model/graph.ts";
import { descendants, parseXmlText, type XmlElement } from "../../../engine/xml/document.ts";
import { attribute, children, namespaces } from "../../../engine/xml/namespaces.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { findingsAboutDependents } from "./dependents.ts";
import type { Draft } from "./find.ts";
import { knownTo } from "./known-fields.ts";
import { callableFrom } from "./lookups.ts";
import { findingsAboutLostFields } from "./lost-fields.ts";
import { findingsAboutGaps, isOwnFile, unfinished } from "./unfinished.ts";

/** The draft's file, with the process that it is of and every place where that names a variable. */
export function walked(draft: Draft, model: ProcessModel | undefined) {
  const document = parseXmlText(draft.xml);
  const { root } = document;
  const process = children(root, "process").find((each) => attribute(each, "id") === model?.id);
  return { root, process, model, references: model ? referencesIn(document, model.id) : [] };
}

/** Adds what only a draft is checked for, and rewords the rest for a designer, who sees neither the file nor its ids. */
export async function forDesigner(
  context: Context,
  viewer: Viewer,
  draft: Draft,
  { root, process, model, references }: ReturnType<typeof walked>,
  compiled: Finding[],
): Promise<Finding[]> {
  const isOwn = Boolean(process && isOwnFile(root, process));
  const findings = await withCardProblems(context, draft, { root, isOwn }, compiled);
  if (!model || !process) return withNames(root, findings);
  const gaps = isOwn ? findingsAboutGaps(process, model) : [];
  const lost = findingsAboutLostFields({ model, registry: context.engine.registry, references, known: knownTo(draft) });
  const saysAgain = ({ rule, subject }: Finding) =>
    rule === "unset-variable" && lost.some((each) => each.subject.endsWith(`(${subject})`) || each.subject === subject);
  const outside = await findingsAboutDependents(context, viewer, draft, model);
  const all = [...gaps, ...lost, ...outside, ...findings.filter((finding) => !saysAgain(finding))];
  return withNames(root, [...new Map(all.map((finding) => [finding.message, finding])).values()]).map(asUnfinished);
}

/** In a draft that opens as cards, says what is left to do on a card in place of the errors that follow from it. */
async function withCardProblems(
  context: Context,
  draft: Draft,
  { root, isOwn }: { root: XmlElement; isOwn: boolean },
  findings: Finding[],
): Promise<Finding[]> {
  const { design } = readDesign(draft.xml);
  if (!design) return findings;
  const calls = cardsIn(design.cards).some(({ kind }) => kind === "call");
  const problems = problemsOf(design, calls ? await callableFrom(context, draft) : []);
  const elements = problems.length ? descendants(root) : [];
  const errorsOn = (at: string) =>
    findings.filter(({ elementId, severity }) => severity === "error" && ownerOf(design, elementId) === at);

  // A drawn process often has tasks with no name, and a peer's may leave it to an admin who gets a task.
  const told = problems.filter(({ kind }) => kind !== "unnamed" && (isOwn || kind !== "nobody"));
  const reworded = told.map(({ at, kind }): Finding => {
    const element = elements.find((each) => (at ? attribute(each, "id") === at : each.name === "startEvent"));
    const place = { id: element && attribute(element, "id"), line: element?.line ?? 1 };
    // To cut parallel branches short may be what is meant.
    const stops = errorsOn(at).length > 0 || (isOwn && kind !== "cuts");
    return unfinished(place, kind, stops ? "error" : "warning");
  });
  const replaced = told.flatMap(({ at }) => errorsOn(at));
  return [...reworded, ...findings.filter((finding) => !replaced.includes(finding)).map(asInCards)];
}

/** A branch that can never be taken skips all who are in it, so cards are not published with one. */
const asInCards = (finding: Finding): Finding =>
  finding.rule === "flow-never-taken" ? { ...finding, severity: "error" } : finding;

/** An element that the engine refused is in no model, so names come from the file. A sequence flow goes by its ends. */
function withNames(root: XmlElement, findings: Finding[]): Finding[] {
  const all = findings.length ? descendants(root) : [];
  const elements = new Map(
    all.filter(({ uri }) => uri === namespaces.bpmn).map((each) => [attribute(each, "id"), each]),
  );
  const nameOf = (id: string | undefined): string | undefined => {
    const element = id === undefined ? undefined : elements.get(id);
    if (element?.name !== "sequenceFlow") return element && attribute(element, "name");
    const ends = ["sourceRef", "targetRef"].map((end) => elements.get(attribute(element, end) ?? ""));
    return attribute(element, "name") ?? ends.map((end) => (end && attribute(end, "name")) ?? "…").join(" → ");
  };
  return findings.map((finding) => ({
    ...finding,
    elementName: finding.elementName ?? nameOf(finding.elementId ?? undefined),
  }));
}

/** In a draft, faulty JSON of ours comes from a half-filled form, which marks what is missing. The message keeps the detail. */
function asUnfinished(finding: Finding): Finding {
  const { rule, subject } = finding;
  // The pickers write a gap into a condition, and nothing into a timer.
  if (rule === "invalid-expression" && ruleOf(subject)) return { ...finding, rule: "unfinished-card", subject: "rule" };
  if (rule === "invalid-attribute" && subject === "timer")
    return { ...finding, rule: "unfinished-card", subject: "wait" };
  const isOurJson = finding.rule === "invalid-attribute" && /:(component|step|form|flow)$/.test(finding.subject);
  return isOurJson
    ? { ...finding, rule: "unfinished-card", subject: finding.subject.endsWith("form") ? "form" : "settings" }
    : finding;
}
