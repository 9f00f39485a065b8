"use client";

import { Button, Text } from "@mantine/core";
import { IconListDetails } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import type { RequestListing } from "@/server/requests/lists/list.ts";
import type { RequestRow } from "@/server/requests/lists/rows.ts";
import { Empty } from "../common/empty.tsx";
import { Notice } from "../common/notice.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { Requester } from "../common/person.tsx";
import { Age } from "../common/time.tsx";
import { useQuery } from "../common/use-query.ts";
import type { ProcessName } from "../monitoring/filter-select.tsx";
import { FixTable } from "../monitoring/fix-table.tsx";
import { filterNames, RequestFilters } from "../monitoring/request-filters.tsx";
import { RequestTitle } from "../monitoring/request-title.tsx";
import { requestFixes, subjectOf } from "../monitoring/target.ts";
import { RequestStatus, useWaitingAt } from "./status.tsx";
import { useValueText } from "./values.tsx";

interface ListProps {
  listing: RequestListing;
  processes: ProcessName[];
  needingOwner: number;
  failed: number;
  tenant: string;
}

export function RequestList({ listing, processes, needingOwner, failed, tenant }: ListProps) {
  const t = useTranslations();
  const query = useQuery();
  const textOf = useValueText();
  const waitingAt = useWaitingAt();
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
  const isFiltered = filterNames.some((name) => query.get(name));
  const title = (row: RequestRow) => (
    <>
      <RequestTitle {...row} />
      <Text c="dimmed" fz={13} lineClamp={1} suppressHydrationWarning>
        {row.summary.map(({ label, value }) => t("inbox.label", { label }) + textOf(value)).join(" · ")}
      </Text>
    </>
  );
  return (
    <Page title={t("titles.requests")}>
      {!isFiltered && failed > 0 && pointTo("failed", t("requests.failedCount", { count: failed }))}
      {!isFiltered && needingOwner > 0 && pointTo("stuck", t("requests.needingOwner", { count: needingOwner }))}
      <RequestFilters listing={listing} processes={processes} tenant={tenant} />
      <FixTable
        rows={listing.items}
        targetOf={(row) => ({ subject: subjectOf(row), ids: listing.mayFix ? requestFixes(row) : {} })}
        columns={[
          { title: t("titles.request"), cell: title },
          { title: t("requests.requester"), wide: true, cell: ({ requester }) => <Requester person={requester} /> },
          { title: t("requests.status"), cell: (row) => <RequestStatus request={row} /> },
          {
            title: t("requests.waitingAt"),
            wide: true,
            cell: (row) => <span suppressHydrationWarning>{waitingAt(row)}</span>,
          },
          {
            title: t("requests.started"),
            wide: true,
            cell: ({ startedAt }) => (
              <Text c="dimmed" style={{ whiteSpace: "nowrap" }}>
                <Age at={startedAt} />
              </Text>
            ),
          },
        ]}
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
      <Pager next={listing.next} />
    </Page>
  );
}
