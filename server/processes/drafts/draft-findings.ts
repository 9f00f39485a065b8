import type { Finding } from "../../../engine/model/finding.ts";
import { descendants, parseXmlText } from "../../../engine/xml/document.ts";
import { attribute, namespaces } from "../../../engine/xml/namespaces.ts";

// Findings as a designer needs them, who sees neither the file nor its ids.

/** An element that the engine refused is in no model, so names come from the file. A flow goes by its ends. */
export function withNames(xml: string, findings: Finding[]): Finding[] {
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

/** In a draft, such JSON comes from inputs that mark what is missing. The message still names it, for the API. */
export function asUnfinished(finding: Finding): Finding {
  const isOurJson = finding.rule === "invalid-attribute" && /:(component|step|form|flow)$/.test(finding.subject);
  return isOurJson
    ? { ...finding, rule: "unfinished-card", subject: finding.subject.endsWith("form") ? "form" : "settings" }
    : finding;
}
