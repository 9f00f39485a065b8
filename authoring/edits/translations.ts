import { type Language, languageOf, languages } from "../../engine/base/language.ts";
import { extensionsIn, jsonIn } from "../../engine/model/extensions/codec.ts";
import { type Translation, type Translations, translationsCodec } from "../../engine/model/extensions/translations.ts";
import { textsIn, type Wording, wordingsOf } from "../../engine/model/texts.ts";
import { parseXmlText, splice } from "../../engine/xml/document.ts";
import { attribute, children } from "../../engine/xml/namespaces.ts";
import { extend, extensionXml, replacing } from "./user-task.ts";

/** A process's texts with their translations, to read and to change. The rest of the file stays as it was written. */
export function translationsIn(xml: string, key?: string) {
  const document = parseXmlText(xml);
  const processes = children(document.root, "process");
  const process =
    processes.find((each) => attribute(each, "id") === key) ??
    processes.find((each) => attribute(each, "isExecutable") !== "false") ??
    processes[0];
  if (!process) throw new Error("The file has no process.");
  const [element] = extensionsIn(process, translationsCodec);
  const written: Translations = (element && translationsCodec.schema.safeParse(jsonIn(element)).data) ?? {};
  const texts = textsIn(process);
  const given = languages.filter((language) => written[language]?.length);
  const own = languageOf(texts.map(({ text }) => text).join(""));

  return {
    /** The language that it has translations in, or else the one that it is not written in. */
    other: given[0] ?? (own === "en" ? "zh-CN" : "en"),

    /** `unspelt` are labels that the file does not hold, such as those of inferred fields. They have no place. */
    wordings(language: Language, unspelt: string[] = []): Wording[] {
      const entries = written[language] ?? [];
      const spelt = wordingsOf(texts, entries);
      const known = new Set(spelt.map(({ text }) => text));
      const placeless = new Map(entries.flatMap(({ of, text, at }) => (at ? [] : [[of, text]])));
      const others = [...new Set([...unspelt, ...placeless.keys()])].filter((text) => !known.has(text));
      return [
        ...spelt,
        ...others.map((text): Wording => ({ text, kind: "label", at: [], translation: placeless.get(text) })),
      ];
    },

    /** The file with these in place of all that it has in the language. */
    with(language: Language, wordings: Wording[]): string {
      const markup = extensionXml(translationsCodec.write({ ...written, [language]: entriesOf(wordings) }));
      if (element) return splice(document, [replacing(element, markup)]);
      return markup ? splice(document, extend(document, process, markup)) : xml;
    },
  };
}

/** Of two entries for one text the later counts, so those of reworded texts go first. */
function entriesOf(wordings: Wording[]): Translation[] {
  const ordered = [...wordings.filter(({ was }) => was), ...wordings.filter(({ was }) => !was)];
  return ordered.flatMap(({ text, translation, was, at }) =>
    translation?.trim() ? { of: was ?? text, text: translation, ...(at.length > 0 && { at }) } : [],
  );
}

/** The file with a translation for each of its texts that the glossary has. */
export function withGlossary(xml: string, language: Language, glossary: Map<string, string>): string {
  const file = translationsIn(xml);
  return file.with(
    language,
    file.wordings(language).map((wording) => ({ ...wording, translation: glossary.get(wording.text) })),
  );
}
