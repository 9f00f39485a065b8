import { type Moment, toDate } from "../expressions/calendar.ts";
import type { Expression } from "../expressions/expression.ts";
import type { Operand } from "../expressions/operand.ts";
import { firstOccurrence, type Occurrence } from "../expressions/schedule.ts";
import type { Timer } from "./triggers.ts";

/** Evaluates an expression and converts its value. */
export type Reading = <T>(expression: Expression, convert: (operand: Operand) => T) => T;

export function scheduleOf(
  { repeats, when, endDate, notation }: Timer,
  read: Reading,
  moment: Moment,
): Occurrence | undefined {
  if (!repeats) return { dueAt: read(when, (value) => toDate(value, moment)) };
  const until = endDate && read(endDate, (value) => toDate(value, moment));
  return read(when, (value) => firstOccurrence(value, moment, until, notation));
}

/** For a place that has no request, and so no variables. */
export const withoutVariables: Reading = (expression, convert) =>
  convert(expression.evaluate({ resolve: () => undefined, verdictOf: () => null }));
