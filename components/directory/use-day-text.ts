import { useFormatter } from "next-intl";

/** Writes a day like 2030-01-31 as it is, whatever the reader's time zone. */
export function useDayText(): (day: string) => string {
  const format = useFormatter();
  return (day) =>
    format.dateTime(new Date(day), {
      year: "numeric",
      month: "short",
      day: "numeric",
      weekday: "short",
      timeZone: "UTC",
    });
}
