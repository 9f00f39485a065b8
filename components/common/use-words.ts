import { useFormatter, useLocale } from "next-intl";
import type { LocalText } from "@/engine/policies/policy.ts";

export function useWords() {
  const locale = useLocale();
  const format = useFormatter();
  return {
    local: (text: LocalText) => (typeof text === "string" ? text : (text[locale] ?? text.en)),
    list: (items: string[], type: "conjunction" | "disjunction" = "conjunction") => format.list(items, { type }),
  };
}
