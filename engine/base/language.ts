export const languages = ["en", "zh-CN"] as const;
export type Language = (typeof languages)[number];

/** By its letters, since nobody declares it: a text with any Chinese character counts as Chinese. */
export const languageOf = (text: string): Language => (/\p{Script=Han}/u.test(text) ? "zh-CN" : "en");
