import type { Temporal } from "temporal-polyfill";
import { type Moment, zoned } from "./calendar.ts";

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
