import { Group } from "@mantine/core";
import { useFormatter, useNow, useTimeZone, useTranslations } from "next-intl";
import type { Report } from "@/server/reports/summary.ts";
import { useQuery } from "../common/use-query.ts";
import { DayFilters } from "../monitoring/day-filters.tsx";
import { FilterSelect, ProcessFilter, type ProcessName } from "../monitoring/filter-select.tsx";

const latest = (count: number) => Array.from({ length: count }, (_, back) => back);

export function ReportFilters({ report, processes }: { report: Report; processes: ProcessName[] }) {
  const t = useTranslations("reports");
  const days = useTranslations("days");
  const format = useFormatter();
  const query = useQuery();
  const { from, until, zone } = report.period;
  const today = new Intl.DateTimeFormat("sv-SE", { timeZone: zone }).format(useNow());
  const [year = 0, month = 0] = today.split("-").map(Number);
  const monthsAgo = (count: number) => new Date(Date.UTC(year, month - 1 - count));

  const periods = [
    ...[7, 30, 90].map((count) => ({ value: `${count}d`, label: t("lastDays", { days: count }) })),
    ...latest(2)
      .map(monthsAgo)
      .map((first) => ({
        value: first.toISOString().slice(0, 7),
        label: format.dateTime(first, { year: "numeric", month: "long", timeZone: "UTC" }),
      })),
    ...latest(5)
      .map((back) => monthsAgo(3 * back))
      .map((day) => ({ year: String(day.getUTCFullYear()), quarter: Math.floor(day.getUTCMonth() / 3) + 1 }))
      .map((each) => ({ value: `${each.year}-Q${each.quarter}`, label: t("quarter", each) })),
    ...latest(2).map((back) => ({ value: String(year - back), label: t("year", { year: String(year - back) }) })),
  ];
  const asked = query.get("from") || query.get("until") ? "" : (query.get("period") ?? "30d");
  const isListed = periods.some(({ value }) => value === asked);
  const zones = [...new Set([report.homeZone, useTimeZone() ?? zone, zone])];
  return (
    <Group gap="xs" align="flex-start">
      <ProcessFilter processes={processes} showsLabel />
      <FilterSelect
        name="period"
        label={t("period")}
        showsLabel
        value={asked}
        options={isListed ? periods : [{ value: asked, label: t("custom") }, ...periods]}
        clears={["from", "until"]}
      />
      <DayFilters
        required
        value={{ from, until }}
        labels={{ from: days("from"), until: days("until") }}
        onChange={(next) => query.filter({ ...next, period: null })}
      />
      {zones.length > 1 && (
        <FilterSelect
          name="zone"
          label={t("zone")}
          showsLabel
          value={zone}
          options={zones.map((value) => ({ value, label: value }))}
        />
      )}
    </Group>
  );
}
