"use client";

import { Button, Menu } from "@mantine/core";
import { IconDownload, IconListDetails } from "@tabler/icons-react";
import Link from "next/link";
import { useLocale, useTranslations } from "next-intl";
import type { RequestTable } from "@/server/requests/lists/table/table.ts";
import { Empty } from "../common/empty.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { useDownload } from "../common/use-download.ts";
import { useQuery } from "../common/use-query.ts";
import type { ProcessName } from "../monitoring/filter-select.tsx";
import { FixTable } from "../monitoring/fix-table.tsx";
import { requestFixes, subjectOf } from "../monitoring/target.ts";
import { ColumnMenu } from "./column-menu.tsx";
import { useColumns } from "./columns.tsx";
import { Filters, filterNames } from "./filters.tsx";
import classes from "./table.module.css";
import { TotalsBar } from "./totals.tsx";

interface TableProps {
  table: RequestTable;
  processes: ProcessName[];
  needingOwner: number;
  failed: number;
  tenant: string;
}

export function AllRequests({ table, processes, needingOwner, failed, tenant }: TableProps) {
  const t = useTranslations();
  const language = useLocale();
  const query = useQuery();
  const columns = useColumns(table);
  const { download, isBusy, failure } = useDownload();
  const pointTo = (view: "failed" | "stuck", text: string) => (
    <Notice
      tone="amber"
      action={
        <Button component={Link} href={`/operations?view=${view}`} prefetch={false} size="xs" variant="default">
          {t("requests.show")}
        </Button>
      }
    >
      {text}
    </Notice>
  );
  const given = filterNames.flatMap((name) => (query.get(name) ? [[name, query.get(name)]] : []));
  const isFiltered = given.length > 0;
  const filters: Record<string, string> = { ...Object.fromEntries(given), zone: table.zone };
  const exporting = (more: Record<string, string>) => () =>
    download(
      `/requests/export?${new URLSearchParams({ ...filters, sort: table.sort, order: table.order, language, ...more })}`,
    );
  const actions = (
    <>
      <ColumnMenu table={table} />
      <Menu position="bottom-end" shadow="md">
        <Menu.Target>
          <Button variant="default" leftSection={<IconDownload size={16} />} loading={isBusy}>
            {t("reports.export")}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Label>{t("table.workbook")}</Menu.Label>
          <Menu.Item onClick={exporting({ columns: table.columns.join() })}>{t("table.exportShown")}</Menu.Item>
          <Menu.Item onClick={exporting({ everyColumn: "true" })}>{t("table.exportAll")}</Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </>
  );
  return (
    <Page title={t("titles.requests")} actions={actions} broad>
      <FailureNotice failure={failure} />
      <div className={classes.pointers}>
        {!isFiltered && failed > 0 && pointTo("failed", t("requests.failedCount", { count: failed }))}
        {!isFiltered && needingOwner > 0 && pointTo("stuck", t("requests.needingOwner", { count: needingOwner }))}
      </div>
      <Filters table={table} processes={processes} tenant={tenant} />
      {table.items.length > 0 && <TotalsBar table={table} filters={filters} />}
      <FixTable
        dense
        rows={table.items}
        targetOf={(row) => ({ subject: subjectOf(row), ids: table.mayFix ? requestFixes(row) : {} })}
        columns={columns}
        empty={
          <Card>
            <Empty
              icon={<IconListDetails />}
              title={t(isFiltered ? "common.noMatch" : "requests.empty")}
              text={t(isFiltered ? "common.noMatchText" : "requests.emptyText")}
            />
          </Card>
        }
      />
      <Pager next={table.next} />
    </Page>
  );
}
