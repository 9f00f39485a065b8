import { canonicalJson } from "../base/json.ts";
import { limits } from "../base/limits.ts";
import { remembered } from "../base/remembered.ts";
import { Decimal, fitsDigits, isDecimal, sizeOf, type TypedValue, typed, type Value } from "../base/value.ts";
import { ExpressionError } from "./syntax.ts";

/** An engine object such as `execution`. An expression reaches only what is listed here. */
export class Host {
  readonly properties: Record<string, () => Operand>;
  readonly methods: Record<string, (...args: Operand[]) => Operand | undefined>;

  constructor(properties: Host["properties"], methods: Host["methods"]) {
    this.properties = properties;
    this.methods = methods;
  }
}

/** Inside an expression a bigint is Java's Long and a number is its Double. */
export type Operand = Value | Host;

export function operandOf(value: Value): Value {
  return typeof value === "number" && Number.isSafeInteger(value) ? BigInt(value) : value;
}

export function operandOfTyped({ type, value }: TypedValue): Value {
  return type === "Double" ? value : operandOf(value);
}

export function typedOperand(name: string, operand: Operand): TypedValue {
  const value = typed(name, operand);
  return typeof operand === "number" ? { type: "Double", value: operand } : value;
}

export function shown(operand: Operand): string {
  if (operand instanceof Host) return "an engine object";
  const text = canonicalJson(typeof operand === "string" ? operand.slice(0, 61) : operand);
  return text.length > 60 ? `${text.slice(0, 60).toWellFormed()}…` : text;
}

export function cannotBe(kind: string, operand: Operand): never {
  throw new ExpressionError(`${shown(operand)} is not ${kind}`);
}

export function toBoolean(operand: Operand): boolean {
  if (typeof operand === "boolean") return operand;
  if (operand === null) return false;
  return typeof operand === "string" ? operand.toLowerCase() === "true" : cannotBe("true or false", operand);
}

export function toText(operand: Operand): string {
  if (operand === null) return "";
  if (typeof operand === "string") return operand;
  if (typeof operand === "number" && Number.isSafeInteger(operand)) return operand.toFixed(1);
  if (operand instanceof Date) return operand.toISOString();
  if (Array.isArray(operand)) return `[${operand.map((item) => toText(operandOf(item))).join(", ")}]`;
  return operand instanceof Host ? cannotBe("text", operand) : canonicalJson(operand);
}

/** A text that is built from itself doubles each time, and would use up the memory long before any other limit. */
export function joinText(parts: string[], separator = ""): string {
  const length = parts.reduce((sum, part) => sum + part.length + separator.length, -separator.length);
  return length > limits.expressionText ? textTooLong() : parts.join(separator);
}

export function textTooLong(): never {
  throw new ExpressionError(`the text would be longer than ${limits.expressionText} characters`);
}

const longBound = 10n ** BigInt(limits.workingDigits);

/** Each product can double a number's digits, so those on the way are bounded as well as those that are stored. */
export function withinDigits<Result extends Operand>(result: Result): Result {
  const isTooLong = isDecimal(result)
    ? !fitsDigits(result, limits.workingDigits)
    : typeof result === "bigint" && (result >= longBound || result <= -longBound);
  if (isTooLong) throw new ExpressionError(`a number would have more than ${limits.workingDigits} digits`);
  return result;
}

const sizeOfWhole = remembered(sizeOf);

/** A list or map is measured once, since no expression changes one. */
export const sizeOfOperand = (operand: unknown) =>
  typeof operand === "object" && operand !== null ? sizeOfWhole(operand) : sizeOf(operand);

export function toLong(operand: Operand): bigint {
  if (typeof operand === "bigint") return operand;
  if (operand === null || operand === "") return 0n;
  if (typeof operand === "string" && !/^[+-]?\d+$/.test(operand)) return cannotBe("a whole number", operand);
  return BigInt(toDecimal(operand).trunc().toString());
}

const numeral = /^\s*[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d{1,3})?\s*$/i;

export function toDecimal(operand: Operand): Decimal {
  if (isDecimal(operand)) return operand;
  if (operand === null || operand === "") return new Decimal(0);
  if (typeof operand === "bigint" || Number.isFinite(operand)) return new Decimal(String(operand));
  return typeof operand === "string" && numeral.test(operand)
    ? withinDigits(new Decimal(operand.trim()))
    : cannotBe("a number", operand);
}

export function toDouble(operand: Operand): number {
  return typeof operand === "number" ? operand : toDecimal(operand).toNumber();
}
