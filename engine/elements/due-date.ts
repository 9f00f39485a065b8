import { Temporal } from "temporal-polyfill";
import { cannotBe, type Operand } from "../expressions/operand.ts";

/** A date, an ISO 8601 duration from now, or ISO 8601 text, which is UTC unless it has an offset. */
export function toDueDate(operand: Operand, now: Date): Date | null {
  if (operand === null || operand instanceof Date) return operand;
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
