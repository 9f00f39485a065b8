import { useTranslations } from "next-intl";
import type { Design } from "@/authoring/cards/design.ts";
import { ownerOf, problemsOf } from "@/authoring/cards/problems.ts";
import { useFindingText } from "../../common/findings.tsx";
import { useDesign } from "../../design/use-design.ts";
import { useDraftChoices } from "../use-lookups.ts";
import type { Pin } from "./use-flow.ts";

/** The builder's own problems show at once, and the checks' findings after each save. "" is the start of the flow. */
export function usePins(design: Design): (id: string) => Pin[] {
  const t = useTranslations("findings");
  const textOf = useFindingText();
  const { findings } = useDesign();
  const own = problemsOf(design, useDraftChoices()?.processes).map(({ at, kind }) => ({
    at,
    tone: "red" as const,
    text: t("unfinished-card", { subject: kind }),
  }));
  const found = findings
    .filter(({ rule }) => rule !== "unfinished-card")
    .map((finding) => ({
      at: ownerOf(design, finding.elementId),
      tone: finding.severity === "error" ? ("red" as const) : ("amber" as const),
      text: textOf(finding),
      finding,
    }))
    // What is unfinished draws findings that would only say it again.
    .filter(({ at }) => !own.some((each) => each.at === at));
  const all = [...own, ...found];
  return (id) => [...new Map(all.filter(({ at }) => at === id).map((pin) => [pin.text, pin])).values()];
}
