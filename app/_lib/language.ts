import { cookies, headers } from "next/headers";
import { getRequestConfig } from "next-intl/server";
import { isLocale, type Locale, messages } from "@/messages/index.ts";

export default getRequestConfig(async () => {
  const stored = await cookies();
  const chosen = stored.get("locale")?.value;
  const preferred: Locale = (await headers()).get("accept-language")?.startsWith("zh") ? "zh-CN" : "en";
  const locale = isLocale(chosen) ? chosen : preferred;
  return { locale, messages: messages[locale], timeZone: knownZone(stored.get("zone")?.value), now: new Date() };
});

/** The browser reports its zone in a cookie. Until it has, times are in the server's. */
function knownZone(timeZone: string | undefined): string {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return "UTC";
  }
}
