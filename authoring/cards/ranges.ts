import { Day, dayMs, dayNamed } from "../../engine/base/day.ts";
import type { Clause } from "./conditions.ts";

// "Between" is no test of its own in the file. It is how a lower and an upper limit on one field are read and edited.

/** Both ends are included. */
export interface Range {
  field: string;
  test: "between";
  value: string;
  to: string;
  isDate: boolean;
}

export type Row = Clause | Range;

function daysLater(text: string, days: number): string {
  const day = dayNamed(text);
  return (day && dayNamed(new Day(day.getTime() + days * dayMs).text)?.text) ?? "";
}

function rangeOf({ field, test, value }: Clause, upper: Clause | undefined): Range | undefined {
  if (!field || upper?.field !== field) return undefined;
  if (test === "at-least" && upper.test === "at-most")
    return { field, test: "between", value, to: upper.value, isDate: false };
  const to = daysLater(upper.value, -1);
  if (test !== "from" || upper.test !== "before" || (upper.value && !to)) return undefined;
  return { field, test: "between", value, to, isDate: true };
}

export function rowsOf([first, ...rest]: Clause[]): Row[] {
  if (!first) return [];
  const range = rangeOf(first, rest[0]);
  return range ? [range, ...rowsOf(rest.slice(1))] : [first, ...rowsOf(rest)];
}

/** A date that was not understood leaves a gap. As text it would be compared, and could be published. */
export function clausesOf(row: Row): Clause[] {
  const { field, value } = row;
  const day = value.endsWith("?") ? "" : value;
  if (row.test !== "between") return [row.test === "from" || row.test === "before" ? { ...row, value: day } : row];
  if (!row.isDate)
    return [
      { field, test: "at-least", value },
      { field, test: "at-most", value: row.to },
    ];
  return [
    { field, test: "from", value: day },
    { field, test: "before", value: daysLater(row.to, 1) },
  ];
}

export function isBackwards({ value, to, isDate }: Range): boolean {
  if (isDate) return Boolean(dayNamed(value) && dayNamed(to)) && value > to;
  return value !== "" && to !== "" && Number(value) > Number(to);
}
