import { z } from "zod";
import { Refusal } from "../../engine/base/refusal.ts";
import { audit } from "../audit-log/write.ts";
import { chosenTenant, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { checkOrder, day, dayAfter, dayOf } from "../platform/days.ts";
import { invalid, parseInput, tenantName, text } from "../platform/input.ts";
import { changeDirectoryAs } from "./changes.ts";

// The exceptions to a week of five working days. A deadline reads them when it is set.

const mostDaysAtOnce = 62;

/** `working` is true for a make-up day, and false for a holiday. */
const kind = z.strictObject({ working: z.boolean(), name: text(100).min(1) });
const calendarDay = kind.extend({ day });
export type CalendarDay = z.output<typeof calendarDay>;

/** Days in a row that have one name and kind. */
export interface CalendarEntry extends z.output<typeof kind> {
  from: string;
  until: string;
  days: number;
}

export interface CalendarYear {
  tenant: string;
  year: number;
  timeZone: string;
  today: string;
  days: CalendarDay[];
  /** Those of the years before and after too, so that one which spans New Year is whole. */
  entries: CalendarEntry[];
}

export const calendarQuery = z.object({
  year: z
    .string()
    .regex(/^2\d{3}$/, "must be a year from 2000 to 2999")
    .optional(),
  tenant: tenantName.optional(),
});

export async function readCalendar(
  { prisma, clock, settings: { timeZone } }: Context,
  viewer: Viewer,
  input: Record<string, unknown>,
): Promise<CalendarYear> {
  const today = dayOf(clock.now(), timeZone);
  const { year: asked = today.slice(0, 4), ...query } = parseInput(calendarQuery, input);
  const [year, tenant] = [Number(asked), chosenTenant(viewer, query.tenant)];
  const around = await prisma.calendarDay.findMany({
    where: { tenant, day: { gte: `${year - 1}-01-01`, lte: `${year + 1}-12-31` } },
    omit: { tenant: true },
    orderBy: { day: "asc" },
  });
  const days = around.filter(({ day }) => day.startsWith(asked));
  return { tenant, year, timeZone, today, days, entries: entriesOf(around) };
}

function entriesOf(days: CalendarDay[]): CalendarEntry[] {
  const entries: CalendarEntry[] = [];
  for (const { day, name, working } of days) {
    const last = entries.at(-1);
    const goesOn = last?.name === name && last.working === working && dayAfter(last.until) === day;
    if (goesOn && last.days < mostDaysAtOnce) Object.assign(last, { until: day, days: last.days + 1 });
    else entries.push({ from: day, until: day, days: 1, name, working });
  }
  return entries;
}

function daysFrom(from: string, until: string): string[] {
  checkOrder(from, until);
  const days: string[] = [];
  for (let each = from; each <= until; each = dayAfter(each))
    if (days.push(each) > mostDaysAtOnce) throw invalid("until", `at most ${mostDaysAtOnce} days can be set at once`);
  return days;
}

const spread = ({ from, until, name, working }: Omit<CalendarEntry, "days">): CalendarDay[] =>
  daysFrom(from, until).map((day) => ({ day, name, working }));

/** A new entry may take the place of as many days as it has, and of the entry that it was made from. */
const someDays = z.array(calendarDay).max(2 * mostDaysAtOnce);
const change = z.strictObject({ tenant: tenantName, before: someDays, after: someDays });
/** What some days were, and what they are now. A day that is in only one list was, or is now, an ordinary one. */
export type CalendarChange = z.output<typeof change>;

const byDay = (days: CalendarDay[]) =>
  Object.fromEntries(days.map(({ day, working, name }) => [day, { working, name }]));

/** Makes the `touched` days ordinary ones, but for those in `after`. `check` sees what they were, under the lock. */
function changeDays(
  context: Context,
  viewer: Viewer,
  { tenant, touched, after }: { tenant: string; touched: string[]; after: CalendarDay[] },
  check: (before: CalendarDay[]) => void,
): Promise<CalendarChange> {
  return changeDirectoryAs(context, viewer, async (transaction) => {
    const where = { tenant, day: { in: touched } };
    const before = await transaction.calendarDay.findMany({ where, omit: { tenant: true }, orderBy: { day: "asc" } });
    check(before);
    await transaction.calendarDay.deleteMany({ where });
    await transaction.calendarDay.createMany({
      data: after.map((each) => ({ ...each, tenant })),
      skipDuplicates: true,
    });
    const entry = { tenant, actor: viewer.id, subject: "calendar", before: byDay(before), after: byDay(after) };
    await audit(context, transaction, { ...entry, action: "calendar.changed" });
    return { tenant, before, after };
  });
}

/** Refuses if someone has changed these days since the page showed them so. */
function requireAsShown(stored: CalendarDay[], days: string[], shown: CalendarDay[]): void {
  const [now, then] = [byDay(stored), byDay(shown)];
  if (days.some((day) => JSON.stringify(now[day]) !== JSON.stringify(then[day])))
    throw new Refusal("changed-meanwhile", "Someone has changed these days meanwhile. Look at them again.", { days });
}

export const calendarEntry = kind.extend({
  from: day,
  /** The last day. Absent, it is the first. */
  until: day.optional(),
  tenant: tenantName.optional(),
});
const saving = calendarEntry.extend({ replaces: kind.extend({ from: day, until: day }).optional() });

/** Replaces whatever these days were before, and the entry that was edited, if there is one. */
export function setCalendarDays(context: Context, viewer: Viewer, input: z.input<typeof saving>) {
  const { tenant, replaces, ...entry } = parseInput(saving, input);
  const after = spread({ ...entry, until: entry.until ?? entry.from });
  const edited = replaces ? spread(replaces) : [];
  const touched = daysIn([...after, ...edited]);
  return changeDays(context, viewer, { tenant: chosenTenant(viewer, tenant), touched, after }, (before) =>
    requireAsShown(before, daysIn(edited), edited),
  );
}

const daysIn = (days: CalendarDay[]) => days.map(({ day }) => day);

export const clearing = z.object({ day, until: day.optional(), tenant: tenantName.optional(), seen: kind.optional() });

export function clearCalendarDays(context: Context, viewer: Viewer, input: z.input<typeof clearing>) {
  const { day: from, until = from, tenant, seen } = parseInput(clearing, input);
  const touched = daysFrom(from, until);
  return changeDays(context, viewer, { tenant: chosenTenant(viewer, tenant), touched, after: [] }, (before) => {
    if (seen) requireAsShown(before, touched, spread({ from, until, ...seen }));
    if (!before.length) throw new Refusal("not-found", `The calendar has nothing on ${from}.`);
  });
}

/** Puts the days back as they were, unless one of them has been changed again. */
export async function undoCalendarChange(context: Context, viewer: Viewer, input: CalendarChange): Promise<void> {
  const { tenant, before, after } = parseInput(change, input);
  const touched = daysIn([...before, ...after]);
  await changeDays(context, viewer, { tenant: chosenTenant(viewer, tenant), touched, after: before }, (stored) =>
    requireAsShown(stored, touched, after),
  );
}
