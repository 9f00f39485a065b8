import { Refusal } from "../base/refusal.ts";
import { type TypedValue, typed, type ValueMap } from "../base/value.ts";
import { checkForm, type Stored } from "./check.ts";
import type { Field, FieldProblem } from "./field.ts";

const mostProblems = 100;

/**
 * Checks what a person sent against a form and gives each value its field's type. A field that is left out keeps the
 * value that `has` reports, or else becomes its default or null. Conditions and totals read such values through `get`.
 */
export function readSubmission(
  form: Field[],
  input: ValueMap,
  has: Stored["has"],
  get: Stored["get"] = (name) => (has(name) ? undefined : null),
): Map<string, TypedValue> {
  // Refuses what cannot be stored before any of it is converted.
  for (const [name, value] of Object.entries(input)) typed(name, value);
  const checked = checkForm(form, input, { has, get });
  const found = checked.problems.slice(0, mostProblems);
  if (found.length) {
    const reasons = found.map(({ field, wording, limit }) => `"${field}" ${wording} ${limit}`.trim());
    const problems = found.map(({ field, problem, limit }): FieldProblem => ({ field, problem, limit }));
    throw new Refusal("invalid-form", `${reasons.join("; ")}.`, { problems });
  }
  return new Map([...checked.values].map(([name, value]) => [name, typed(name, value)]));
}
