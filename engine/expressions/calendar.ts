import { Temporal } from "temporal-polyfill";
import { cannotBe, type Operand } from "./operand.ts";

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
