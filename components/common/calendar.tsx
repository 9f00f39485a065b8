import "@mantine/dates/styles.layer.css";
import "dayjs/locale/zh-cn";
import { DatePicker } from "@mantine/dates";
import { useFormatter, useLocale, useTranslations } from "next-intl";
import { useState } from "react";
import { Day } from "@/engine/base/day.ts";

export interface CalendarProps {
  /** Whose month is shown. */
  around: string | undefined;
  /** Both ends of what is marked. */
  chosen: [string | null, string | null];
  min?: string;
  max?: string;
  takesFocus: boolean;
  onPick(day: string): void;
}

const focusDay = (calendar: HTMLElement | null) =>
  (
    calendar?.querySelector<HTMLElement>("td [data-selected]") ??
    calendar?.querySelector<HTMLElement>("td [tabindex='0']")
  )?.focus({ preventScroll: true });

/** A month to pick a day from. The date inputs load this file, with its library and styles, when one is opened. */
export default function Calendar({ around, chosen, min, max, takesFocus, onPick }: CalendarProps) {
  const t = useTranslations("dates");
  const format = useFormatter();
  const locale = useLocale();
  const [turned, setTurned] = useState<{ from: string | undefined; to: string }>();
  const worded = (day: string, parts: { month?: "long"; day?: "numeric" }) =>
    format.dateTime(new Day(day.slice(0, 10)), { year: "numeric", timeZone: "UTC", ...parts });
  return (
    <DatePicker
      ref={takesFocus ? focusDay : undefined}
      type="range"
      allowSingleDateInRange
      // An open end would have the library start a selection of its own.
      value={[chosen[0] ?? chosen[1], chosen[1] ?? chosen[0]]}
      getDayProps={(day) => ({ onClick: () => onPick(day) })}
      date={turned && turned.from === around ? turned.to : around}
      onDateChange={(to) => setTurned({ from: around, to })}
      minDate={min}
      maxDate={max}
      locale={locale.toLowerCase()}
      weekendDays={[]}
      highlightToday
      hideOutsideDates
      monthLabelFormat={(month) => worded(month, { month: "long" })}
      getDayAriaLabel={(day) => worded(day, { month: "long", day: "numeric" })}
      ariaLabels={{
        previousMonth: t("earlier"),
        previousYear: t("earlier"),
        previousDecade: t("earlier"),
        nextMonth: t("later"),
        nextYear: t("later"),
        nextDecade: t("later"),
      }}
    />
  );
}
