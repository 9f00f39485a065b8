import type { Test } from "./conditions.ts";
import { branchesOf, type Card, cardsIn, type Design, type Handling, isStep } from "./design.ts";
import type { FormField } from "./form.ts";

/** A value that a card can read: a field, an outcome, or what a component sets, whose type is `any`. */
export type Subject = Omit<FormField, "type"> & { type: FormField["type"] | "any"; isDays?: boolean };

export const outcomeNameOf = ({ id }: Pick<Handling, "id">) => `${id.replace(/[^\p{L}\p{N}_]/gu, "_")}_outcome`;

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
    each.type === "date-range" ? { name: `${each.name}.days`, label: each.label, type: "integer", isDays: true } : each,
  );

const numberTests: Test[] = ["at-least", "above", "at-most", "below", "exactly", "other-than"];
const textTests: Test[] = ["equals", "differs", "contains", "lacks"];

export function testsFor({ type, required, when, isDays }: Subject): Test[] {
  const presence: Test[] = (required && !when) || isDays || type === "total" ? [] : ["filled", "empty"];
  const own: Record<Subject["type"], Test[]> = {
    ...{ money: numberTests, integer: numberTests, number: numberTests, total: numberTests },
    ...{ text: textTests, "long-text": textTests, "date-range": [], files: [], lines: [] },
    choice: ["is", "is-not"],
    boolean: ["yes", "no"],
    date: ["from", "before"],
    person: ["equals", "differs"],
    people: ["contains", "lacks"],
    any: [...numberTests, ...textTests, "yes", "no"],
  };
  return [...own[type], ...presence];
}

export const holdsPeople = ({ type }: Subject) => type === "person" || type === "people";

/** A delay cannot wait for a date that may be missing. */
export const isCertainDate = ({ type, required, when }: Subject) => type === "date" && Boolean(required) && !when;
