import { z } from "zod";
import { type Language, languages } from "../../base/language.ts";
import { isStorableText } from "../../base/value.ts";
import { jsonCodec } from "./codec.ts";

export const translationLimits = { entries: 10_000, length: 10_000 };

const storable = z.string().refine(isStorableText, "holds a character that cannot be stored");

const entry = z.strictObject({
  /** As the process spells it. The entry counts wherever that text stands. */
  of: storable,
  text: storable.max(translationLimits.length),
  /** Where the original stood, so that its translation is still found after it has been reworded. */
  at: z.array(z.string()).optional(),
});

export type Translation = z.output<typeof entry>;
export type Translations = Partial<Record<Language, Translation[]>>;

const json = jsonCodec(
  "translations",
  z.partialRecord(z.enum(languages), z.array(entry).max(translationLimits.entries)),
);

/** `<countersign:translations>` on a process: its names and labels in other languages. */
export const translationsCodec = {
  ...json,
  write(translations: Translations = {}) {
    const given = Object.entries(translations).filter(([, entries]) => entries.length);
    return json.write(given.length ? Object.fromEntries(given) : undefined);
  },
};
