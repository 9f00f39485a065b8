import { dayNamed } from "../engine/base/day.ts";

// The timers that can be picked, and how BPMN writes them. Any other is left as its text.

export const timerKinds = ["timeDuration", "timeDate", "timeCycle"] as const;
export type TimerKind = (typeof timerKinds)[number];

const spans = { seconds: "PT#S", minutes: "PT#M", hours: "PT#H", days: "P#D", weeks: "P#W", months: "P#M" };
export const spanUnits = Object.keys(spans) as (keyof typeof spans)[];

/** The last three fields of a Quartz pattern. Weekdays go by name, since engines number them differently. */
const crons = { daily: "* * ?", weekdays: "? * MON-FRI", mondays: "? * MON", monthly: "1 * ?", monthEnds: "L * ?" };
export const repeatDays = Object.keys(crons) as (keyof typeof crons)[];

export interface Span {
  length: number;
  unit: keyof typeof spans;
}

/** What is not chosen yet is NaN or "". A `time` is like 09:00. */
export type Picked =
  | ({ kind: "after" } & Span)
  | { kind: "at"; day: string; time: string }
  | { kind: "field"; field: string }
  | ({ kind: "every"; times?: number } & Span)
  | { kind: "on"; days: keyof typeof crons; time: string };

export const blankTimers = {
  timeDuration: { kind: "after", length: Number.NaN, unit: "hours" },
  timeDate: { kind: "at", day: "", time: "09:00" },
  timeCycle: { kind: "every", length: Number.NaN, unit: "days" },
} as const satisfies Record<TimerKind, Picked>;

export const isCount = (count: number) => Number.isInteger(count) && count > 0;

/** The day alone, also if the field was sent a time. */
export const dayOfField = (field: string) => `\${${field}.toString().substring(0, 10)}`;

const spanText = ({ length, unit }: Span) => (isCount(length) ? spans[unit].replace("#", String(length)) : "");

/** "" while something is missing. */
export function timerText(picked: Picked): string {
  switch (picked.kind) {
    case "after":
      return spanText(picked);
    case "at":
      return dayNamed(picked.day) && picked.time ? `${picked.day}T${picked.time}:00` : "";
    case "field":
      return dayOfField(picked.field);
    case "every": {
      const { times } = picked;
      return spanText(picked) && (times === undefined || isCount(times)) ? `R${times ?? ""}/${spanText(picked)}` : "";
    }
    case "on": {
      const [hour, minute] = picked.time.split(":").map(Number);
      return picked.time && `0 ${minute} ${hour} ${crons[picked.days]}`;
    }
  }
}

function spanIn(text: string): Span | undefined {
  const length = /[1-9]\d{0,4}/.exec(text)?.[0] ?? "";
  const unit = spanUnits.find((each) => length && spans[each].replace("#", length) === text);
  return unit && { length: Number(length), unit };
}

function dateIn(text: string): Picked | undefined {
  const field = /^\$\{([\p{L}\p{N}_]+)\./u.exec(text)?.[1];
  if (field && dayOfField(field) === text) return { kind: "field", field };
  const [, day = "", time = "00:00"] = /^([\d-]{10})(?:T((?:[01]\d|2[0-3]):[0-5]\d)(?::00)?)?$/.exec(text) ?? [];
  return dayNamed(day) && { kind: "at", day, time };
}

function cycleIn(text: string): Picked | undefined {
  const [, times, period = ""] = /^R([1-9]\d{0,4})?\/(.*)$/.exec(text) ?? [];
  const span = spanIn(period);
  if (span) return { kind: "every", ...span, ...(times && { times: Number(times) }) };
  const [, minute = "", hour = "", rest] = /^0 ([0-5]?\d) ([01]?\d|2[0-3]) (.*)$/.exec(text) ?? [];
  const days = repeatDays.find((each) => crons[each] === rest);
  return days && { kind: "on", days, time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}` };
}

/** Undefined for what the pickers cannot say exactly. */
export function pickedIn(kind: TimerKind, written: string): Picked | undefined {
  const text = written.trim();
  if (!text) return blankTimers[kind];
  if (kind !== "timeDuration") return kind === "timeDate" ? dateIn(text) : cycleIn(text);
  const span = spanIn(text);
  return span && { kind: "after", ...span };
}
