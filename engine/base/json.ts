import { limits } from "./limits.ts";
import { Padded, readsLikeThousands, settle } from "./padded-numbers.ts";
import { readJson } from "./read-json.ts";
import { Decimal, fitsDigits, isDecimal, isMap, type Value } from "./value.ts";

/**
 * `JSON.parse` that loses no digit: a number that a double cannot hold becomes a bigint or a Decimal. Throws a
 * `SyntaxError` for what is not JSON, and a `RangeError` for what is past a limit.
 */
export function parseJson(text: string, mostItems = limits.madeVariableSize / limits.itemSize): Value {
  return parsed(text, mostItems, (written) => {
    const shown = written.length > 30 ? `${written.slice(0, 30)}…` : written;
    throw new RangeError(`the number ${shown} has more than ${limits.numberDigits} digits`);
  });
}

/** For another system's answer, whose work is done by now. A number with too many digits is kept as its text. */
export const parseAnswer = (text: string) => parsed(text, limits.madeVariableSize / limits.itemSize, String);

/** What was stored always opens, whatever the limits were then. */
export const parseStored = (text: string) => parsed(text, Number.POSITIVE_INFINITY, String);

/** Why `parseJson` threw, as the rest of a sentence about the text. */
export const jsonFault = (error: unknown) =>
  `${error instanceof RangeError ? "cannot be read" : "is not JSON"}: ${(error as Error).message}`;

function parsed(text: string, mostItems: number, ifTooLong: (written: string) => Value): Value {
  let hasPadded = false;
  const whole = readJson(text, {
    mostItems,
    isSame: (first, second) => canonicalJson(first) === canonicalJson(second),
    number(written) {
      const number = exactNumber(written);
      if (number === undefined) return ifTooLong(written);
      if (!readsLikeThousands(written)) return number;
      hasPadded = true;
      return new Padded(written, number);
    },
  });
  return hasPadded ? settle(whole) : (whole as Value);
}

/** Undefined if it has too many digits. */
function exactNumber(written: string): number | bigint | Decimal | undefined {
  const number = Number(written);
  // A double holds any 15 digits.
  if (written.length <= 15 && !/e/i.test(written)) return number;
  // An exponent past Decimal's own range would silently become zero or infinity.
  if (/e[+-]?0*[1-9]\d{9}/i.test(written)) return undefined;
  const decimal = new Decimal(written);
  const isInteger = !/[.e]/i.test(written);
  if (isInteger ? Number.isSafeInteger(number) : Number.isFinite(number) && decimal.eq(number)) return number;
  if (!fitsDigits(decimal)) return undefined;
  return isInteger ? BigInt(written) : decimal;
}

/** Every digit is written, and keys are sorted, so equal values have equal text. */
export function canonicalJson(value: Value): string {
  if (typeof value === "string") return quoted(value);
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) return String(value);
  if (typeof value === "bigint" || isDecimal(value)) return value.toString();
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isMap(value)) return JSON.stringify(value);
  let members = "";
  for (const key of Object.keys(value).sort()) {
    const member = value[key];
    if (member !== undefined) members += `${members && ","}${quoted(key)}:${canonicalJson(member)}`;
  }
  return `{${members}}`;
}

/** Every event is written this way, and for plain text `JSON.stringify` is several times slower than the test. */
const quoted = (text: string) => (/^[ !#-[\]-~]*$/.test(text) ? `"${text}"` : JSON.stringify(text));

export type Json = null | boolean | string | number | Json[] | { [key: string]: Json };

/** For readers that parse JSON into doubles: decimals, and integers past 2^53, become strings. */
export function portable(value: Value): Json {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value.toString();
  if (isDecimal(value)) return value.toString();
  if (value instanceof Date) return value.toISOString();
  if (Array.isArray(value)) return value.map(portable);
  if (isMap(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, portable(item)]));
  return value;
}
