import { cookies, headers } from "next/headers";
import { getRequestConfig } from "next-intl/server";
import { isLocale, type Locale, messages } from "@/messages/index.ts";

export async function currentLanguage(): Promise<Locale> {
  const chosen = (await cookies()).get("locale")?.value;
  if (isLocale(chosen)) return chosen;
  return (await headers()).get("accept-language")?.startsWith("zh") ? "zh-CN" : "en";
}

export default getRequestConfig(async () => {
  const locale = await currentLanguage();
  const timeZone = knownZone((await cookies()).get("zone")?.value);
  return { locale, messages: messages[locale], timeZone, now: new Date() };
});

/** The browser reports its zone in a cookie. Until it has, times are in the server's. */
function knownZone(timeZone: string | undefined): string {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return "UTC";
  }
}
