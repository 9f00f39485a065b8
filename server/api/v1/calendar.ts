import { z } from "zod";
import {
  type CalendarDay,
  type CalendarYear,
  calendarEntry,
  calendarQuery,
  clearCalendarDay,
  readCalendar,
  setCalendarDays,
} from "../../directory/calendar.ts";
import { type Mount, route } from "./route.ts";
import { answersNothing } from "./schemas.ts";

const days = z.array(z.object({ day: z.iso.date(), working: z.boolean(), name: z.string() }));

export const calendarRoutes: Mount[] = [
  route({
    method: "get",
    path: "/calendar",
    summary: "List a year's holidays and make-up days (admin)",
    query: calendarQuery,
    answer: z.object({ year: z.int(), timeZone: z.string(), days }),
    present: ({ tenant: _, ...year }: CalendarYear) => year,
    run: ({ context, viewer, query }) => readCalendar(context, viewer, query),
  }),
  route({
    method: "patch",
    path: "/calendar",
    summary: "Make one day or a run of days holidays or make-up days (admin)",
    body: calendarEntry,
    answer: z.object({ days }),
    present: (set: CalendarDay[]) => ({ days: set }),
    run: ({ context, viewer, body }) => setCalendarDays(context, viewer, body),
  }),
  route({
    method: "delete",
    path: "/calendar/{id}",
    summary: "Make the day with this date an ordinary one again (admin)",
    query: calendarQuery.pick({ tenant: true }),
    ...answersNothing,
    run: ({ context, viewer, id, query }) => clearCalendarDay(context, viewer, { day: id, tenant: query.tenant }),
  }),
];
