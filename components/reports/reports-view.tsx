"use client";

import { Button, Menu } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useFormatter, useLocale, useTranslations } from "next-intl";
import type { Page as Rows } from "@/server/platform/paging.ts";
import type { ControlException } from "@/server/reports/exceptions.ts";
import type { Report } from "@/server/reports/summary.ts";
import { Page } from "../common/page.tsx";
import { useQuery } from "../common/use-query.ts";
import type { ProcessName } from "../monitoring/filter-select.tsx";
import { BacklogChart, OutcomeChart, StepChart, VolumeChart } from "./charts.tsx";
import { ExceptionList } from "./exception-list.tsx";
import { ReportFilters } from "./report-filters.tsx";
import classes from "./reports.module.css";

interface ReportsProps {
  report: Report;
  exceptions: Rows<ControlException>;
  processes: ProcessName[];
}

export function ReportsView({ report, exceptions, processes }: ReportsProps) {
  const t = useTranslations();
  const format = useFormatter();
  const { from, until, zone } = report.period;
  const range = format.dateTimeRange(new Date(from), new Date(until), { dateStyle: "medium", timeZone: "UTC" });
  return (
    <Page
      title={t("titles.reports")}
      subtitle={<span suppressHydrationWarning>{t("reports.range", { range, zone })}</span>}
      actions={<ExportMenu days={{ from, until, zone }} />}
    >
      <ReportFilters report={report} processes={processes} />
      <div className={classes.charts}>
        <VolumeChart report={report} />
        <OutcomeChart report={report} />
        <StepChart report={report} />
        <BacklogChart report={report} />
      </div>
      <ExceptionList page={exceptions} timeZone={zone} />
    </Page>
  );
}

function ExportMenu({ days }: { days: Record<string, string> }) {
  const t = useTranslations("reports");
  const language = useLocale();
  const query = useQuery();
  const [process, kind] = [query.get("process"), query.get("kind")];
  const filters = { ...days, language, ...(process && { process }), ...(kind && { kind }) };
  return (
    <Menu position="bottom-end" shadow="md">
      <Menu.Target>
        <Button variant="default" leftSection={<IconDownload size={16} />}>
          {t("export")}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {(["requests", "votes", "exceptions"] as const).map((sheet) => (
          <Menu.Item key={sheet} component="a" href={`/reports/export?${new URLSearchParams({ sheet, ...filters })}`}>
            {t(`sheets.${sheet}`)}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
