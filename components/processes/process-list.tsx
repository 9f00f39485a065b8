"use client";

import { Button, Group, SegmentedControl, Text } from "@mantine/core";
import { IconPlus, IconSearch, IconSitemap } from "@tabler/icons-react";
import Link from "next/link";
import { useLocale, useTranslations } from "next-intl";
import { categoryName } from "@/common/catalogue.ts";
import type { Page as Rows } from "@/server/platform/paging.ts";
import type { DraftList as Drafts } from "@/server/processes/drafts/list.ts";
import type { ProcessRow } from "@/server/processes/overview.ts";
import { Empty } from "../common/empty.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { Search } from "../common/search.tsx";
import { RowLink, Table } from "../common/table.tsx";
import { counted, StateTag, Tag } from "../common/tag.tsx";
import { Age } from "../common/time.tsx";
import { useQuery } from "../common/use-query.ts";
import { DraftList } from "../design/draft-list.tsx";
import { ProcessIcon } from "./process-icon.tsx";
import { UploadButton } from "./upload.tsx";

interface ListProps {
  page: Rows<ProcessRow> & { hasArchive: boolean };
  drafts: Drafts;
  tenant: string;
  /** False for someone who is an admin of some processes only. */
  isAdmin: boolean;
}

export function ProcessList({ page, drafts, tenant, isAdmin }: ListProps) {
  const t = useTranslations();
  const query = useQuery();
  const isArchive = Boolean(query.get("archived"));
  const isFiltered = isArchive || Boolean(query.get("search") || query.get("after"));
  const locale = useLocale();
  const name = (row: ProcessRow) => (
    <Group gap={10} wrap="nowrap">
      <ProcessIcon icon={row.icon} id={row.id} size={26} />
      <div>
        <RowLink href={`/processes/${row.id}`}>{row.name}</RowLink>{" "}
        {row.tenant !== tenant && <Tag tone="grey">{row.tenant}</Tag>}{" "}
        {row.suspended && !isArchive && <StateTag state="suspended" />}{" "}
        {row.failed && <Tag tone="red">{t("processes.startFailedTag")}</Tag>}{" "}
        {row.isUnbound && <Tag tone="amber">{t("processes.unboundTag")}</Tag>}
        {row.isUnsettled && <Tag tone="amber">{t("processes.unsettledTag")}</Tag>}
        {!row.executable && <Tag tone="grey">{t("processes.notExecutableTag")}</Tag>}
      </div>
    </Group>
  );
  const actions = (
    <>
      <UploadButton tenant={tenant || undefined} variant="default">
        {t("upload.title")}
      </UploadButton>
      <Button component={Link} href="/design/new" prefetch={false} leftSection={<IconPlus size={16} />}>
        {t("design.newProcess")}
      </Button>
    </>
  );
  return (
    <Page title={t("titles.processes")} actions={isAdmin && actions}>
      <DraftList drafts={drafts} />
      {(isFiltered || page.items.length > 0 || page.hasArchive) && (
        <Group justify="space-between" gap="xs">
          <Search placeholder={t("catalogue.search")} w={260} />
          {(isArchive || page.hasArchive) && (
            <SegmentedControl
              data={[
                { value: "", label: t("processes.archive.inUse") },
                { value: "yes", label: t("processes.archive.archived") },
              ]}
              value={isArchive ? "yes" : ""}
              onChange={(archived) => query.filter({ archived })}
            />
          )}
        </Group>
      )}
      {page.items.length ? (
        <Table
          rows={page.items}
          keyOf={({ id }) => id}
          columns={[
            { title: t("requests.process"), cell: name },
            { title: t("catalogue.category"), wide: true, cell: ({ category }) => categoryName(category, locale) },
            { title: t("processes.version"), cell: ({ version }) => version },
            { title: t("access.who"), wide: true, cell: ({ starters }) => t(`access.${starters}`) },
            { title: t("statuses.running"), cell: ({ running }) => counted(running) },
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
      ) : isFiltered ? (
        <Card>
          <Empty icon={<IconSearch />} title={t("catalogue.noMatch")} />
        </Card>
      ) : (
        <Card>
          <Empty icon={<IconSitemap />} title={t("processes.empty")} text={t("processes.emptyText")} />
        </Card>
      )}
      <Pager next={page.next} />
    </Page>
  );
}
