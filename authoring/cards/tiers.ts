import { canHold } from "../../engine/expressions/can-hold.ts";
import { parse } from "../../engine/expressions/parser.ts";
import type { Syntax } from "../../engine/expressions/syntax.ts";
import { expressionOf, hasValue } from "./conditions.ts";
import type { Branch, Condition } from "./design.ts";
import { reordered } from "./edits.ts";

const isFinished = ({ rule }: Branch) =>
  rule.length > 0 && rule.flat().every((clause) => clause.field !== "" && hasValue(clause));

/** Those of a gateway's conditions that leave nothing for themselves after the earlier ones. */
export const cutOffIn = (tests: Syntax[]) => tests.filter((test, index) => !canHold([test], tests.slice(0, index)));

/**
 * Puts a changed branch where it can be taken and cuts off no other, as "at least 100,000" ahead of "at least 15,000".
 * Of such places it gets the nearest to `home`, so the digits that are typed on the way to a number leave no trace.
 */
export function withTierPlaced(card: Condition, changed: Branch, home: number): Condition {
  const branches = card.branches.map((branch) => (branch.id === changed.id ? changed : branch));
  if (!isFinished(changed)) return { ...card, branches };
  const conditions = new Map(branches.filter(isFinished).map((branch) => [branch, parse(expressionOf(branch.rule))]));
  const cutOff = (order: Branch[]) => cutOffIn(order.flatMap((branch) => conditions.get(branch) ?? [])).length;
  // The default stays last.
  const places = [...branches.keys()].slice(0, -1).sort((a, b) => Math.abs(a - home) - Math.abs(b - home));
  let best = { branches, count: Number.POSITIVE_INFINITY };
  for (const place of places) {
    const order = reordered(branches, branches.indexOf(changed), place);
    const count = cutOff(order);
    if (count < best.count) best = { branches: order, count };
    if (count === 0) break;
  }
  return { ...card, branches: best.branches };
}
