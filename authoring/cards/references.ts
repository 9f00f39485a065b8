import type { ApproverSource } from "../../engine/model/graph.ts";
import { keyOf, type Path } from "../references/reference.ts";
import { blankClause, type Clause } from "./conditions.ts";
import type { Card, Holder } from "./design.ts";
import type { FormField } from "./form.ts";

// The fields that are chosen in a card's own pickers. All else that names a field is walked in ../references.

/** Gives the card with a gap wherever it has chosen something that `isGone`. */
function withGapsAt(card: Card, isGone: (path: Path) => boolean): Card {
  const chosen = (name: string) => (name && isGone([name]) ? "" : name);
  const people = <Source extends ApproverSource | Holder>(sources: Source[]) =>
    sources.filter((each) => each.kind !== "field" || chosen(each.id));
  switch (card.kind) {
    case "approval":
      return { ...card, approvers: people(card.approvers), holders: people(card.holders) };
    case "handling":
      return { ...card, holders: people(card.holders) };
    case "copy":
      return { ...card, people: people(card.people) };
    case "condition": {
      const clause = (each: Clause): Clause => {
        const [name = ""] = each.field.split(".");
        if (name !== chosen(name)) return blankClause;
        return name && isGone([name, each.value]) ? { ...each, value: "" } : each;
      };
      const branches = card.branches.map((each) => ({ ...each, rule: each.rule.map((group) => group.map(clause)) }));
      return { ...card, branches };
    }
    case "delay":
      return "until" in card.wait ? { ...card, wait: { until: chosen(card.wait.until) } } : card;
    case "call":
      return { ...card, inputs: card.inputs.map((input) => ({ ...input, source: chosen(input.source) })) };
    default:
      return card;
  }
}

/** A gap cannot be published. Dropping a condition instead would quietly send requests another way. */
export function withGaps(card: Card, gone: Path[]): Card {
  const keys = new Set(gone.map(keyOf));
  return withGapsAt(card, (path) => keys.has(keyOf(path)));
}

export function namesUsedBy(card: Card): string[] {
  const names = new Set<string>();
  withGapsAt(card, ([name = ""]) => !names.add(name));
  return [...names];
}

/** A product follows its factor to another currency, unless it had one of its own. */
export function withField(fields: FormField[], changed: FormField): FormField[] {
  const before = fields.find(({ name }) => name === changed.name);
  const follows = ({ product, currency }: FormField) =>
    product?.includes(changed.name) && currency && currency === before?.currency;
  return fields.map((each) =>
    each === before ? changed : follows(each) ? { ...each, currency: changed.currency } : each,
  );
}
