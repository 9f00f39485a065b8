import { createTranslator } from "next-intl";
import { cardsIn } from "../../../authoring/cards/design.ts";
import { ownerOf, problemsOf } from "../../../authoring/cards/problems.ts";
import { readDesign } from "../../../authoring/cards/read/read.ts";
import { type Finding, findingAt } from "../../../engine/model/finding.ts";
import { descendants, parseXmlText } from "../../../engine/xml/document.ts";
import { attribute } from "../../../engine/xml/namespaces.ts";
import { messages } from "../../../messages/index.ts";
import type { Context } from "../../platform/context.ts";
import type { Draft } from "./find.ts";
import { callableFrom } from "./lookups.ts";

/**
 * In a draft that opens as cards, says what is left to do on a card in place of the errors that follow from it. What
 * the engine would run all the same is a warning.
 */
export async function withCardProblems(context: Context, draft: Draft, findings: Finding[]): Promise<Finding[]> {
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
  return [...reworded, ...findings.filter((finding) => !replaced.includes(finding))];
}
