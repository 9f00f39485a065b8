import { Stack } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { Finding, FindingRule } from "@/engine/model/finding.ts";
import { Notice } from "./notice.tsx";
import { useEngineText } from "./use-engine-text.ts";

const mostFindings = 30;

/** These rules have many causes, and only the engine's own message says which. */
const worded: FindingRule[] = [
  "malformed-xml",
  "invalid-expression",
  "invalid-attribute",
  "invalid-policy",
  "invalid-structure",
  "unsupported",
  "ignored",
];

/** What is wrong and the remedy, without the place: for a card or a shape that the finding is pinned to. */
export function useFindingText() {
  const t = useTranslations("findings");
  const engineText = useEngineText();
  return ({ rule, subject, message }: Finding) => {
    const english = message.replace(/^Line \d+(, ".*?")?: /, "");
    const own = worded.includes(rule) ? engineText(english) : undefined;
    if (own?.isWhole) return own.text;
    return t(rule, { message: english, subject: rule === "script-syntax" ? engineText(subject).text : subject });
  };
}

interface FindingsProps {
  findings: Finding[];
  /** In a draft nobody sees the file, so a line number would not help. */
  inDraft?: boolean;
  /** A link to where the finding is mended. */
  remedyOf?(finding: Finding): ReactNode;
}

export function Findings({ findings, inDraft, remedyOf }: FindingsProps) {
  const t = useTranslations();
  const textOf = useFindingText();
  const placed = (finding: Finding) => {
    const { line, elementName, elementId, rule } = finding;
    const text = textOf(finding);
    if (rule === "unsettled-fields" || rule === "outdated-translation") return text;
    if (inDraft && elementName) return t("findings.named", { element: elementName, text });
    if (rule === "unfinished-card") return text;
    return t("findings.place", { line, element: elementName ?? elementId ?? "none", text });
  };
  const errorsFirst = findings.toSorted((a, b) => a.severity.localeCompare(b.severity));
  const unique = [...new Map(errorsFirst.map((finding) => [finding.message, finding])).values()];
  return (
    <Stack gap={6}>
      {unique.slice(0, mostFindings).map((finding) => (
        <Notice
          key={finding.message}
          tone={finding.severity === "error" ? "red" : "amber"}
          action={remedyOf?.(finding)}
        >
          {placed(finding)}
        </Notice>
      ))}
      {unique.length > mostFindings && t("common.andMore", { count: unique.length - mostFindings })}
    </Stack>
  );
}
