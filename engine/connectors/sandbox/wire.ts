import { z } from "zod";
import { Day } from "../../base/day.ts";
import { limits } from "../../base/limits.ts";
import { Decimal, isDecimal, isMap, type Value } from "../../base/value.ts";

/** A value as it crosses into the sandbox and back: JSON, with a tag on whatever JSON would damage. */
export type Wire =
  | null
  | boolean
  | string
  | number
  | Wire[]
  | { long: string }
  | { decimal: string }
  | { date: number }
  | { day: string }
  | { map: [string, Wire][] };

function toWire(value: Value): Wire {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : { long: `${value}` };
  if (isDecimal(value)) return { decimal: value.toFixed() };
  if (value instanceof Day) return { day: value.text };
  if (value instanceof Date) return { date: value.getTime() };
  if (Array.isArray(value)) return value.map(toWire);
  return isMap(value) ? { map: entriesToWire(value) } : value;
}

export const entriesToWire = (map: Record<string, Value>): [string, Wire][] =>
  Object.entries(map).map(([name, value]) => [name, toWire(value)]);

/** Making a bigint takes more than linear time. As a Decimal, one that is too long gets the usual refusal. */
const wholeNumber = (digits: string) => (digits.length > limits.workingDigits ? new Decimal(digits) : BigInt(digits));

/** A script can replace the built-ins that write its answer, so nothing in that is believed unchecked. */
const value: z.ZodType<Value, Wire> = z.lazy(() =>
  z.union([
    z.string(),
    z.number(),
    z.boolean(),
    z.null(),
    z.array(value),
    z.object({ map: entries }).transform(({ map }) => map),
    z.object({ decimal: z.string().regex(/^-?\d+(\.\d+)?$/) }).transform(({ decimal }) => new Decimal(decimal)),
    z.object({ long: z.string().regex(/^-?\d+$/) }).transform(({ long }) => wholeNumber(long)),
    z.object({ day: z.iso.date() }).transform(({ day }) => new Day(day)),
    z.object({ date: z.number() }).transform(({ date }) => new Date(date)),
  ]),
);
const entries = z.array(z.tuple([z.string(), value])).transform((pairs) => Object.fromEntries(pairs));

/** With no `value` the variable is removed. `in-place` is a change inside a list, a map or a date. */
const write = z.object({
  name: z.string(),
  value: value.optional(),
  scope: z.enum(["nearest", "local", "transient", "in-place"]),
});

export const answerSchema = z.object({
  writes: z.array(write),
  result: value,
  thrown: z.object({ code: z.string(), message: z.string().optional() }).optional(),
  /** Each has variables of its own, or else what the script had written by then. */
  starts: z.array(z.object({ flow: z.string(), variables: entries.optional(), writes: z.array(write) })),
  taskCalls: z.array(z.object({ method: z.string(), argument: value })),
  hasZeroAmounts: z.boolean(),
});

export type Write = z.output<typeof write>;
export type Answer = z.input<typeof answerSchema>;

export interface Question {
  variables: [string, Wire][];
  locals: string[];
  execution: [string, Wire][];
  task?: [string, Wire][];
  wantsResult: boolean;
  storesGlobals?: boolean;
  /** An amount of zero is -0, which is written as a decimal. */
  marksZero?: boolean;
  limits: { depth: number; starts: number };
}
