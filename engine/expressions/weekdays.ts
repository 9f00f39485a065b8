import { ExpressionError } from "./syntax.ts";

/**
 * How a cron pattern of six fields numbers its weekdays. Sunday is 1 for Quartz, which Flowable and Camunda up to 7.23 follow.
 * It is 0 or 7 for Spring, which Camunda 7.24 follows. `either` is for a Camunda file that does not say which it is for.
 */
export type Weekdays = "quartz" | "spring" | "either";

/** A weekday's number, and not the 2 of `MON#2`. */
const numbered = /(?<![#\d])\d/g;

/** The same pattern in Quartz's numbers, which is how cycles are stored. */
export function inQuartzNumbers(pattern: string, weekdays: Weekdays): string {
  const fields = pattern.split(/\s+/);
  const [, , , dayOfMonth = "", , days = ""] = fields;
  // Only Quartz has a seventh field.
  if (weekdays === "quartz" || fields.length !== 6) return pattern;
  // Only Spring has a day 0. What a step such as */2 counts from differs even within it.
  const isKnown = !days.includes("/") && (weekdays === "spring" || !days.match(numbered) || /(?<![#\d])0/.test(days));
  if (!isKnown)
    throw new ExpressionError(
      `Camunda's releases disagree on which weekdays "${days}" are in "${pattern}". Write their names, such as MON or MON-FRI`,
    );
  const renumbered = days.replace("0-7", "0-6").replace(numbered, (day) => (+day > 7 ? day : `${(+day % 7) + 1}`));
  // Where both are given, Spring wants a day that is both. Croner's sign for that is a plus.
  const isBoth = [dayOfMonth, days].every((field) => !/^[*?]$/.test(field));
  return [...fields.slice(0, 5), isBoth ? `+${renumbered}` : renumbered].join(" ");
}
