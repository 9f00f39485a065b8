import { useTranslations } from "next-intl";
import type { Asked, RuleView } from "@/server/processes/rule-view.ts";
import { useWords } from "../common/use-words.ts";

const builtIn = [
  "all-pass",
  "percentage",
  "designated",
  "percentage-and-designated",
  "count",
  "first-response",
] as const;
export type BuiltInPolicy = (typeof builtIn)[number];

export const isBuiltIn = (policy: string): policy is BuiltInPolicy => builtIn.some((name) => name === policy);

export function useRuleSentence(): (rule: RuleView, sequential: boolean) => string {
  const t = useTranslations("rules");
  const words = useWords();
  return ({ policy, title, share = "", moreThan, count, designated }, sequential) => {
    const people = words.list(designated.map(({ name }) => name));
    const rule = isBuiltIn(policy)
      ? t(policy, { share, count, people, comparison: t(moreThan ? "more-than" : "at-least") })
      : words.local(title);
    return sequential ? t("inOrder", { rule }) : rule;
  };
}

export function useAskedText(): (asked: Asked[]) => string {
  const t = useTranslations();
  const nameOf = (asked: Asked) => {
    if (asked.kind === "field") return t("picker.field", { field: asked.name });
    if (asked.kind === "managers") return t("picker.managers", { levels: asked.levels });
    return "name" in asked ? asked.name : t(`picker.${asked.kind}`);
  };
  return (asked) => asked.map(nameOf).join(t("common.comma"));
}
