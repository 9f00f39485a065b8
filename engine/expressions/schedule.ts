import { Temporal } from "temporal-polyfill";
import { isDuration, isStorableDate, isTimeZone, type Moment, toDate, zoned } from "./calendar.ts";
import { nextByCron } from "./cron.ts";
import { cannotBe, type Operand, toText } from "./operand.ts";
import { inQuartzNumbers, type Weekdays } from "./weekdays.ts";

/** What is left of a repeating timer. It is stored with the job of its next occurrence. */
export type Cycle = { until?: string } & (
  | { cron: string }
  | {
      period: string;
      /** Occurrences are whole periods after this, so they never drift: a month after 31 January, then 31 March. */
      anchor: string;
      /** The zone that its start names, which then stands in for the configured one. */
      zone?: string;
      /** The fewest periods after the anchor, which is below zero for a cycle that counts back from its end. */
      first?: number;
      /** The most periods after the anchor, for a cycle that names its start or counts back. */
      last?: number;
      /** Occurrences still to come after this one, for a cycle that does not. */
      left?: number;
    }
);

export interface Occurrence {
  dueAt: Date;
  cycle?: Cycle;
}

/** What engines disagree on in a cycle. */
export interface Notation {
  weekdays: Weekdays;
  /** Which of `R3/P1D/<end>` and `R/P1D/<end>` are counted back from their end. The others count on from now. */
  countsBack: "never" | "counted" | "always";
  /** Whether a cycle that is counted from a date also fires as its last period ends, and so once more. */
  firesAtLastEnd: boolean;
}

const ownNotation: Notation = { weekdays: "quartz", countsBack: "counted", firesAtLastEnd: false };

/** More periods than an `Rn` can name. */
const endless = 1e9;

/** `R3/PT10M`, with a start before the period or an end after it, or a cron pattern. Undefined if it is over already. */
export function firstOccurrence(
  operand: Operand,
  moment: Moment,
  endDate?: Date,
  notation = ownNotation,
): Occurrence | undefined {
  const text = toText(operand).trim();
  const until = endDate?.toISOString();
  if (!/^(R|P|\d{4}-)/.test(text))
    return following(
      { cron: checkedCron(inQuartzNumbers(text, notation.weekdays)), until },
      moment.now,
      moment.timeZone,
    );

  const { times, start, step, end } = partsOf(text) ?? cannotBe("a cycle such as R3/PT10M", operand);
  const isCounted = /^R\d/.test(text);
  const countsBack = { never: false, counted: isCounted, always: text.startsWith("R") }[notation.countsBack];
  const from = start ?? (countsBack ? end : undefined);
  const anchor = from ? toDate(from, moment) : moment.now;
  const length = toDate(step, { ...moment, now: anchor }).getTime() - anchor.getTime();
  if (length <= 0) return cannotBe("a cycle whose period is above zero", operand);
  const zone = from && /\[!?([^\]=]+)\]/.exec(from)?.[1];
  if (zone && !isTimeZone(zone)) return cannotBe("an IANA time zone", zone);
  const extra = notation.firesAtLastEnd && text.startsWith("R") ? 0 : -1;
  const ends = [end && toDate(end, moment).toISOString(), until].filter(Boolean);
  const cycle = {
    period: isDuration(step) ? step : `PT${length / 1000}S`,
    anchor: anchor.toISOString(),
    zone,
    until: ends.sort()[0],
    ...(!from && { left: times }),
    ...(start && { last: times && times + extra }),
    ...(from && !start && { first: -(times ?? endless), last: extra }),
  };
  if (times === 0) return undefined;
  return following(cycle, from ? new Date(moment.now.getTime() - 1) : anchor, moment.timeZone);
}

/** Reads `[Rn/][start/]step[/end]`. With no `R` it happens once, and with no `n` for ever. */
function partsOf(text: string) {
  const [, count = "1", rest = ""] = /^(?:R(\d{0,9})\/)?(.*)$/s.exec(text) ?? [];
  // Zone names hold slashes too.
  const parts = rest.split(/\/(?![^[]*\])/);
  const start = isDuration(parts[0] ?? "") ? undefined : parts.shift();
  const [step, end, extra] = parts;
  if (!step || start === "" || end === "" || isDuration(end ?? "") || extra !== undefined) return undefined;
  return { times: count === "" ? undefined : Number(count), start, step, end };
}

/** Occurrences that were missed while nothing ran are not made up for: one late firing stands for them all. */
export function nextOccurrence({ dueAt, cycle }: Occurrence, { now, timeZone }: Moment): Occurrence | undefined {
  return cycle && following(cycle, dueAt > now ? dueAt : now, timeZone);
}

/** A schedule's first occurrence that is still to come. Those that have passed count towards its `Rn`. */
export function skipPast(first: Occurrence, { now, timeZone }: Moment): Occurrence | undefined {
  const { dueAt, cycle } = first;
  if (dueAt > now) return first;
  if (!cycle || "cron" in cycle || cycle.left === undefined) return cycle && following(cycle, now, timeZone);
  return following({ ...cycle, left: undefined, last: cycle.left + 1 }, now, timeZone);
}

function following(cycle: Cycle, after: Date, timeZone: string): Occurrence | undefined {
  const next = "cron" in cycle ? byCron(cycle, after, timeZone) : byPeriod(cycle, after, timeZone);
  const isInTime = next && isStorableDate(next.dueAt) && !(cycle.until && next.dueAt > new Date(cycle.until));
  return isInTime ? next : undefined;
}

function checkedCron(pattern: string): string {
  try {
    // Croner takes text with a colon for a date. A pattern such as 30 February has no occurrence at all.
    if (!pattern.includes(":") && nextByCron(pattern, new Date(0), "UTC")) return pattern;
  } catch {
    // Refused below, in words that name both notations.
  }
  return cannotBe("a cron pattern or a cycle such as R3/PT10M", pattern);
}

function byCron(cycle: Extract<Cycle, { cron: string }>, after: Date, timeZone: string): Occurrence | undefined {
  const dueAt = nextByCron(cycle.cron, after, timeZone);
  return dueAt ? { dueAt, cycle } : undefined;
}

function byPeriod(cycle: Extract<Cycle, { period: string }>, after: Date, timeZone: string): Occurrence | undefined {
  const { left, first = 0, last = Number.POSITIVE_INFINITY } = cycle;
  if (left === 0) return undefined;
  const anchor = zoned(new Date(cycle.anchor), cycle.zone ?? timeZone);
  const period = Temporal.Duration.from(cycle.period);
  const units = ["years", "months", "weeks", "days", "hours", "minutes", "seconds", "milliseconds"] as const;
  const at = (index: number) =>
    anchor.add(Object.fromEntries(units.map((unit) => [unit, period[unit] * index]))).epochMilliseconds;

  // Periods differ in length, so this is a guess, corrected either way.
  let index = Math.max(first, Math.floor((after.getTime() - at(0)) / (at(1) - at(0))));
  while (index > first && at(index - 1) > after.getTime()) index--;
  while (at(index) <= after.getTime()) index++;
  return index > last ? undefined : { dueAt: new Date(at(index)), cycle: { ...cycle, left: left && left - 1 } };
}
