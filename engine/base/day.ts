export const dayMs = 86_400_000;

/**
 * A date with no time, as a form gives it. It is held, stored and written as midnight in UTC, so that it is the same day
 * everywhere. Where it meets a clock it stands for the start of that day in the installation's zone.
 */
export class Day extends Date {
  /** Like 2030-03-01. */
  get text(): string {
    return this.toISOString().slice(0, 10);
  }
}

export const isUtcMidnight = (date: Date) => date.getTime() % dayMs === 0;

/** For a date that is known to come from a form. */
export const dayIfMidnight = (date: Date) => (isUtcMidnight(date) ? new Day(date) : date);

/** The day that text like 2030-03-01 names. */
export function dayNamed(text: unknown): Day | undefined {
  const day = typeof text === "string" && /^\d{4}-\d\d-\d\d$/.test(text) ? new Day(text) : undefined;
  return day?.toJSON()?.startsWith(`${text}`) ? day : undefined;
}
