"use client";

import { Text } from "@mantine/core";
import { IconHistory } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { LogEntry } from "@/server/monitoring/retry.ts";
import type { Page } from "@/server/platform/paging.ts";
import { Empty } from "../common/empty.tsx";
import { Card } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { Person } from "../common/person.tsx";
import { Table } from "../common/table.tsx";
import { Time } from "../common/time.tsx";

export function LogList({ page }: { page: Page<LogEntry> }) {
  const t = useTranslations("operations");
  if (!page.items.length) {
    return (
      <Card>
        <Empty icon={<IconHistory />} title={t("empty.log")} text={t("empty.logText")} />
      </Card>
    );
  }
  const who = ({ actor, at }: LogEntry) => (
    <>
      <Person person={actor} />
      <Text c="dimmed" fz={13}>
        <Time at={at} />
      </Text>
    </>
  );
  const what = ({ kind, process }: LogEntry) => [t(`kinds.${kind}`), process].filter(Boolean).join(" · ");
  return (
    <>
      <Table
        rows={page.items}
        keyOf={({ id }) => id}
        columns={[
          { title: t("columns.who"), cell: who },
          { title: t("columns.what"), cell: what },
          { title: t("columns.reason"), cell: ({ reason }) => reason || <Text c="dimmed">{t("noReason")}</Text> },
        ]}
      />
      <Pager next={page.next} />
    </>
  );
}
