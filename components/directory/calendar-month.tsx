import "@mantine/dates/styles.layer.css";
import "dayjs/locale/zh-cn";
import { Calendar } from "@mantine/dates";
import { useFormatter, useLocale, useTranslations } from "next-intl";
import { Day } from "@/engine/base/day.ts";
import type { CalendarEntry } from "@/server/directory/calendar.ts";
import classes from "./calendar.module.css";

interface MonthProps {
  /** Any day of it. */
  month: string;
  today: string;
  entries: CalendarEntry[];
  onTurn(month: string): void;
  onPick(day: string, entry: CalendarEntry | undefined): void;
}

/** A month with its days off and its make-up days. Each day leads to its entry, or to a new one. */
export function CalendarMonth({ month, today, entries, onTurn, onPick }: MonthProps) {
  const t = useTranslations();
  const format = useFormatter();
  const locale = useLocale();
  const entryOn = (day: string) => entries.find(({ from, until }) => from <= day && day <= until);
  const worded = (day: string, parts: { day?: "numeric" }) =>
    format.dateTime(new Day(day.slice(0, 10)), { year: "numeric", month: "long", timeZone: "UTC", ...parts });
  const kindOf = ({ working }: CalendarEntry) => (working ? "working" : "holiday");
  return (
    <Calendar
      fullWidth
      classNames={{ day: classes.day, month: classes.month, calendarHeader: classes.header }}
      locale={locale.toLowerCase()}
      maxLevel="year"
      minDate="2000-01-01"
      maxDate="2999-12-31"
      hideOutsideDates
      date={month}
      onDateChange={onTurn}
      monthLabelFormat={(first) => worded(first, {})}
      ariaLabels={{
        previousMonth: t("dates.earlier"),
        previousYear: t("dates.earlier"),
        nextMonth: t("dates.later"),
        nextYear: t("dates.later"),
      }}
      getDayAriaLabel={(day) => {
        const entry = entryOn(day);
        const parts = [worded(day, { day: "numeric" }), entry?.name, entry && t(`calendar.${kindOf(entry)}`)];
        return parts.filter(Boolean).join(t("common.comma"));
      }}
      getDayProps={(day) => {
        const entry = entryOn(day);
        return {
          "data-tone": entry && (entry.working ? "amber" : "green"),
          "aria-current": day === today ? "date" : undefined,
          onClick: () => onPick(day, entry),
        };
      }}
      renderDay={(day) => {
        const entry = entryOn(day);
        return (
          <>
            <span className={classes.number}>{Number(day.slice(8, 10))}</span>
            {entry && <span className={classes.mark}>{t(`calendar.marks.${kindOf(entry)}`)}</span>}
            {entry && <span className={classes.name}>{entry.name}</span>}
          </>
        );
      }}
    />
  );
}
