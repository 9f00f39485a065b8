import { Temporal } from "temporal-polyfill";
import type { Value } from "../../base/value.ts";
import type { DeclaredDescriptor } from "../descriptor.ts";
import { Problem } from "../problem.ts";
import { initial } from "../settings.ts";
import { shownDate } from "../shown.ts";

export const isDay = (given: Value | undefined): given is string =>
  typeof given === "string" && /^\d{4}-\d\d-\d\d$/.test(given);

export function readDate(given: Value): Date | Problem {
  if (given instanceof Date) return given;
  try {
    return new Date(Temporal.Instant.from(isDay(given) ? `${given}T00:00Z` : String(given)).epochMilliseconds);
  } catch {
    return new Problem("not-date", "must be a date, written like 2025-03-01");
  }
}

/** Inside lines or a range, a date is stored as text. */
export function storedDate(value: Value | undefined): Date | undefined {
  const isDate =
    typeof value === "string" && /^\d{4}-\d\d-\d\d(T[\d:.]+Z)?$/.test(value) && !Number.isNaN(Date.parse(value));
  return isDate ? new Date(value) : undefined;
}

export const date: DeclaredDescriptor = {
  settings: { initial },
  isColumn: true,
  isDate: true,
  tests: ["from", "before"],
  read: readDate,
  show(value) {
    const stored = storedDate(value);
    return stored && shownDate(stored);
  },
};
