import { canonicalJson } from "../base/json.ts";
import { type Decimal, isDecimal, isMap } from "../base/value.ts";
import {
  Host,
  type Operand,
  shown,
  sizeOfOperand,
  toBoolean,
  toDecimal,
  toDouble,
  toLong,
  toText,
  withinDigits,
} from "./operand.ts";
import { ExpressionError } from "./syntax.ts";

// JUEL picks the type of an operation from the first of these that either side has: decimal, double, long, boolean, text.

const either = (type: string, left: Operand, right: Operand) => typeof left === type || typeof right === type;
const looksFractional = (operand: Operand) =>
  typeof operand === "number" || (typeof operand === "string" && /[.eE]/.test(operand));
const order = <T>(left: T, right: T) => (left < right ? -1 : left > right ? 1 : left === right ? 0 : Number.NaN);

function compareNumbers(left: Operand, right: Operand): number | undefined {
  if (isDecimal(left) || isDecimal(right)) return toDecimal(left).cmp(toDecimal(right));
  if (either("number", left, right)) return order(toDouble(left), toDouble(right));
  if (either("bigint", left, right)) return order(toLong(left), toLong(right));
  return undefined;
}

export function equals(left: Operand, right: Operand): boolean {
  if (left === null || right === null || left instanceof Host || right instanceof Host) return left === right;
  const numeric = compareNumbers(left, right);
  if (numeric !== undefined) return numeric === 0;
  if (either("boolean", left, right)) return toBoolean(left) === toBoolean(right);
  if (either("string", left, right)) return toText(left) === toText(right);
  return canonicalJson(left) === canonicalJson(right);
}

/** NaN, which fails every test, when either side is null. */
function compare(left: Operand, right: Operand): number {
  if (left === null || right === null) return Number.NaN;
  const numeric = compareNumbers(left, right);
  if (numeric !== undefined) return numeric;
  if (either("string", left, right)) return order(toText(left), toText(right));
  if (left instanceof Date && right instanceof Date) return order(left.getTime(), right.getTime());
  throw new ExpressionError(`${shown(left)} and ${shown(right)} have no order`);
}

interface Arithmetic {
  decimal(left: Decimal, right: Decimal): Decimal;
  double(left: number, right: number): number;
  long?(left: bigint, right: bigint): bigint;
}

function arithmetic({ decimal, double, long }: Arithmetic) {
  return (left: Operand, right: Operand): Operand => {
    if (isDecimal(left) || isDecimal(right)) return withinDigits(decimal(toDecimal(left), toDecimal(right)));
    if (!long || looksFractional(left) || looksFractional(right)) return double(toDouble(left), toDouble(right));
    return withinDigits(long(toLong(left), toLong(right)));
  };
}

function divideByZero(): never {
  throw new ExpressionError("it divides by zero");
}

const sub = arithmetic({ decimal: (a, b) => a.minus(b), double: (a, b) => a - b, long: (a, b) => a - b });

export const operators = {
  eq: equals,
  ne: (left: Operand, right: Operand) => !equals(left, right),
  lt: (left: Operand, right: Operand) => compare(left, right) < 0,
  gt: (left: Operand, right: Operand) => compare(left, right) > 0,
  le: (left: Operand, right: Operand) => left === right || compare(left, right) <= 0,
  ge: (left: Operand, right: Operand) => left === right || compare(left, right) >= 0,
  add: arithmetic({ decimal: (a, b) => a.plus(b), double: (a, b) => a + b, long: (a, b) => a + b }),
  sub,
  mul: arithmetic({ decimal: (a, b) => a.times(b), double: (a, b) => a * b, long: (a, b) => a * b }),
  div: arithmetic({
    // 34 digits, as in IEEE 754's decimal128, so that a third can still be stored.
    decimal: (a, b) => (b.isZero() ? divideByZero() : a.div(b).toSignificantDigits(34)),
    double: (a, b) => a / b,
  }),
  mod: arithmetic({
    decimal: (a, b) => (b.isZero() ? divideByZero() : a.mod(b)),
    double: (a, b) => a % b,
    long: (a, b) => (b === 0n ? divideByZero() : a % b),
  }),
  not: (operand: Operand) => !toBoolean(operand),
  negate: (operand: Operand) => sub(0n, operand),
  empty(operand: Operand): boolean {
    if (Array.isArray(operand)) return operand.length === 0;
    if (isMap(operand)) return sizeOfOperand(operand) === 0;
    return operand === null || operand === "";
  },
};
