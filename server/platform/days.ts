import { Temporal } from "temporal-polyfill";
import { z } from "zod";
import { isTimeZone, zoned } from "../../engine/expressions/calendar.ts";
import { invalid, text } from "./input.ts";

// Stand-ins and the calendar count in whole days of the installation's time zone.

export const day = z.iso.date("must be a date like 2030-01-31").startsWith("2", "must be in the years 2000 to 2999");

export const dayOf = (moment: Date, timeZone: string) => zoned(moment, timeZone).toPlainDate().toString();

export const dayAfter = (text: string) => Temporal.PlainDate.from(text).add({ days: 1 }).toString();

export const startOf = (text: string, timeZone: string) =>
  new Date(Temporal.PlainDate.from(text).toZonedDateTime(timeZone).epochMilliseconds);

export function checkOrder(from: string, until: string): void {
  if (until < from) throw invalid("until", "the last day is before the first");
}

export const zone = text(100).refine(isTimeZone, "must be an IANA time zone, like Asia/Shanghai");
