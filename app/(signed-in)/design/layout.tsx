import { NextIntlClientProvider } from "next-intl";
import type { ReactNode } from "react";

/** Supplies all messages, with those that the root layout leaves out. */
export default function DesignLayout({ children }: { children: ReactNode }) {
  return <NextIntlClientProvider>{children}</NextIntlClientProvider>;
}
