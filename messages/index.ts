import en from "./en.json" with { type: "json" };
import zh from "./zh-CN.json" with { type: "json" };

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
