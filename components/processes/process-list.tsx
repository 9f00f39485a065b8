"use client";

import { Button, Text } from "@mantine/core";
import { IconPlus, IconSearch, IconSitemap } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useState } from "react";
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
import { UploadButton } from "./upload.tsx";

interface ListProps {
  page: Rows<ProcessRow>;
  drafts: Drafts;
  tenant: string;
  /** False for someone who is an admin of some processes only. */
  isAdmin: boolean;
}

export function ProcessList({ page, drafts, tenant, isAdmin }: ListProps) {
  const t = useTranslations();
  const query = useQuery();
  // Once there, the box stays, so that clearing it does not take the focus away.
  const [isSearched] = useState(Boolean(query.get("search") || query.get("after") || page.next));
  const name = (row: ProcessRow) => (
    <>
      <RowLink href={`/processes/${row.id}`}>{row.name}</RowLink>{" "}
      {row.tenant !== tenant && <Tag tone="grey">{row.tenant}</Tag>} {row.suspended && <StateTag state="suspended" />}{" "}
      {row.failed && <Tag tone="red">{t("processes.startFailedTag")}</Tag>}{" "}
      {row.isUnbound && <Tag tone="amber">{t("processes.unboundTag")}</Tag>}
      {row.isUnsettled && <Tag tone="amber">{t("processes.unsettledTag")}</Tag>}
      {!row.executable && <Tag tone="grey">{t("processes.notExecutableTag")}</Tag>}
    </>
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
      {isSearched && <Search placeholder={t("catalogue.search")} maw={360} />}
      {page.items.length ? (
        <Table
          rows={page.items}
          keyOf={({ id }) => id}
          columns={[
            { title: t("requests.process"), cell: name },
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
      ) : isSearched ? (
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
