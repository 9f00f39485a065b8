import { Decimal, isMap, type Value } from "../base/value.ts";
import type { Condition, Field } from "./field.ts";
import { decimalsOf, isNumber } from "./readers.ts";

// What a form works out from its other fields.

export const isComputed = ({ total, product }: Field) => Boolean(total ?? product);

/** The earlier fields that its value, or whether it is shown, depends on. */
export const sourcesOf = ({ when, total, product = [] }: Field) => [when?.field ?? [], total?.of ?? [], product].flat();

/** A stored decimal reaches the browser as text. */
function decimal(value: Value | undefined): Decimal | undefined {
  const isNumeral = typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value);
  return isNumber(value) || isNumeral ? new Decimal(String(value)) : undefined;
}

export function holds({ is, atLeast }: Condition, value: Value): boolean {
  if (atLeast !== undefined) return decimal(value)?.gte(atLeast) ?? false;
  return value !== null && (is ?? []).includes(String(value));
}

export function totalOf(lines: Value | undefined, column: string): Decimal {
  const cells = Array.isArray(lines) ? lines.filter(isMap).map((line) => decimal(line[column]) ?? 0) : [];
  return Decimal.sum(0, ...cells);
}

/** Money is rounded line by line, as on an invoice, so that the lines shown add up to the total shown. */
export function productOf(factors: (Value | undefined)[], { type, currency }: Field): Decimal | null {
  const numbers = factors.flatMap((factor) => decimal(factor) ?? []);
  if (numbers.length < factors.length) return null;
  const product = numbers.reduce((result, factor) => result.times(factor));
  return type === "money" && currency ? product.toDecimalPlaces(decimalsOf(currency), Decimal.ROUND_HALF_UP) : product;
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
