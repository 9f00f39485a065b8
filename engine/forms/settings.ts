import { z } from "zod";
import { limits } from "../base/limits.ts";

// The schemas that several field types make their settings from.

export const fieldName = z
  .string()
  .max(limits.idLength)
  .regex(/^\p{L}[\p{L}\p{N}_]*$/u, "A name is a letter, then letters, digits or _");

export const words = z.string().trim().min(1).max(500);

/** Text keeps digits that a JSON number would lose. */
export const amount = z
  .union([z.string(), z.number()])
  .transform(String)
  .pipe(z.string().regex(/^-?\d+(\.\d+)?$/, "Write a number like 1234.56"));

export const currency = z.string().regex(/^[A-Z]{3}$/);

export const bounds = { min: amount.optional(), max: amount.optional() };

export const countUpTo = (most: number) => z.int().min(1).max(most).transform(String).optional();

export const initial = z.union([z.string(), z.number(), z.boolean()]).transform(String).optional();
