import { Refusal } from "../base/refusal.ts";
import { type TypedValue, typed, type ValueMap } from "../base/value.ts";
import { checkForm, type Stored } from "./check.ts";
import type { Field, FieldProblem } from "./field.ts";

const wording: Record<FieldProblem["problem"], string> = {
  unknown: "is an unknown variable here: this form cannot set it",
  required: "is required",
  "not-text": "must be text",
  "not-integer": "must be a whole number",
  "not-number": "must be a number, written like 1234.56",
  "not-boolean": "must be true or false",
  "not-date": "must be a date, written like 2025-03-01",
  "not-date-range": "must have a start and an end, each written like 2025-03-01",
  "ends-before-start": "ends before it starts",
  "too-many-days": "has more days than",
  "not-file": "must list files as their uploads answered: id, name, size and sha256",
  "wrong-file-type": "takes only files that end in",
  "too-many": "has more entries than",
  "not-option": "must be one of",
  "not-list": "must be a list",
  "not-object": "must be an object",
  "too-precise": "has more decimals than",
  "too-small": "must be at least",
  "too-big": "must be at most",
  "too-short": "has fewer characters than",
  "too-long": "is longer than",
};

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
  const problems = checked.problems.slice(0, mostProblems);
  if (problems.length) {
    const reasons = problems.map(({ field, problem, limit }) => `"${field}" ${wording[problem]} ${limit}`.trim());
    throw new Refusal("invalid-form", `${reasons.join("; ")}.`, { problems });
  }
  return new Map([...checked.values].map(([name, value]) => [name, typed(name, value)]));
}
