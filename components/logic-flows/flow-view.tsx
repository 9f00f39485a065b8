"use client";

import { Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { LogicFlowOverview } from "@/server/logic-flows/overview.ts";
import { Notice } from "../common/notice.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { RowLink, Table } from "../common/table.tsx";
import { Time } from "../common/time.tsx";
import { RequestStatus } from "../request/status.tsx";
import { FailedStarts } from "./failed-starts.tsx";
import { RunCard } from "./run-card.tsx";
import { TriggerList } from "./trigger-list.tsx";

export function FlowView({ flow }: { flow: LogicFlowOverview }) {
  const t = useTranslations("flows.page");
  const { id, name, runs, isStartable, suspended } = flow;
  return (
    <Page title={useTranslations("titles")("runs")} back={{ href: `/processes/${id}`, label: name }}>
      {!isStartable && <Notice tone="amber">{t("notStartable")}</Notice>}
      {suspended && <Notice tone="amber">{t("suspended")}</Notice>}
      <FailedStarts flow={flow} />
      {isStartable && !suspended && <RunCard flow={flow} />}
      <TriggerList flow={flow} />
      <Card title={t("runs")}>
        {runs.items.length ? (
          <Table
            rows={runs.items}
            keyOf={(run) => run.id}
            columns={[
              {
                title: t("run"),
                cell: (run) => <RowLink href={`/requests/${run.id}/components`}>#{run.number}</RowLink>,
              },
              { title: t("status"), cell: (run) => <RequestStatus request={run} /> },
              { title: t("started"), cell: ({ startedAt }) => <Time at={startedAt} /> },
            ]}
          />
        ) : (
          <Text c="dimmed">{t("noRuns")}</Text>
        )}
        <Pager next={runs.next} />
      </Card>
    </Page>
  );
}
