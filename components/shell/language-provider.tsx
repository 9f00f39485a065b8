"use client";

import { NextIntlClientProvider } from "next-intl";
import { type ReactNode, use } from "react";
import type { Locale, Messages } from "@/messages/index.ts";

interface LanguageProps {
  locale: Locale;
  timeZone: string;
  now: Date;
  children: ReactNode;
}

// Each language is a script that the browser keeps. As props, its messages would travel with every refresh of a page.
const loaders = {
  en: () => import("@/messages/en/index.ts"),
  "zh-CN": () => import("@/messages/zh-CN/index.ts"),
};
const loading: Partial<Record<Locale, Promise<{ default: Messages }>>> = {};

export function LanguageProvider(props: LanguageProps) {
  const messages = loading[props.locale] ?? loaders[props.locale]();
  loading[props.locale] = messages;
  return <NextIntlClientProvider {...props} messages={use(messages).default} />;
}
