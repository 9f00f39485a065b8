import { z } from "zod";

export interface Page<Item> {
  items: Item[];
  /** Pass it as `after` for the next page. */
  next: string | null;
}

export const pageSize = 30;

/** Counts stop here, and are shown as "99+", so that they cost the same however much is stored. */
export const mostCounted = 100;

/** A position in a list that is ordered by time and id, newest first. */
export const cursor = z
  .string()
  .regex(/^-?\d{1,14}_[\w-]{1,64}$/, "is not a value of `next`")
  .transform((text) => ({ at: new Date(Number.parseInt(text, 10)), id: text.slice(text.indexOf("_") + 1) }))
  // An integration can set a due date before 1970, but not before the year 1.
  .refine(({ at }) => at.getUTCFullYear() > 0, "is not a value of `next`");

export type Position = z.output<typeof cursor>;

export const beforeEverything = { at: new Date("9999-01-01"), id: "" };

/** `rows` holds one more than a page if there is a next one. */
export function pageOf<Row>(rows: Row[], size: number, positionOf: (row: Row) => string): Page<Row> {
  const last = rows.length > size ? rows[size - 1] : undefined;
  return { items: rows.slice(0, size), next: last ? positionOf(last) : null };
}

export const positionAt = (at: Date, id: string) => `${at.getTime()}_${id}`;
