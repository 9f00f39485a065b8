import { useLocale } from "next-intl";
import type { Language } from "@/engine/base/language.ts";
import english from "@/messages/en/builder.json" with { type: "json" };
import chinese from "@/messages/zh-CN/builder.json" with { type: "json" };

const words: Record<Language, Record<string, string>> = { en: english.builder.words, "zh-CN": chinese.builder.words };

/** The templates' words in the page's language, each with its translation into the other. */
export function useTemplateGlossary() {
  const own = useLocale();
  const other: Language = own === "en" ? "zh-CN" : "en";
  const glossary = new Map(Object.entries(words[own]).map(([word, text]) => [text, words[other][word] ?? ""]));
  return { other, glossary };
}
