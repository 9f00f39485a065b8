export const languages = ["en", "zh-CN"] as const;
export type Language = (typeof languages)[number];

/** For JavaScript and PostgreSQL alike. */
export const hanPattern = "[\u3400-\u9FFF\uF900-\uFAFF\u{20000}-\u{323AF}]";
const han = new RegExp(hanPattern, "u");

/** By its letters, since nobody declares it: a text with any Chinese character counts as Chinese. */
export const languageOf = (text: string): Language => (han.test(text) ? "zh-CN" : "en");

/** A person, group or department. Which language each of its names is in shows by the letters. */
export interface Bilingual {
  name: string;
  otherName?: string | null;
}

/** The other name only if it is in the language and the first is not. */
export function nameIn({ name, otherName }: Bilingual, language: Language | undefined): string {
  return otherName && languageOf(name) !== language && languageOf(otherName) === language ? otherName : name;
}
