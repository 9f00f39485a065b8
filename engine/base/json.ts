import { isInteger, parse } from "lossless-json";
import { Padded, readsLikeThousands, settle } from "./padded-numbers.ts";
import { Decimal, isDecimal, isMap, type Value } from "./value.ts";

/** `JSON.parse` that loses no digit: a number that a double cannot hold becomes a bigint or a Decimal. */
export function parseJson(text: string): Value {
  let hasPadded = false;
  const parsed = parse(text, undefined, (written) => {
    const number = exactNumber(written);
    if (!readsLikeThousands(written)) return number;
    hasPadded = true;
    return new Padded(written, number);
  });
  return hasPadded ? settle(parsed) : (parsed as Value);
}

function exactNumber(text: string): number | bigint | Decimal {
  const number = Number(text);
  if (isInteger(text)) return Number.isSafeInteger(number) ? number : BigInt(text);
  // An exponent past Decimal's own range would silently become zero or infinity.
  if (/e[+-]?0*[1-9]\d{9}/i.test(text)) throw new RangeError("a number's exponent is out of range");
  const decimal = new Decimal(text);
  return Number.isFinite(number) && decimal.eq(number) ? number : decimal;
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
