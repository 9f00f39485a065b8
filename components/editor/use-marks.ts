import type Modeler from "bpmn-js/lib/Modeler";
import { useTranslations } from "next-intl";
import { useEffect } from "react";
import type { Finding } from "@/engine/model/finding.ts";
import { withoutAliases } from "./canvas/ids.ts";
import { closest, type Part } from "./canvas/moddle.ts";
import { service } from "./canvas/modeler.ts";
import classes from "./editor.module.css";
import { componentOf } from "./panel/component.ts";

/** A finding is about its element and, for a collapsed subprocess, about what is inside. */
function isWithin(part: Part | undefined, id: string | undefined): boolean {
  return Boolean(part) && (part?.id === id || isWithin(closest(part?.$parent, "SubProcess"), id));
}

/** Pins the number of findings, and the kind of each component, to the shapes. */
export function useMarks(modeler: Modeler | undefined, findings: Finding[], drawing: string): void {
  const t = useTranslations("flows.types");
  // biome-ignore lint/correctness/useExhaustiveDependencies: `drawing` stands for the modeler's content, which changes in place
  useEffect(() => {
    if (!modeler) return;
    const overlays = service(modeler, "overlays");
    const elements = service(modeler, "elementRegistry").filter(({ parent, labelTarget }) => parent && !labelTarget);
    const byId = new Map<string | null, Part>(
      elements.map(({ id, businessObject }) => [withoutAliases(id), businessObject]),
    );
    overlays.remove({ type: "mark" });
    for (const element of elements) {
      const pin = (text: string, tone: string, kind: string, position: { top: number; left: number }) => {
        const html = Object.assign(document.createElement("span"), { textContent: text, className: classes.mark });
        Object.assign(html.dataset, { tone, kind });
        overlays.add(element.id, "mark", { html, position });
      };
      const own = findings.filter(({ elementId }) =>
        element.collapsed ? isWithin(byId.get(elementId), element.id) : byId.get(elementId) === element.businessObject,
      );
      const tone = own.some(({ severity }) => severity === "error") ? "red" : "amber";
      if (own.length) pin(String(own.length), tone, "findings", { top: -12, left: (element.width ?? 22) - 12 });
      const type = componentOf(element.businessObject)?.type;
      if (type) pin(t(type), "blue", "component", { top: 5, left: 32 });
    }
  }, [modeler, findings, drawing, t]);
}
