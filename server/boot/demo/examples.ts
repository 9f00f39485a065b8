import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { translationsIn, withGlossary } from "../../../authoring/edits/translations.ts";
import type { Language } from "../../../engine/base/language.ts";
import { packageRoot } from "../../../engine/host.ts";
import { branchName, translator } from "../../../engine/model/translated.ts";

const texts = /(?<= name="|"(?:label|hint)": ")[^"]+|(?<=<documentation>)[^<]+/g;

/** An example as a company of that language would have written it, with the other language as its translation. */
export async function exampleIn(language: Language, fileName: string): Promise<string> {
  const xml = await readFile(join(packageRoot, "examples", "processes", fileName), "utf8");
  if (language === "en") return xml;
  const file = translationsIn(xml);
  const pairs = file.wordings(language).map(({ text, translation = text }) => [text, translation] as const);
  const translate = translator({ translations: { [language]: Object.fromEntries(pairs) } }, language);
  const turned = file.with(language, []).replace(texts, (text) => branchName(text, translate));
  return withGlossary(turned, "en", new Map(pairs.map(([english, translation]) => [translation, english])));
}
