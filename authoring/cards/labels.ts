import { type Clause, type Rule, signOf } from "./conditions.ts";
import { holdsPeople, type Subject, testable } from "./subjects.ts";

const longest = 60;

/** What the diagram says on a branch that has no name. It is in signs, since the file has no language. */
export function labelOf(rule: Rule, subjects: Subject[]): string {
  const known = testable(subjects);
  const clauseText = ({ field, test, value }: Clause) => {
    if (!field) return "?";
    const subject = known.find(({ name }) => name === field);
    const isId = subject && holdsPeople(subject);
    const shown = isId ? "…" : (subject?.options?.find((option) => option.value === value)?.label ?? value);
    return `${subject?.label ?? field} ${signOf(test)} ${shown}`;
  };
  const text = rule.map((group) => group.map(clauseText).join(" & ")).join(" | ");
  const letters = [
    ...text
      .toWellFormed()
      .replace(/[\s\p{C}]+/gu, " ")
      .trim(),
  ];
  return letters.length > longest ? `${letters.slice(0, longest).join("")}…` : letters.join("");
}
