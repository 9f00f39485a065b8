import en from "./en/index.ts";
import zh from "./zh-CN/index.ts";

export type Messages = typeof en;

export const messages = { en, "zh-CN": zh } satisfies Record<string, Messages>;
export type Locale = keyof typeof messages;

export const isLocale = (name: string | undefined): name is Locale => Object.hasOwn(messages, name ?? "");

declare module "next-intl" {
  interface AppConfig {
    Locale: Locale;
    Messages: Messages;
  }
}
