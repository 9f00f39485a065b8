import { componentSettingsSchema } from "../../engine/model/component-settings.ts";
import { stepSettingsSchema } from "../../engine/model/step-settings.ts";
import { isBuiltIn } from "../../engine/policies/built-in/index.ts";
import { inComponent } from "../references/settings.ts";
import { type CalledField, isFilled } from "./call-inputs.ts";
import { hasValue } from "./conditions.ts";
import { branchesOf, type Card, cardsIn, type Design, isStep } from "./design.ts";
import { tryForm } from "./form.ts";
import { namesUsedBy } from "./references.ts";
import { formOf, isCertainDate, type Subject, subjectsByCard, subjectsIn } from "./subjects.ts";

/** What is left to do on a card or a branch, in the builder's own words. The checks would say it in BPMN's. */
export interface Problem {
  /** The card's or the branch's id, or "" for the start. */
  at: string;
  kind:
    | "unnamed"
    | "nobody"
    | "designated"
    | "settings"
    | "form"
    | "fields"
    | "outcomes"
    | "rule"
    | "wait"
    | "process"
    | "inputs"
    | "early"
    | "cuts";
}

type Callable = { key: string; fields: CalledField[] }[];

export function problemsOf(design: Design, callable: Callable = []): Problem[] {
  const known = subjectsByCard(design);
  const all = subjectsIn(design);
  const inParallel = new Set(cardsIn(cardsIn(design.cards).filter(({ kind }) => kind === "parallel")));
  const onCards = cardsIn(design.cards).flatMap((card) => {
    const before = known.get(card.id) ?? [];
    const has = (subjects: Subject[], name: string) => subjects.some((each) => each.name === name);
    const isEarly = namesRead(card).some((name) => has(all, name) && !has(before, name));
    return [
      ...ownProblems(card, before, callable).map((kind): Problem => ({ at: card.id, kind })),
      ...(isEarly ? [{ at: card.id, kind: "early" as const }] : []),
      ...(inParallel.has(card) ? branchesOf(card) : [])
        .filter(({ ends }) => ends === "approved")
        .map(({ id }): Problem => ({ at: id, kind: "cuts" })),
      ...(card.kind === "condition" ? card.branches : [])
        .filter(({ rule }) => rule.flat().some((clause) => !clause.field || !hasValue(clause)))
        .map(({ id }): Problem => ({ at: id, kind: "rule" })),
    ];
  });
  return tryForm(design.fields).faults.size ? [{ at: "", kind: "form" }, ...onCards] : onCards;
}

/** A component's look-ups are left out, since they are how it reads what may not be set. */
function namesRead(card: Card): string[] {
  if (card.kind !== "component") return namesUsedBy(card);
  const names: string[] = [];
  inComponent(({ path: [name = ""], role }) => void (role === "reads" && names.push(name)), new Map())(card.settings);
  const own = card.settings.outputs?.map(({ name }) => name) ?? [];
  return names.filter((name) => !own.includes(name));
}

function ownProblems(card: Card, before: Subject[], callable: Callable): Problem["kind"][] {
  const found: Partial<Record<Problem["kind"], boolean>> = {
    unnamed: card.kind !== "condition" && card.kind !== "parallel" && !card.name.trim(),
  };
  if (isStep(card)) {
    found.nobody = !card.holders.length && (card.kind === "handling" || !card.approvers.length);
    found.settings = !stepSettingsSchema.safeParse(card.settings).success;
    const { faults } = tryForm(formOf(card));
    found.fields = card.fields.some(({ name }) => faults.has(name));
  }
  if (card.kind === "approval" && isBuiltIn(card.policy)) {
    const { people } = card.policySettings;
    found.designated = Array.isArray(people) && !people.length;
  }
  if (card.kind === "handling" && card.branches.length) {
    const names = new Set(card.branches.map(({ name }) => name.trim()));
    found.outcomes = names.size < card.branches.length || tryForm(formOf(card).slice(0, 1)).faults.size > 0;
  }
  if (card.kind === "copy") found.nobody = !card.people.length;
  if (card.kind === "call") {
    const asked = callable.find(({ key }) => key === card.process)?.fields ?? [];
    found.process = !card.process;
    found.inputs = !asked.every((field) => isFilled(field, card, before));
  }
  if (card.kind === "component") found.settings = !componentSettingsSchema.safeParse(card.settings).success;
  if (card.kind === "delay") {
    const { wait } = card;
    found.wait =
      "until" in wait
        ? !before.some((each) => each.name === wait.until && isCertainDate(each))
        : !(Number.isInteger(wait.length) && wait.length > 0);
  }
  return (Object.keys(found) as Problem["kind"][]).filter((kind) => found[kind]);
}

/** The card or branch that an element of the file belongs to, or else "". */
export function ownerOf({ cards }: Design, elementId: string | null): string {
  const all = cardsIn(cards);
  const ids = [...all, ...all.flatMap(branchesOf)].map(({ id }) => id);
  return ids.find((id) => id === elementId) ?? ids.find((id) => elementId?.startsWith(`${id}-`)) ?? "";
}
