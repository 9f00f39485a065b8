import { Temporal } from "temporal-polyfill";
import { cannotBe, type Operand } from "../expressions/operand.ts";

export interface Moment {
  now: Date;
  timeZone: string;
}

export const zoned = (date: Date, timeZone: string) =>
  Temporal.Instant.fromEpochMilliseconds(date.getTime()).toZonedDateTimeISO(timeZone);

/** PostgreSQL does not read JavaScript's way of writing other years. */
export const isStorableDate = (date: Date) => date.getUTCFullYear() >= 1 && date.getUTCFullYear() <= 9999;

export const isDuration = (text: string) => /^-?P/.test(text);

/**
 * A date, an ISO 8601 duration from now, or an ISO 8601 date, which is in the configured zone unless it has an offset.
 * Days and longer units keep the time on the wall across daylight saving; hours and shorter ones are exact.
 */
export function toDate(operand: Operand, moment: Moment): Date {
  const date = operand instanceof Date ? operand : parsed(operand, moment);
  return isStorableDate(date) ? date : cannotBe("a date in the years 1 to 9999", operand);
}

function parsed(operand: Operand, { now, timeZone }: Moment): Date {
  const text = String(operand).trim();
  try {
    const date = isDuration(text)
      ? zoned(now, timeZone).add(text)
      : /\d[T ][\d:.,]+[Z+-]/i.test(text)
        ? Temporal.Instant.from(text)
        : text.endsWith("]")
          ? Temporal.ZonedDateTime.from(text)
          : Temporal.PlainDateTime.from(text).toZonedDateTime(timeZone);
    return new Date(date.epochMilliseconds);
  } catch {
    return cannotBe("a date or a duration", operand);
  }
}

export function isTimeZone(name: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone: name }));
  } catch {
    return false;
  }
}
