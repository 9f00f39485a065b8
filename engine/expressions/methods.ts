import type { Temporal } from "temporal-polyfill";
import { limits } from "../base/limits.ts";
import { remembered } from "../base/remembered.ts";
import { isMap, type Value, type ValueMap } from "../base/value.ts";
import { isStorableDate } from "./calendar.ts";
import {
  cannotBe,
  joinText,
  type Operand,
  operandOf,
  textTooLong,
  toBoolean,
  toDecimal,
  toDouble,
  toLong,
  toText,
} from "./operand.ts";
import { operators } from "./operators.ts";
import { ExpressionError } from "./syntax.ts";

// The methods of Java's own types, and of Jackson's and Spin's JSON nodes, that models call on their variables.

export type Methods<T> = Record<string, (target: T, first: Operand, second: Operand) => Operand>;

/** Java's `equals`, which unlike `==` converts nothing. */
const same = (left: Value, right: Operand) => typeof left === typeof right && toText(left) === toText(right);
const index = (operand: Operand) => Number(toLong(operand));

function indexIn(list: Value[], wanted: Operand): number {
  // As `same` does, but writing `wanted` out only once.
  let text: string | undefined;
  return list.map(operandOf).findIndex((each) => {
    if (typeof each !== typeof wanted) return false;
    text ??= toText(wanted);
    return toText(each) === text;
  });
}

const item = (list: Value[], at: Operand) => operandOf(list[index(at)] ?? null);

export const listMethods: Methods<Value[]> = {
  size: (list) => BigInt(list.length),
  isEmpty: (list) => list.length === 0,
  contains: (list, wanted) => indexIn(list, wanted) >= 0,
  indexOf: (list, wanted) => BigInt(indexIn(list, wanted)),
  get: item,
  path: item,
  elements: (list) => list,
};

const keysOf = remembered((map: ValueMap) => Object.keys(map));
const hasKey = (map: ValueMap, key: Operand) => Object.hasOwn(map, toText(key));
const entry = (map: ValueMap, key: Operand) => (hasKey(map, key) ? operandOf(map[toText(key)] ?? null) : null);

export const mapMethods: Methods<ValueMap> = {
  size: (map) => BigInt(keysOf(map).length),
  isEmpty: (map) => keysOf(map).length === 0,
  containsKey: hasKey,
  has: hasKey,
  hasProp: hasKey,
  get: entry,
  path: entry,
  prop: entry,
  getOrDefault: (map, key, fallback) => (hasKey(map, key) ? entry(map, key) : fallback),
  keySet: keysOf,
  values: (map) => Object.values(map),
};

export const textMethods: Methods<string> = {
  length: (text) => BigInt(text.length),
  isEmpty: (text) => text === "",
  isBlank: (text) => text.trim() === "",
  contains: (text, part) => text.includes(toText(part)),
  indexOf: (text, part) => BigInt(text.indexOf(toText(part))),
  startsWith: (text, part) => text.startsWith(toText(part)),
  endsWith: (text, part) => text.endsWith(toText(part)),
  equalsIgnoreCase: (text, other) => typeof other === "string" && text.toLowerCase() === other.toLowerCase(),
  concat: (text, more) => joinText([text, toText(more)]),
  substring: (text, from, to) => text.slice(index(from), to === null ? undefined : index(to)),
  replace,
  split,
  trim: (text) => text.trim(),
  toLowerCase: (text) => text.toLowerCase(),
  toUpperCase: (text) => text.toUpperCase(),
};

/** Pieces are counted as they are cut, because each takes many times the memory of a character. */
function piecesOf(text: string, separator: string): string[] {
  const pieces = text.split(separator, limits.expressionText + 1);
  if (pieces.length > limits.expressionText)
    throw new ExpressionError(`the text would be cut into more than ${limits.expressionText} pieces`);
  return pieces;
}

function replace(text: string, part: Operand, by: Operand): string {
  if (toText(part)) return joinText(piecesOf(text, toText(part)), toText(by));
  return text.length > limits.expressionText ? textTooLong() : joinText(["", ...text, ""], toText(by));
}

/** Java takes a regular expression. One from a variable could run for ever, so only plain and escaped text is taken. */
function split(text: string, separator: Operand): string[] {
  const pattern = toText(separator);
  if (/[.*+?^$|()[\]{}\\]/.test(pattern.replace(/\\\W/g, ""))) cannotBe("a plain separator", separator);
  const parts = piecesOf(text, pattern.replace(/\\(\W)/g, "$1"));
  while (parts.length > 1 && parts.at(-1) === "") parts.pop();
  return parts;
}

type Zoned = Temporal.ZonedDateTime;

function shifted(date: Zoned, unit: string, amount: number): Date {
  try {
    const result = new Date(date.add({ [unit]: amount }).epochMilliseconds);
    if (isStorableDate(result)) return result;
  } catch {}
  throw new ExpressionError("the date would be outside the years 1 to 9999");
}

const shifts = ["Years", "Months", "Weeks", "Days", "Hours", "Minutes", "Seconds"].flatMap((unit) => [
  [`plus${unit}`, (date: Zoned, amount: Operand) => shifted(date, unit.toLowerCase(), index(amount))],
  [`minus${unit}`, (date: Zoned, amount: Operand) => shifted(date, unit.toLowerCase(), -index(amount))],
]);
const plain = (date: Zoned) => new Date(date.epochMilliseconds);
const isBefore = (date: Zoned, other: Operand) => operators.lt(plain(date), other);
const isAfter = (date: Zoned, other: Operand) => operators.gt(plain(date), other);

export const dateMethods: Methods<Zoned> = {
  ...Object.fromEntries(shifts),
  before: isBefore,
  isBefore,
  after: isAfter,
  isAfter,
  toDate: plain,
  getTime: (date) => BigInt(date.epochMilliseconds),
};

export const anyMethods: Methods<Value> = {
  equals: same,
  compareTo: (value, other) => (operators.lt(value, other) ? -1n : operators.gt(value, other) ? 1n : 0n),
  toString: (value: Value) => toText(value),
  asText: toText,
  textValue: toText,
  stringValue: toText,
  intValue: toLong,
  longValue: toLong,
  asInt: toLong,
  asLong: toLong,
  doubleValue: toDouble,
  asDouble: toDouble,
  numberValue: (value) => toDecimal(value),
  booleanValue: toBoolean,
  boolValue: toBoolean,
  asBoolean: toBoolean,
  value: (value) => value,
  isArray: (value) => Array.isArray(value),
  isObject: (value) => isMap(value),
};

/** These take the same time whatever the size of their target. */
export const looksUp = (name: string) =>
  /^(size|length|get|path|prop|has|hasProp|containsKey|getOrDefault|elements|value|is(Empty|Array|Object))$/.test(name);

/** Any other method on a plain name is a call to a Java bean. */
export const valueMethodNames = new Set(
  [listMethods, mapMethods, textMethods, dateMethods, anyMethods].flatMap(Object.keys),
);
