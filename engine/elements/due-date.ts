import { Temporal } from "temporal-polyfill";
import { cannotBe, type Operand } from "../expressions/operand.ts";

/** A date, an ISO 8601 duration from now, or ISO 8601 text, which is UTC unless it has an offset. */
export function toDueDate(operand: Operand, now: Date): Date | null {
  if (operand === null) return null;
  const due = operand instanceof Date ? operand : parsed(operand, now);
  // PostgreSQL does not read JavaScript's way of writing other years.
  const year = due.getUTCFullYear();
  return year >= 1 && year <= 9999 ? due : cannotBe("a date in the years 1 to 9999", operand);
}

function parsed(operand: Operand, now: Date): Date {
  const text = String(operand);
  try {
    const due = text.startsWith("P")
      ? Temporal.Instant.fromEpochMilliseconds(now.getTime()).toZonedDateTimeISO("UTC").add(text)
      : /T.*(Z|[+-]\d\d(:?\d\d)?)$/.test(text)
        ? Temporal.Instant.from(text)
        : Temporal.PlainDateTime.from(text).toZonedDateTime("UTC");
    return new Date(due.epochMilliseconds);
  } catch {
    return cannotBe("a date or a duration", operand);
  }
}
