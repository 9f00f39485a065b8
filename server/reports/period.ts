import { Temporal } from "temporal-polyfill";
import { z } from "zod";
import type { Context } from "../platform/context.ts";
import { checkOrder, day, dayAfter, dayOf, startOf, zone } from "../platform/days.ts";
import { reference } from "../platform/input.ts";

const named = /^(?:(?<days>[1-9]\d{0,2})d|(?<year>2\d{3})(?:-Q(?<quarter>[1-4])|-(?<month>0[1-9]|1[0-2]))?)$/;

/** What every report and export is narrowed by. `from` and `until` replace the ends of `period`. */
export const reportFilters = z.object({
  process: reference.optional(),
  period: z.string().regex(named, "must be like 30d, 2030, 2030-Q1 or 2030-01").default("30d"),
  from: day.optional(),
  until: day.optional(),
  zone: zone.optional(),
});

/** Whole days of one zone. */
export interface Period {
  from: string;
  until: string;
  zone: string;
  start: Date;
  /** The first moment after the period. */
  end: Date;
}

export function periodOf(context: Context, filters: z.output<typeof reportFilters>): Period {
  const { zone = context.settings.timeZone } = filters;
  const [first, last] = daysOf(filters.period, Temporal.PlainDate.from(dayOf(context.clock.now(), zone)));
  const { from = first.toString(), until = last.toString() } = filters;
  checkOrder(from, until);
  return { from, until, zone, start: startOf(from, zone), end: startOf(dayAfter(until), zone) };
}

function daysOf(period: string, today: Temporal.PlainDate): [Temporal.PlainDate, Temporal.PlainDate] {
  const { days, year, quarter, month } = named.exec(period)?.groups ?? {};
  if (days) return [today.subtract({ days: Number(days) - 1 }), today];
  const first = new Temporal.PlainDate(Number(year), quarter ? 3 * Number(quarter) - 2 : Number(month ?? 1), 1);
  return [first, first.add({ months: quarter ? 3 : month ? 1 : 12 }).subtract({ days: 1 })];
}

export type Unit = "day" | "week" | "month" | "year";

/** The first day of each bar of a chart. Weeks begin on Monday, and the first and last bars may be cut short. */
export function bucketsOf({ from, until }: Period): { unit: Unit; days: string[] } {
  const first = Temporal.PlainDate.from(from);
  const { days: length } = first.until(until);
  const unit = length < 45 ? "day" : length < 190 ? "week" : length < 1100 ? "month" : "year";
  const whole = {
    day: first,
    week: first.subtract({ days: first.dayOfWeek - 1 }),
    month: first.with({ day: 1 }),
    year: first.with({ month: 1, day: 1 }),
  }[unit];
  const days = [from];
  for (let count = 1; ; count++) {
    const next = whole.add({ [`${unit}s`]: count }).toString();
    if (next > until) return { unit, days };
    days.push(next);
  }
}
