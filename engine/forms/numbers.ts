import { z } from "zod";
import { limits } from "../base/limits.ts";
import { paddingOf, readsLikeThousands } from "../base/padded-numbers.ts";
import { Decimal, isDecimal, type Value } from "../base/value.ts";
import type { Test } from "./descriptor.ts";
import type { Field } from "./field.ts";
import { Problem } from "./problem.ts";
import { bounds, fieldName, initial } from "./settings.ts";

// What the numeric field types share.

/** For a model's own default, which is no slip of a sender: `1.0` is 1. */
export const withoutPadding = (text: string) =>
  /^\s*[+-]?\d+\.\d*\s*$/.test(text) ? new Decimal(text.trim()).toString() : text;

export const numberSettings = {
  ...bounds,
  initial: initial.transform((text) => text && withoutPadding(text)).optional(),
  product: z.array(fieldName).min(2).max(3).optional(),
};

export const numberTests: Test[] = ["at-least", "above", "at-most", "below", "exactly", "other-than"];

export const isNumber = (given: Value | undefined) =>
  typeof given === "number" || typeof given === "bigint" || isDecimal(given);

export const decimalsOf = (currency: string) =>
  new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions().maximumFractionDigits ?? 2;

/** It reads text too, because that is how a stored decimal reaches the browser. */
export function storedNumber(value: Value | undefined): Decimal | undefined {
  const isNumeral = typeof value === "string" && value.length <= limits.workingDigits && /^-?\d+(\.\d+)?$/.test(value);
  return isNumber(value) || isNumeral ? new Decimal(String(value)) : undefined;
}

const writtenOf = (given: Value) =>
  typeof given === "string" ? given.normalize("NFKC").trim() : (paddingOf(given)?.written ?? String(given));

/** Zeros count, because half the world writes five thousand as 5.000. */
export const decimalsWritten = (given: Value) =>
  Math.max(/\.(\d+)$/.exec(writtenOf(given))?.[1]?.length ?? 0, new Decimal(writtenOf(given)).decimalPlaces());

/** For a field that nobody has given a number of decimals. */
export const doubtAbout = (given: Value) =>
  readsLikeThousands(writtenOf(given))
    ? new Problem("ambiguous-number", "could be a decimal or thousands: leave out its last zeros, or its point")
    : undefined;

export function readNumber(given: Value, { min, max }: Pick<Field, "min" | "max">): Decimal | Problem {
  // Full-width digits are read; grouping commas are not, because 1,234 is a decimal in half the world.
  const written = typeof given === "string" ? given.normalize("NFKC").trim() : undefined;
  if (!isNumber(given) && !/^[+-]?(\d{1,40}(\.\d{0,40})?|\.\d{1,40})$/.test(written ?? ""))
    return new Problem("not-number", "must be a number, written like 1234.56");
  const value = new Decimal(written ?? String(given));
  if (min && value.lt(min)) return new Problem("too-small", "must be at least", min);
  if (max && value.gt(max)) return new Problem("too-big", "must be at most", max);
  return value;
}
