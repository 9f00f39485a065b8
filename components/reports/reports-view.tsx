"use client";

import { Button, Menu } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useFormatter, useLocale, useTranslations } from "next-intl";
import type { Page as Rows } from "@/server/platform/paging.ts";
import type { ControlException } from "@/server/reports/exceptions.ts";
import type { Report } from "@/server/reports/summary.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Page } from "../common/page.tsx";
import { useDownload } from "../common/use-download.ts";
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
  const downloads = useDownload();
  const { from, until, zone } = report.period;
  const range = format.dateTimeRange(new Date(from), new Date(until), { dateStyle: "medium", timeZone: "UTC" });
  return (
    <Page
      title={t("titles.reports")}
      subtitle={<span suppressHydrationWarning>{t("reports.range", { range, zone })}</span>}
      actions={<ExportMenu days={{ from, until, zone }} {...downloads} />}
    >
      <FailureNotice failure={downloads.failure} />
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

const sheets = ["requests", "votes", "exceptions"] as const;

function ExportMenu({ days, download, isBusy }: { days: Record<string, string> } & ReturnType<typeof useDownload>) {
  const t = useTranslations("reports");
  const language = useLocale();
  const query = useQuery();
  const [process, kind] = [query.get("process"), query.get("kind")];
  const filters = { ...days, language, ...(process && { process }), ...(kind && { kind }) };
  const href = (sheet: string, format: string) =>
    `/reports/export?${new URLSearchParams({ sheet, format, ...filters })}`;
  return (
    <Menu position="bottom-end" shadow="md">
      <Menu.Target>
        <Button variant="default" leftSection={<IconDownload size={16} />} loading={isBusy}>
          {t("export")}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{t("workbook")}</Menu.Label>
        {sheets.map((sheet) => (
          <Menu.Item key={sheet} onClick={() => download(href(sheet, "xlsx"))}>
            {t(`sheets.${sheet}`)}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Label>{t("csv")}</Menu.Label>
        {sheets.map((sheet) => (
          <Menu.Item key={sheet} component="a" href={href(sheet, "csv")}>
            {t("asCsv", { sheet: t(`sheets.${sheet}`) })}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
