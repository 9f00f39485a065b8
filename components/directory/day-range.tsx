import { useState } from "react";
import { dayNamed } from "@/engine/base/day.ts";
import { DateRangeInput, type Days } from "../common/date-range-input.tsx";

export type { Days };

interface DayRangeProps {
  value: Days;
  onChange(days: Days): void;
  errorOf(input: keyof Days): string | undefined;
}

/** It is one day until a later last day is given. */
export function DayRange({ value, onChange, errorOf }: DayRangeProps) {
  // Typing passes through other days and through none, so this cannot be told from the values.
  const [isOneDay, setOneDay] = useState(value.until <= value.from);
  const change = ({ from, until }: Days) => {
    if (until !== value.until) setOneDay(false);
    onChange({ from, until: isOneDay && from !== value.from && dayNamed(from) ? from : until });
  };
  const errors = { from: errorOf("from"), until: errorOf("until") };
  return <DateRangeInput required value={value} onChange={change} errors={errors} />;
}
