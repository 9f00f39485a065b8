import { Temporal } from "temporal-polyfill";
import { dayMs } from "../../base/day.ts";
import { isMap } from "../../base/value.ts";
import type { DeclaredDescriptor } from "../descriptor.ts";
import { Problem } from "../problem.ts";
import { countUpTo } from "../settings.ts";
import { isDay, readDate, storedDate } from "./date.ts";

const mostDays = 100_000;

export const dateRange: DeclaredDescriptor = {
  settings: { max: countUpTo(mostDays) },
  limit: { setting: "max", counts: "days", most: mostDays },
  isColumn: true,
  hasDays: true,
  tests: [],
  isBlank: (given) => isMap(given) && Object.values(given).every((end) => end === "" || end === null),
  read(given, { max }) {
    const { start, end } = isMap(given) ? given : {};
    if (!isDay(start) || !isDay(end) || [start, end].some((day) => readDate(day) instanceof Problem))
      return new Problem("not-date-range", "must have a start and an end, each written like 2025-03-01");
    // `days` counts both ends, and is never taken from the sender.
    const days = Temporal.PlainDate.from(start).until(end).days + 1;
    if (days < 1) return new Problem("ends-before-start", "ends before it starts");
    return max && days > Number(max) ? new Problem("too-many-days", "has more days than", max) : { start, end, days };
  },
  show(value) {
    if (!isMap(value)) return undefined;
    const [start, end] = [storedDate(value.start), storedDate(value.end)];
    return start && end && { kind: "date-range", start, end, days: Math.round((+end - +start) / dayMs) + 1 };
  },
};
