import { Decimal, type Value } from "../base/value.ts";
import type { Condition, Field } from "./field.ts";
import { decimalsOf, storedNumber } from "./numbers.ts";
import { computedType, computedTypes, typeOf } from "./types/index.ts";

// What a form works out from its other fields.

const computedNames = Object.keys(computedTypes) as (keyof typeof computedTypes)[];

/** The computed type that the field was declared as. */
const computedAs = (field: Field) => computedType(computedNames.find((name) => field[name]) ?? "");

export const isComputed = (field: Field) => Boolean(field.product ?? computedAs(field));

/** The earlier fields that its value, or whether it is shown, depends on. */
export const sourcesOf = (field: Field) =>
  [field.when?.field ?? [], computedAs(field)?.sources(field) ?? [], field.product ?? []].flat();

export function holds({ is, atLeast }: Condition, value: Value): boolean {
  if (atLeast !== undefined) return storedNumber(value)?.gte(atLeast) ?? false;
  return value !== null && (is ?? []).includes(String(value));
}

/** The value of a computed field. Undefined leaves it as it is. */
export function workOut(field: Field, get: (name: string) => Value | undefined): Value | undefined {
  return field.product ? productOf(field.product.map(get), field) : computedAs(field)?.workOut(field, get);
}

/** Money is rounded line by line, as on an invoice, so that the lines shown add up to the total shown. */
function productOf(factors: (Value | undefined)[], field: Field): Decimal | null {
  const numbers = factors.flatMap((factor) => storedNumber(factor) ?? []);
  if (numbers.length < factors.length) return null;
  const product = numbers.reduce((result, factor) => result.times(factor));
  if (!typeOf(field).isMoney || !field.currency) return product;
  return product.toDecimalPlaces(decimalsOf(field.currency), Decimal.ROUND_HALF_UP);
}

/** These names, and every field that depends on one of them or that one of them depends on, however indirectly. */
export function withRelated(form: Field[], names: Iterable<string>): Set<string> {
  const related = new Set(names);
  const links = form.flatMap((field) => sourcesOf(field).map((source) => [field.name, source]));
  // A set's loop also visits what is added during it.
  for (const name of related)
    for (const other of links.filter((link) => link.includes(name)).flat()) related.add(other);
  return related;
}
