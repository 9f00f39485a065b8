import { Decimal as BaseDecimal } from "decimal.js";
import { limits } from "./limits.ts";
import { Refusal } from "./refusal.ts";

/**
 * Enough precision that sums and products of accepted numbers are never rounded. Only a number that no door accepts is
 * written with an exponent, so that not even a message about `1e999999999` writes its digits out.
 */
export const Decimal = BaseDecimal.clone({ precision: limits.workingDigits, toExpNeg: -1000, toExpPos: 1000 });
export type Decimal = BaseDecimal;

/** The one rule on a number's size. It counts the zeros that an exponent stands for. */
export const fitsDigits = (number: Decimal, most: number = limits.numberDigits) =>
  Math.abs(number.e) < most && number.precision() <= most;

export type Value = null | boolean | string | number | bigint | Decimal | Date | Value[] | ValueMap;
export type ValueMap = { [key: string]: Value };

/** What a caller said of a value that its type does not: that it is a Short, a File, or an Object of some Java class. */
export interface Declared {
  type: string;
  info?: Record<string, string>;
}

export type TypedValue = PlainValue & {
  declared?: Declared;
  /** A Json value's text as it was given, which is how it is handed back. */
  source?: string;
  /** Seen by the rest of the command, and never stored. */
  transient?: boolean;
};

type PlainValue =
  | { type: "Null"; value: null }
  | { type: "Boolean"; value: boolean }
  | { type: "String"; value: string }
  | { type: "Integer"; value: number }
  | { type: "Long"; value: bigint }
  | { type: "Double"; value: number }
  | { type: "Decimal"; value: Decimal }
  | { type: "Date"; value: Date }
  | { type: "Json"; value: Value };

/** Not `Decimal.isDecimal`, which also accepts any JSON object that carries the right tag. */
export const isDecimal = (value: unknown): value is Decimal => value instanceof Decimal;

export function isMap(value: unknown): value is ValueMap {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/**
 * A value's characters, with `limits.itemSize` more for each item of a list or map. It gives up once it is past `most`,
 * because a list that holds another twice is small in memory, and doubles when it is written out.
 */
export function sizeOf(value: unknown, most: number = limits.madeVariableSize): number {
  if (typeof value !== "object") return typeof value === "string" ? value.length : 0;
  let size = 0;
  const pending: unknown[] = [value];
  const add = (item: unknown, name = "") => {
    size += limits.itemSize + name.length;
    if (typeof item === "string") size += item.length;
    else if (typeof item === "object") pending.push(item);
  };
  while (pending.length && size <= most) {
    const next = pending.pop();
    if (Array.isArray(next)) for (const item of next) add(item);
    else if (isMap(next)) for (const name of Object.keys(next)) add(next[name], name);
    else if (isDecimal(next)) size += Math.min(Math.abs(next.e) + next.precision() || 0, limits.workingDigits);
  }
  return size;
}

/** PostgreSQL stores neither NUL nor half of a surrogate pair. */
export const isStorableText = (text: string) => !/[\0\p{Surrogate}]/u.test(text);

/** Gives a JavaScript value the narrowest type that holds it exactly, or refuses it. */
export function typed(name: string, value: unknown): TypedValue {
  const isTooLarge = sizeOf(value) > limits.madeVariableSize;
  const problem = isTooLarge ? `has more than ${limits.madeVariableSize} characters` : problemWith(value, 0);
  if (problem) throw new Refusal("invalid-input", `The variable "${name}" ${problem}.`, { name });
  if (value === null) return { type: "Null", value };
  if (typeof value === "boolean") return { type: "Boolean", value };
  if (typeof value === "string") return { type: "String", value };
  if (value instanceof Date) return { type: "Date", value };
  if (isDecimal(value)) return { type: "Decimal", value: new Decimal(value) };
  if (typeof value === "bigint") {
    return BigInt.asIntN(64, value) === value
      ? { type: "Long", value }
      : { type: "Decimal", value: new Decimal(value.toString()) };
  }
  if (typeof value !== "number") return { type: "Json", value: value as Value };
  if ((value | 0) === value) return { type: "Integer", value };
  return Number.isSafeInteger(value) ? { type: "Long", value: BigInt(value) } : { type: "Double", value };
}

export function typedEntries(values: Record<string, unknown>): Map<string, TypedValue> {
  return new Map(Object.entries(values).map(([name, value]) => [name, typed(name, value)]));
}

function problemWith(value: unknown, depth: number): string | undefined {
  if (depth > limits.jsonDepth) return `is nested more than ${limits.jsonDepth} deep`;
  if (value === null || typeof value === "boolean") return undefined;
  if (typeof value === "string") return isStorableText(value) ? undefined : "holds a character that cannot be stored";
  if (typeof value === "number") return Number.isFinite(value) ? undefined : "is not a finite number";
  if (typeof value === "bigint") return problemWith(new Decimal(value.toString()), depth);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? "is not a valid date" : undefined;
  if (isDecimal(value))
    return fitsDigits(value) ? undefined : `is not a number of at most ${limits.numberDigits} digits`;
  if (!Array.isArray(value) && !isMap(value)) return "is not text, a number, a boolean, a date, a list or a map";
  for (const item of Array.isArray(value) ? value : Object.values(value)) {
    const problem = problemWith(item, depth + 1);
    if (problem) return problem;
  }
  return undefined;
}

/** Cut to length, and without the characters that PostgreSQL would refuse. */
export const storableText = (text: string, most: number) =>
  text.slice(0, most).toWellFormed().replaceAll("\0", "\uFFFD");
