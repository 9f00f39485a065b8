import { Cron } from "croner";
import { zoned } from "./calendar.ts";

// Croner does the counting. What Quartz has and it lacks is rewritten into what it has.

const months = ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"];

/** The first value and the number of values of a second, minute, hour, day of the month and month. */
const dials: [first: number, count: number][] = [
  [0, 60],
  [0, 60],
  [0, 24],
  [1, 31],
  [1, 12],
];

/** Six or seven fields are Quartz's, where Sunday is 1. Five are Unix's, where it is 0. Throws if it is neither. */
export function nextByCron(pattern: string, after: Date, timeZone: string): Date | null {
  const written = pattern.toUpperCase().split(/\s+/);
  const isQuartz = written.length > 5;
  const next = (fields: string[], from: Date) =>
    new Cron(fields.join(" "), {
      timezone: timeZone,
      alternativeWeekdays: isQuartz,
      sloppyRanges: true,
      fixedTimeRule: "no-wildcard",
    }).nextRun(from);
  if (!isQuartz) return next(pattern.split(/\s+/), after);

  const fields = written.map((field, index) => (index === 5 && field === "L" ? "SAT" : unwrapped(field, dials[index])));
  const [, back, weekday = ""] = /^L-([12]?\d|30)(W)?$/.exec(fields[3] ?? "") ?? [];
  if (back === undefined) return next(fields, after);

  // `L-2` is the 29th of a month of 31 days, the 28th of one of 30, and so on.
  const inMonthsOf = (days: number) => {
    let from = after;
    // February has 29 days once in eight years at least.
    for (let tries = 0; tries < 100 && days > Number(back); tries++) {
      const found = next(fields.with(3, `${days - Number(back)}${weekday}`), from);
      const day = found && zoned(found, timeZone);
      if (!day || day.daysInMonth === days) return found;
      from = new Date(day.with({ day: 1 }).add({ months: 1 }).startOfDay().epochMilliseconds - 1);
    }
    return null;
  };
  const times = [28, 29, 30, 31].flatMap((days) => inMonthsOf(days)?.getTime() ?? []);
  return times.length ? new Date(Math.min(...times)) : null;
}

/** Lists the values of a range that goes round, as the hours `22-2` do. Croner does that for weekdays only. */
function unwrapped(field: string, dial: (typeof dials)[number] | undefined): string {
  if (!dial) return field;
  const [first, count] = dial;
  const numberOf = (text: string) => (count === 12 && months.includes(text) ? months.indexOf(text) + 1 : Number(text));
  return field.replace(/(?<=^|,)(\w+)-(\w+)(?:\/([1-9]\d?))?(?=,|$)/g, (range, start, end, step = 1) => {
    const [from, to] = [numberOf(start), numberOf(end)];
    if (!(first <= to && to < from && from < first + count)) return range;
    const values = [];
    for (let each = from; each <= to + count; each += Number(step)) values.push(((each - first) % count) + first);
    return values.join(",");
  });
}
