import { z } from "zod";
import { Refusal } from "../../engine/base/refusal.ts";
import { audit, type NewEntry } from "../audit-log/write.ts";
import { chosenTenant, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { checkOrder, day, dayAfter, dayOf } from "../platform/days.ts";
import { invalid, parseInput, tenantName, text } from "../platform/input.ts";
import { changeDirectoryAs } from "./changes.ts";

// The exceptions to a week of five working days. A deadline reads them when it is set.

const mostDaysAtOnce = 62;

export interface CalendarDay {
  day: string;
  /** True for a make-up day, false for a holiday. */
  working: boolean;
  name: string;
}

export interface CalendarYear {
  tenant: string;
  year: number;
  timeZone: string;
  days: CalendarDay[];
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
  const { year = dayOf(clock.now(), timeZone).slice(0, 4), ...query } = parseInput(calendarQuery, input);
  const tenant = chosenTenant(viewer, query.tenant);
  const days = await prisma.calendarDay.findMany({
    where: { tenant, day: { startsWith: year } },
    omit: { tenant: true },
    orderBy: { day: "asc" },
  });
  return { tenant, year: Number(year), timeZone, days };
}

export const calendarEntry = z.strictObject({
  from: day,
  /** The last day. Absent, it is the first. */
  until: day.optional(),
  working: z.boolean(),
  name: text(100).min(1),
  tenant: tenantName.optional(),
});
export type CalendarEntry = z.input<typeof calendarEntry>;

/** Replaces whatever these days were before. */
export async function setCalendarDays(context: Context, viewer: Viewer, input: CalendarEntry): Promise<CalendarDay[]> {
  const { from, until = from, working, name, ...entry } = parseInput(calendarEntry, input);
  const tenant = chosenTenant(viewer, entry.tenant);
  checkOrder(from, until);
  const days: CalendarDay[] = [];
  for (let each = from; each <= until; each = dayAfter(each)) {
    if (days.push({ day: each, working, name }) > mostDaysAtOnce)
      throw invalid("until", `at most ${mostDaysAtOnce} days can be set at once`);
  }
  await changeDirectoryAs(context, viewer, async (transaction) => {
    const where = { tenant, day: { in: days.map((each) => each.day) } };
    const before = await transaction.calendarDay.findMany({ where });
    await transaction.calendarDay.deleteMany({ where });
    await transaction.calendarDay.createMany({ data: days.map((each) => ({ ...each, tenant })) });
    await audit(context, transaction, calendarChange(viewer, tenant, before, days));
  });
  return days;
}

const clearing = z.object({ day, tenant: tenantName.optional() });
export type CalendarDayKey = z.input<typeof clearing>;

export async function clearCalendarDay(context: Context, viewer: Viewer, input: CalendarDayKey): Promise<void> {
  const key = parseInput(clearing, input);
  const where = { day: key.day, tenant: chosenTenant(viewer, key.tenant) };
  await changeDirectoryAs(context, viewer, async (transaction) => {
    const before = await transaction.calendarDay.findMany({ where });
    if (!before.length) throw new Refusal("not-found", `The calendar has nothing on ${key.day}.`);
    await transaction.calendarDay.deleteMany({ where });
    await audit(context, transaction, calendarChange(viewer, where.tenant, before, []));
  });
}

function calendarChange(viewer: Viewer, tenant: string, before: CalendarDay[], after: CalendarDay[]): NewEntry {
  const byDay = (days: CalendarDay[]) =>
    Object.fromEntries(days.map(({ day, working, name }) => [day, { working, name }]));
  return {
    tenant,
    actor: viewer.id,
    action: "calendar.changed",
    subject: "calendar",
    before: byDay(before),
    after: byDay(after),
  };
}
