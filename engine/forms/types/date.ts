import { Temporal } from "temporal-polyfill";
import { Day, dayIfMidnight } from "../../base/day.ts";
import type { Value } from "../../base/value.ts";
import type { DeclaredDescriptor } from "../descriptor.ts";
import { Problem } from "../problem.ts";
import { initial } from "../settings.ts";
import { shownDate } from "../shown.ts";

export const isDay = (given: Value | undefined): given is string =>
  typeof given === "string" && /^\d{4}-\d\d-\d\d$/.test(given);

export function readDate(given: Value): Date | Problem {
  if (given instanceof Date) return dayIfMidnight(given);
  try {
    const text = isDay(given) ? `${given}T00:00Z` : String(given);
    const moment = new Date(Temporal.Instant.from(text).epochMilliseconds);
    // Midnight at any offset is how the API gives a day.
    return /^[\d-]{10}T00:00(:00(\.0+)?)?[Z+-]/.test(text) ? new Day(text.slice(0, 10)) : moment;
  } catch {
    return new Problem("not-date", "must be a date, written like 2025-03-01");
  }
}

/** Inside lines or a range, a date is stored as text. */
export function storedDate(value: Value | undefined): Date | undefined {
  const isDate =
    typeof value === "string" && /^\d{4}-\d\d-\d\d(T[\d:.]+Z)?$/.test(value) && !Number.isNaN(Date.parse(value));
  return isDate ? dayIfMidnight(new Date(value)) : undefined;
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
