import "@mantine/core/styles.layer.css";
import "@mantine/notifications/styles.layer.css";
import "@fontsource-variable/inter";
import "./theme.css";
import { ColorSchemeScript, mantineHtmlProps } from "@mantine/core";
import type { Metadata } from "next";
import { headers } from "next/headers";
import { getLocale, getNow, getTimeZone } from "next-intl/server";
import type { ReactNode } from "react";
import { LanguageProvider } from "@/components/shell/language-provider.tsx";
import { Providers } from "@/components/shell/providers.tsx";

export const dynamic = "force-dynamic";
export const metadata: Metadata = { title: { default: "Countersign", template: "%s · Countersign" } };

export default async function RootLayout({ children }: { children: ReactNode }) {
  const [locale, timeZone, now] = await Promise.all([getLocale(), getTimeZone(), getNow()]);
  return (
    <html lang={locale} {...mantineHtmlProps}>
      <head>
        <ColorSchemeScript defaultColorScheme="auto" nonce={(await headers()).get("x-nonce") ?? undefined} />
      </head>
      <body>
        <LanguageProvider locale={locale} timeZone={timeZone} now={now}>
          <Providers>{children}</Providers>
        </LanguageProvider>
      </body>
    </html>
  );
}
