import type { ComponentProps } from "react";
import { DateRangeFilter } from "../common/date-range-input.tsx";

/** Days of the years that reports and logs take. Any other would lead to a page that does not exist. */
export function DayFilters({ onChange, ...range }: ComponentProps<typeof DateRangeFilter>) {
  return (
    <DateRangeFilter
      {...range}
      min="2000-01-01"
      max="2999-12-31"
      onChange={(days) => Object.values(days).every((day) => /^(2|$)/.test(day)) && onChange(days)}
    />
  );
}
