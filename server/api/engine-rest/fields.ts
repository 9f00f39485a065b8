import { z } from "zod";
import { limits } from "../../../engine/base/limits.ts";
import { isDecimal, isStorableText } from "../../../engine/base/value.ts";
import { dateExample, readDate } from "./dates.ts";

// Like Camunda, these convert through text: 7 is a valid user id and "7" a valid count. So one schema serves a query
// string and a body.

export const throughText = (value: unknown) =>
  ["number", "bigint", "boolean"].includes(typeof value) || isDecimal(value) ? String(value) : value;

/** Clients send `null` for what is not set. */
export const optional = <Schema extends z.ZodType>(schema: Schema) =>
  schema.nullish().transform((value) => value ?? undefined);

export const anyText = z.preprocess(throughText, z.string());

export const text = (most = 4000) =>
  anyText.pipe(z.string().max(most).refine(isStorableText, "holds a character that cannot be stored"));

export const identifier = text(limits.idLength).refine((value) => value !== "", "must not be empty");

export const boolean = z.preprocess(throughText, z.stringbool({ truthy: ["true"], falsy: ["false"] }));

export const flag = optional(boolean).transform(Boolean);

export const bigInteger = (least: bigint, most: bigint) =>
  z.preprocess(
    throughText,
    z
      .string("must be a whole number")
      .regex(/^[+-]?\d{1,30}$/, "must be a whole number")
      .transform(BigInt)
      .refine((value) => value >= least && value <= most, `must be from ${least} to ${most}`),
  );

export const integer = (least = -(2 ** 31), most = 2 ** 31 - 1) =>
  bigInteger(BigInt(least), BigInt(most)).transform(Number);

export const long = bigInteger(-(2n ** 63n), 2n ** 63n - 1n);

const centuryMs = 100 * 365 * 24 * 60 * 60 * 1000;

/** At most a century, so that no date overflows. */
export const milliseconds = (least: number) => integer(least, centuryMs);

export const date = z
  .string()
  .transform(readDate)
  .pipe(z.date(`must be a date like ${dateExample} (in a URL, + is written %2B)`));

/** An array, or text with commas. */
export const listOf = <Schema extends z.ZodType>(item: Schema, most = 10_000) =>
  z.preprocess((value) => (typeof value === "string" ? value.split(",") : value), z.array(item).max(most));

/** For a field that Camunda acts on and we cannot: to ignore it would fake a success. */
export const notSupported = z
  .unknown()
  .refine((value) => value == null || (Array.isArray(value) && !value.length), "is not supported yet")
  .optional();
