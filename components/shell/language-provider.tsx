"use client";

import dynamic from "next/dynamic";
import { NextIntlClientProvider } from "next-intl";
import type { ReactNode } from "react";
import type { Locale, Messages } from "@/messages/index.ts";

interface LanguageProps {
  locale: Locale;
  timeZone: string;
  now: Date;
  children: ReactNode;
}

const providing =
  ({ default: messages }: { default: Messages }) =>
  (props: LanguageProps) => <NextIntlClientProvider {...props} messages={messages} />;

// Each language is a script that the browser keeps. As props, its messages would travel with every refresh of a page.
const providers = {
  en: dynamic(() => import("@/messages/en/index.ts").then(providing)),
  "zh-CN": dynamic(() => import("@/messages/zh-CN/index.ts").then(providing)),
} satisfies Record<Locale, unknown>;

export function LanguageProvider(props: LanguageProps) {
  const Provider = providers[props.locale];
  return <Provider {...props} />;
}
