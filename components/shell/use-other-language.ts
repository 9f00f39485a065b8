import { useRouter } from "next/navigation";
import { useLocale } from "next-intl";
import { setCookie } from "./cookie.ts";

/** The language that is not in use, under its own name. */
export function useOtherLanguage() {
  const router = useRouter();
  const [locale, name] = useLocale() === "en" ? ["zh-CN", "简体中文"] : ["en", "English"];
  return {
    locale,
    name,
    choose() {
      setCookie("locale", locale);
      router.refresh();
    },
  };
}
