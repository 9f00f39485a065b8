import { type Language, languages } from "../../base/language.ts";
import { extensionsIn } from "../../model/extensions/codec.ts";
import { translationsCodec } from "../../model/extensions/translations.ts";
import { textsIn, wordingsOf } from "../../model/texts.ts";
import type { Glossary } from "../../model/translated.ts";
import type { XmlElement } from "../../xml/document.ts";
import type { Reader } from "./reader.ts";

export function readTranslations(reader: Reader, process: XmlElement): Partial<Record<Language, Glossary>> {
  const [element, second] = extensionsIn(process, translationsCodec);
  if (second) reader.error("invalid-attribute", second, second.tag, "A process has only one list of translations.");
  const written = element && reader.json(element, "The list of translations", translationsCodec.read);
  if (!written) return {};
  const texts = textsIn(process);
  const glossaries: Partial<Record<Language, Glossary>> = {};
  for (const language of languages) {
    const entries = written[language] ?? [];
    const wordings = wordingsOf(texts, entries);
    // An entry with no place is for a label that the file does not spell, such as that of an inferred field.
    const pairs = [
      ...entries.filter(({ at }) => !at).map(({ of, text }) => [of, text.trim()]),
      ...wordings.map(({ text, translation }) => [text, translation?.trim()]),
    ].filter(([, translation]) => translation);
    if (pairs.length) glossaries[language] = Object.fromEntries(pairs);
    const reworded = wordings.flatMap(({ text, was }) => (was === undefined ? [] : text.slice(0, 40)));
    const listed = [...reworded.slice(0, 3), ...(reworded.length > 3 ? ["…"] : [])].join(" · ");
    const message = `These were reworded after they were translated: ${listed}. Check their translations.`;
    if (listed) reader.warn("outdated-translation", process, listed, message);
  }
  return glossaries;
}
