import { useTranslations } from "next-intl";
import type { RuleView } from "@/common/rule-sentences.ts";
import { type Asked, askedText, ruleSentence } from "@/common/rule-sentences.ts";
import { useWords } from "../common/use-words.ts";

export function useRuleSentence(): (rule: RuleView, sequential: boolean) => string {
  const t = useTranslations();
  const words = useWords();
  return (rule, sequential) => ruleSentence(t, rule, sequential, words);
}

export function useAskedText(): (asked: Asked[]) => string {
  const t = useTranslations();
  return (asked) => askedText(t, asked);
}
