"use client";

import { Text } from "@mantine/core";
import { IconSitemap } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { Page as Rows } from "@/server/paging.ts";
import type { ProcessRow } from "@/server/processes/overview.ts";
import { Empty } from "../common/empty.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { RowLink, Table } from "../common/table.tsx";
import { StateTag, Tag } from "../common/tag.tsx";
import { Age } from "../common/time.tsx";
import { UploadButton } from "./upload.tsx";

export function ProcessList({ page, tenant }: { page: Rows<ProcessRow>; tenant: string }) {
  const t = useTranslations();
  const name = (row: ProcessRow) => (
    <>
      <RowLink href={`/processes/${row.id}`}>{row.name}</RowLink>{" "}
      {row.tenant !== tenant && <Tag tone="grey">{row.tenant}</Tag>} {row.suspended && <StateTag state="suspended" />}{" "}
      {row.failed && <Tag tone="red">{t("processes.startFailedTag")}</Tag>}{" "}
      {row.isUnbound && <Tag tone="amber">{t("processes.unboundTag")}</Tag>}
      {!row.executable && <Tag tone="grey">{t("processes.notExecutableTag")}</Tag>}
    </>
  );
  return (
    <Page
      title={t("titles.processes")}
      actions={<UploadButton tenant={tenant || undefined}>{t("upload.title")}</UploadButton>}
    >
      {page.items.length ? (
        <Table
          rows={page.items}
          keyOf={({ id }) => id}
          columns={[
            { title: t("requests.process"), cell: name },
            { title: t("processes.version"), cell: ({ version }) => version },
            { title: t("access.who"), wide: true, cell: ({ starters }) => t(`access.${starters}`) },
            { title: t("statuses.running"), cell: ({ running }) => running },
            {
              title: t("processes.published"),
              wide: true,
              cell: ({ publishedAt }) => (
                <Text c="dimmed">
                  <Age at={publishedAt} />
                </Text>
              ),
            },
          ]}
        />
      ) : (
        <Card>
          <Empty icon={<IconSitemap />} title={t("processes.empty")} text={t("processes.emptyText")} />
        </Card>
      )}
      <Pager next={page.next} />
    </Page>
  );
}
