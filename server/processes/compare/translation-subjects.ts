import { languages } from "../../../engine/base/language.ts";
import { type Subject, textFact } from "./subject.ts";
import type { Wording } from "./wording.ts";

/** Each language that a version is translated into, with a line for each text. */
export const translationSubjects = ({ t, model }: Wording): Subject[] =>
  languages.flatMap((language) => {
    const glossary = model.translations[language];
    if (!glossary) return [];
    const facts = Object.entries(glossary).map(([original, translation]) => textFact(original, translation));
    return { key: ` ${language}`, kind: t("languages.translation"), name: t(`languages.names.${language}`), facts };
  });
