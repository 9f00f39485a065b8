import type { Test } from "../../engine/forms/descriptor.ts";
import { computedType, type FieldType, typeOf } from "../../engine/forms/types/index.ts";
import { outcomeNameOf } from "../../engine/model/answers.ts";
import { branchesOf, type Card, cardsIn, type Design, isStep } from "./design.ts";
import type { FormField } from "./form.ts";

/** A value that a card can read: a field, an outcome, or what a component sets, whose type is `any`. */
export type Subject = Omit<FormField, "type"> & { type: FormField["type"] | FieldType; isDays?: boolean };

/** A handling's outcomes are the options of one more field on its form. */
export function formOf(card: Card): FormField[] {
  if (!isStep(card)) return [];
  if (card.kind === "approval" || !card.branches.length) return card.fields;
  const options = card.branches.map(({ id, name }) => ({ value: id, label: name }));
  return [{ name: outcomeNameOf(card), label: card.question, type: "choice", required: true, options }, ...card.fields];
}

function setBy(card: Card): Subject[] {
  if (card.kind !== "component") return formOf(card);
  return (card.settings.outputs ?? []).flatMap(({ name }) =>
    /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ? { name, label: name, type: "any" as const } : [],
  );
}

const distinct = (subjects: Subject[]) => [...new Map(subjects.map((each) => [each.name, each])).values()];

export const subjectsIn = ({ fields, cards }: Design) => distinct([...fields, ...cardsIn(cards).flatMap(setBy)]);

/** For each card, what is certain to be set when a request reaches it. Reading anything else would stop the request. */
export function subjectsByCard({ fields, cards }: Design): Map<string, Subject[]> {
  const found = new Map<string, Subject[]>();
  const walk = (sequence: Card[], before: Subject[]): Subject[] => {
    let known = before;
    for (const card of sequence) {
      found.set(card.id, known);
      const after = distinct([...known, ...setBy(card)]);
      const branches = branchesOf(card).map((branch) => walk(branch.cards, after));
      known = card.kind === "parallel" ? distinct([...after, ...branches.flat()]) : after;
    }
    return known;
  };
  walk(cards, fields);
  return found;
}

/** A date range is tested by its length. */
export const testable = (subjects: Subject[]): Subject[] =>
  subjects.map((each) =>
    typeOf(each).hasDays ? { name: `${each.name}.days`, label: each.label, type: "integer", isDays: true } : each,
  );

export function testsFor({ type, required, when, isDays }: Subject): Test[] {
  const isAlwaysSet = (required && !when) || isDays || computedType(type);
  const { tests } = typeOf({ type });
  return isAlwaysSet ? tests : [...tests, "filled", "empty"];
}

export const holdsPeople = (subject: Subject) => Boolean(typeOf(subject).holdsPeople);

/** A delay cannot wait for a date that may be missing. */
export const isCertainDate = (subject: Subject) => Boolean(typeOf(subject).isDate && subject.required && !subject.when);

/** A total has that of its column. */
export function currencyOf({ currency, of, column }: Subject, subjects: Subject[]): string | undefined {
  const summed = subjects.find(({ name }) => name === of)?.columns?.find(({ name }) => name === column);
  return /^[A-Z]{3}$/.exec(currency ?? summed?.currency ?? "")?.[0];
}

/** What a component sets reads by the label and currency that it is shown with, if it has them. */
export const asShown = (subjects: Subject[], { shown = [] }: Pick<Design, "shown">) =>
  subjects.map((subject) => {
    const { label, currency } = (typeOf(subject).isUntyped && shown.find(({ name }) => name === subject.name)) || {};
    return label ? { ...subject, label, currency } : subject;
  });
