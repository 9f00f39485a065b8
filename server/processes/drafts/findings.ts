import { createTranslator } from "next-intl";
import { ruleOf } from "../../../authoring/cards/conditions.ts";
import { cardsIn } from "../../../authoring/cards/design.ts";
import { ownerOf, problemsOf } from "../../../authoring/cards/problems.ts";
import { readDesign } from "../../../authoring/cards/read/read.ts";
import { type Finding, findingAt } from "../../../engine/model/finding.ts";
import { descendants, parseXmlText } from "../../../engine/xml/document.ts";
import { attribute, namespaces } from "../../../engine/xml/namespaces.ts";
import { messages } from "../../../messages/index.ts";
import type { Context } from "../../platform/context.ts";
import type { Draft } from "./find.ts";
import { callableFrom } from "./lookups.ts";

/** Rewords the compiler's findings for a designer, who sees neither the file nor its ids. */
export async function forDesigner(context: Context, draft: Draft, findings: Finding[]): Promise<Finding[]> {
  return withNames(draft.xml, await withCardProblems(context, draft, findings)).map(asUnfinished);
}

/**
 * In a draft that opens as cards, says what is left to do on a card in place of the errors that follow from it. What
 * the engine would run all the same is a warning.
 */
async function withCardProblems(context: Context, draft: Draft, findings: Finding[]): Promise<Finding[]> {
  const { design } = readDesign(draft.xml);
  if (!design) return findings;
  const calls = cardsIn(design.cards).some(({ kind }) => kind === "call");
  const problems = problemsOf(design, calls ? await callableFrom(context, draft) : []);
  const t = createTranslator({ locale: "en", messages: messages.en });
  const elements = problems.length ? descendants(parseXmlText(draft.xml).root) : [];
  const on = (at: string) => findings.filter(({ elementId }) => ownerOf(design, elementId) === at);
  const errorsOn = (at: string) => on(at).filter(({ severity }) => severity === "error");

  // A drawn process often has tasks with no name, and the checks have words of their own for one with no people.
  const told = problems.filter(({ at, kind }) => kind !== "unnamed" && (kind !== "nobody" || !on(at).length));
  const reworded = told.map(({ at, kind }): Finding => {
    const element = elements.find((each) => (at ? attribute(each, "id") === at : each.name === "startEvent"));
    const place = { id: element && attribute(element, "id"), line: element?.line ?? 1 };
    const severity = errorsOn(at).length ? "error" : "warning";
    const message = t("findings.unfinished-card", { subject: kind });
    const finding = findingAt(place, { rule: "unfinished-card", severity, subject: kind, message });
    return { ...finding, elementName: element && attribute(element, "name") };
  });
  const replaced = told.flatMap(({ at }) => errorsOn(at));
  return [...reworded, ...findings.filter((finding) => !replaced.includes(finding)).map(asInCards)];
}

/** A branch that can never be taken skips all who are in it, so cards are not published with one. */
const asInCards = (finding: Finding): Finding =>
  finding.rule === "flow-never-taken" ? { ...finding, severity: "error" } : finding;

/** An element that the engine refused is in no model, so names come from the file. A sequence flow goes by its ends. */
function withNames(xml: string, findings: Finding[]): Finding[] {
  const all = findings.length ? descendants(parseXmlText(xml).root) : [];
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
