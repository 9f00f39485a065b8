import type { Language } from "../../engine/base/language.ts";
import { branchName, translator } from "../../engine/model/translated.ts";
import { translationsIn } from "../edits/translations.ts";
import { type Design, isStep } from "./design.ts";
import { mapBranches, mapCards } from "./edits.ts";
import type { FormField } from "./form.ts";
import { writeDesign } from "./write/write.ts";

/** For showing its cards to a reader. It is not for saving. */
export function designIn(design: Design, language: Language | undefined): Design {
  if (!language || !design.translations?.[language]) return design;
  const wordings = translationsIn(writeDesign(design)).wordings(language);
  const glossary = Object.fromEntries(wordings.map(({ text, translation = text }) => [text, translation]));
  const translate = translator({ translations: { [language]: glossary } }, language);
  const fieldIn = <Field extends FormField>(field: Field): Field => ({
    ...field,
    label: translate(field.label),
    options: field.options?.map((option) => ({ ...option, label: translate(option.label) })),
    ...(field.columns && { columns: field.columns.map(fieldIn) }),
  });
  const cards = mapCards(design, (card) => ({
    ...card,
    name: translate(card.name),
    ...(isStep(card) && { instructions: translate(card.instructions), fields: card.fields.map(fieldIn) }),
    ...(card.kind === "handling" && { question: translate(card.question) }),
  }));
  return {
    ...mapBranches(cards, (branch) => ({ ...branch, name: branchName(branch.name, translate) })),
    name: translate(design.name),
    description: translate(design.description),
    fields: design.fields.map(fieldIn),
    shown: design.shown?.map((variable) => ({ ...variable, label: translate(variable.label) })),
  };
}
