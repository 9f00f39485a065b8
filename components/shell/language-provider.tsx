"use client";

import { NextIntlClientProvider } from "next-intl";
import { type ReactNode, use } from "react";
import { sentenceTranslator } from "@/common/engine-sentences.ts";
import type { Locale, Messages } from "@/messages/index.ts";
import { asWritten, EngineTextContext } from "../common/use-engine-text.ts";

interface LanguageProps {
  locale: Locale;
  timeZone: string;
  now: Date;
  children: ReactNode;
}

type Loaded = { messages: Messages; engineText: typeof asWritten };

// Each language is a script that the browser keeps. As props, its messages would travel with every refresh of a page.
const loaders: Record<Locale, () => Promise<Loaded>> = {
  en: async () => ({ messages: (await import("@/messages/en/index.ts")).default, engineText: asWritten }),
  async "zh-CN"() {
    const [messages, sentences] = await Promise.all([
      import("@/messages/zh-CN/index.ts"),
      import("@/messages/zh-CN/sentences.json"),
    ]);
    return { messages: messages.default, engineText: sentenceTranslator(sentences.default) };
  },
};
const loading: Partial<Record<Locale, Promise<Loaded>>> = {};

export function LanguageProvider({ children, ...props }: LanguageProps) {
  const loaded = loading[props.locale] ?? loaders[props.locale]();
  loading[props.locale] = loaded;
  const { messages, engineText } = use(loaded);
  return (
    <NextIntlClientProvider {...props} messages={messages}>
      <EngineTextContext value={engineText}>{children}</EngineTextContext>
    </NextIntlClientProvider>
  );
}
