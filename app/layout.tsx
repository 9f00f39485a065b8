import "@mantine/core/styles.layer.css";
import "@mantine/notifications/styles.layer.css";
import "@fontsource-variable/inter";
import "./theme.css";
import { ColorSchemeScript, mantineHtmlProps } from "@mantine/core";
import type { Metadata } from "next";
import { headers } from "next/headers";
import { NextIntlClientProvider } from "next-intl";
import { getLocale, getMessages } from "next-intl/server";
import type { ReactNode } from "react";
import { Providers } from "@/components/shell/providers.tsx";

export const dynamic = "force-dynamic";
export const metadata: Metadata = { title: { default: "Countersign", template: "%s · Countersign" } };

export default async function RootLayout({ children }: { children: ReactNode }) {
  // Messages travel in every page's HTML, and these large parts are for the design pages alone.
  const { builder: _builder, editor: _editor, bpmn: _bpmn, ...messages } = await getMessages();
  return (
    <html lang={await getLocale()} {...mantineHtmlProps}>
      <head>
        <ColorSchemeScript defaultColorScheme="auto" nonce={(await headers()).get("x-nonce") ?? undefined} />
      </head>
      <body>
        <NextIntlClientProvider messages={messages}>
          <Providers>{children}</Providers>
        </NextIntlClientProvider>
      </body>
    </html>
  );
}
