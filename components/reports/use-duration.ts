import { useFormatter } from "next-intl";

const units = { day: 86_400, hour: 3600, minute: 60, second: 1 };
type Unit = keyof typeof units;

/** The largest of which there are at least two. */
export const unitFor = (seconds: number) =>
  (Object.keys(units) as Unit[]).find((unit) => seconds >= 2 * units[unit]) ?? "second";

export const secondsIn = (unit: Unit) => units[unit];

export function useDuration(): (seconds: number, unit?: Unit) => string {
  const format = useFormatter();
  return (seconds, unit = unitFor(seconds)) =>
    format.number(seconds / units[unit], { style: "unit", unit, maximumFractionDigits: 1 });
}
