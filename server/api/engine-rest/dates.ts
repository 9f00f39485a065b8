import { Temporal } from "temporal-polyfill";
import type { Day } from "../../../engine/base/day.ts";
import { isStorableDate, startInZone } from "../../../engine/expressions/calendar.ts";

/** The only form that the Java client reads: three digits of fraction, and an offset with no colon. */
export const writeDate = (date: Date) => date.toISOString().replace("Z", "+0000");

/** As Camunda gives a form's date: midnight in the server's zone. */
export const writeDay = (day: Day, timeZone: string) => startInZone(day, timeZone).replace(/:(\d\d)$/, "$1");

export const dateExample = "2030-01-07T09:30:00.000+0000";

/** Camunda's form, or any other ISO 8601 time that has seconds and an offset. */
export function readDate(text: string): Date | undefined {
  if (!/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:?\d\d)$/.test(text)) return undefined;
  try {
    const date = new Date(Temporal.Instant.from(text).epochMilliseconds);
    return isStorableDate(date) ? date : undefined;
  } catch {
    return undefined;
  }
}
