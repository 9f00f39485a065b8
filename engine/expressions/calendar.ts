import { Temporal } from "temporal-polyfill";
import { Day, dayNamed } from "../base/day.ts";
import { cannotBe, type Operand } from "./operand.ts";

export interface Moment {
  now: Date;
  timeZone: string;
}

/** A day is its start in that zone. */
export const zoned = (date: Date, timeZone: string) =>
  date instanceof Day
    ? Temporal.PlainDate.from(date.text).toZonedDateTime(timeZone)
    : Temporal.Instant.fromEpochMilliseconds(date.getTime()).toZonedDateTimeISO(timeZone);

export const momentOf = (date: Date, timeZone: string) =>
  date instanceof Day ? new Date(zoned(date, timeZone).epochMilliseconds) : date;

/** Like 2030-03-01T00:00:00.000-08:00, which is right whether a reader takes its first ten characters or its moment. */
export function startInZone(day: Day, timeZone: string): string {
  return zoned(day, timeZone).toString({ timeZoneName: "never", fractionalSecondDigits: 3 });
}

/** Two operands as they are compared: text like 2030-03-01 beside a date is a day, and a day beside a moment is its start. */
export function comparable(left: Operand, right: Operand, timeZone = "UTC"): [Operand, Operand] {
  if (!(left instanceof Date || right instanceof Date)) return [left, right];
  const [a, b] = [dayNamed(left) ?? left, dayNamed(right) ?? right];
  return a instanceof Date && b instanceof Date ? [momentOf(a, timeZone), momentOf(b, timeZone)] : [left, right];
}

/** PostgreSQL does not read JavaScript's way of writing other years. */
export const isStorableDate = (date: Date) => date.getUTCFullYear() >= 1 && date.getUTCFullYear() <= 9999;

export const isDuration = (text: string) => /^-?P/.test(text);

/**
 * A date, an ISO 8601 duration from now, or an ISO 8601 date, which is in the configured zone unless it has an offset.
 * Days and longer units keep the time on the wall across daylight saving; hours and shorter ones are exact.
 */
export function toDate(operand: Operand, moment: Moment): Date {
  const date = operand instanceof Date ? momentOf(operand, moment.timeZone) : parsed(operand, moment);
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

/**
 * The same time on the wall, that many working days later. From a day off, counting begins with the next working day,
 * whose whole length it then has. `calendar` has the holidays (false) and make-up days (true).
 */
export function afterWorkingDays(days: number, { now, timeZone }: Moment, calendar: Map<string, boolean>): Date {
  const isWorking = (day: Temporal.PlainDate) => calendar.get(day.toString()) ?? day.dayOfWeek <= 5;
  const start = zoned(now, timeZone);
  let day = start.toPlainDate();
  const plainTime = isWorking(day) ? start.toPlainTime() : "23:59:59";
  for (let left = days; left > 0; left -= Number(isWorking(day))) day = day.add({ days: 1 });
  return new Date(day.toZonedDateTime({ timeZone, plainTime }).epochMilliseconds);
}
