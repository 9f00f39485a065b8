import type { Test } from "../../engine/forms/descriptor.ts";
import { computedType } from "../../engine/forms/types/index.ts";
import { type Clause, takes } from "./conditions.ts";
import { branchesOf, type Card, cardsIn, type Design } from "./design.ts";
import { type Subject, subjectsIn } from "./subjects.ts";

const holdsWhenEmpty = (test: Test) => /^(empty|other-than|is-not|differs|lacks)$/.test(test);
const isThreshold = (test: Test) => (takes(test) === "number" && test !== "other-than") || /^(from|before)$/.test(test);
const fieldIn = ({ field }: Clause) => field.split(".")[0];
const groupsOf = (card: Card) => branchesOf(card).flatMap(({ rule }) => rule);

/**
 * The amounts and dates that a condition holds against a threshold, and that can be empty. An empty one is neither above
 * nor below, so it takes the default branch.
 */
export function emptiesTakingDefault(design: Design, card: Card): Subject[] {
  const subjects = subjectsIn(design);
  const everywhere = cardsIn(design.cards).flatMap(groupsOf).flat();
  const named = (name: string) => subjects.filter((each) => each.name === name);
  const isOptional = ({ required, type }: Subject) => !required && !computedType(type);
  // A threshold makes its field required, unless some branch asks whether it is empty.
  const isAskedAbout = ({ name }: Subject) =>
    everywhere.some((each) => fieldIn(each) === name && (each.test === "empty" || each.test === "filled"));
  const canBeEmpty = (subject: Subject) => {
    if (subject.when) return true;
    if (subject.product) return subject.product.flatMap(named).some((each) => each.when || isOptional(each));
    return isOptional(subject) && isAskedAbout(subject);
  };
  const groups = groupsOf(card);
  return subjects.filter((subject) => {
    const isAbout = (clause: Clause) => fieldIn(clause) === subject.name;
    const isCaught = groups.some((group) => group.every((each) => isAbout(each) && holdsWhenEmpty(each.test)));
    return groups.flat().some((each) => isAbout(each) && isThreshold(each.test)) && canBeEmpty(subject) && !isCaught;
  });
}
