"use server";

import type { HandoverInput } from "@/server/absences/handover/handover.ts";
import type { StandInInput } from "@/server/absences/stand-ins.ts";
import { services } from "@/server/boot/running.ts";
import type { CalendarDayKey, CalendarEntry } from "@/server/directory/calendar.ts";
import { write } from "../_lib/action.ts";

export async function createStandIn(input: StandInInput) {
  return write((viewer) => services().createStandIn(viewer, input));
}

export async function endStandIn(id: string) {
  return write((viewer) => services().endStandIn(viewer, id));
}

export async function handOverAll(input: HandoverInput) {
  return write((viewer) => services().handOverAll(viewer, input));
}

export async function setCalendarDays(input: CalendarEntry) {
  return write((viewer) => services().setCalendarDays(viewer, input));
}

export async function clearCalendarDay(input: CalendarDayKey) {
  return write((viewer) => services().clearCalendarDay(viewer, input));
}
