import { Day } from "../base/day.ts";
import { type Moment, toDate } from "../expressions/calendar.ts";
import { Expression } from "../expressions/expression.ts";
import { type Operand, toText } from "../expressions/operand.ts";
import { firstOccurrence, type Occurrence } from "../expressions/schedule.ts";
import type { Timer } from "./triggers.ts";

/** Evaluates an expression and converts its value. */
export type Reading = <T>(expression: Expression, convert: (operand: Operand) => T) => T;

export function scheduleOf(
  { repeats, when, endDate, notation }: Timer,
  reading: Reading,
  moment: Moment,
): Occurrence | undefined {
  const read = withPlainDays(reading);
  if (!repeats) return { dueAt: read(when, (value) => toDate(value, moment)) };
  const until = endDate && read(endDate, (value) => toDate(value, moment));
  return read(when, (value) => firstOccurrence(value, moment, until, notation));
}

/** In a text such as `R3/${firstDay}/P1D` or `${firstDay}T09:00`, a day is written with no time, and so is in the zone. */
function withPlainDays(read: Reading): Reading {
  const textOf = (value: Operand) => (value instanceof Day ? value.text : toText(value));
  return (expression, convert) => {
    const { source, syntax } = expression;
    if (syntax.kind !== "template") return read(expression, convert);
    const value = syntax.parts.map((part) => read(new Expression(source, part), textOf)).join("");
    return read(new Expression(source, { kind: "literal", value }), convert);
  };
}

/** For a place that has no request, and so no variables. */
export const withoutVariables: Reading = (expression, convert) =>
  convert(expression.evaluate({ resolve: () => undefined, verdictOf: () => null }));
