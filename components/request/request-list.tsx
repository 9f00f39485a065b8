"use client";

import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { IconListDetails } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { Page as Rows } from "@/server/paging.ts";
import type { RequestRow } from "@/server/requests/rows.ts";
import { Empty } from "../common/empty.tsx";
import { Notice } from "../common/notice.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { Requester } from "../common/person.tsx";
import { Search } from "../common/search.tsx";
import { RowLink, Table } from "../common/table.tsx";
import { Age } from "../common/time.tsx";
import { useQuery } from "../common/use-query.ts";
import { RequestStatus, useWaitingAt } from "./status.tsx";
import { useValueText } from "./values.tsx";

interface ListProps {
  page: Rows<RequestRow>;
  processes: { id: string; name: string }[];
  needingOwner: number;
  failed: number;
}

const statuses = ["running", "returned", "approved", "rejected", "completed", "withdrawn", "cancelled"] as const;

export function RequestList({ page, processes, needingOwner, failed }: ListProps) {
  const t = useTranslations();
  const query = useQuery();
  const textOf = useValueText();
  const waitingAt = useWaitingAt();
  const select = (name: "status" | "process", options: { value: string; label: string }[]) => (
    <NativeSelect
      aria-label={t(`requests.${name}`)}
      flex="1 1 140px"
      maw={220}
      value={query.get(name) ?? ""}
      data={[{ value: "", label: t(`requests.any.${name}`) }, ...options]}
      onChange={(event) => query.filter({ [name]: event.target.value })}
    />
  );
  const pointTo = (status: string, text: string) =>
    query.get("status") !== status && (
      <Notice
        tone="amber"
        action={
          <Button size="xs" variant="default" onClick={() => query.filter({ status, process: null })}>
            {t("requests.show")}
          </Button>
        }
      >
        {text}
      </Notice>
    );
  const isFiltered = ["search", "status", "process"].some((name) => query.get(name));
  const title = ({ id, title, number, summary }: RequestRow) => (
    <>
      <RowLink href={`/requests/${id}`}>
        {title}{" "}
        <Text component="span" c="dimmed" size="xs" fw={400}>
          #{number}
        </Text>
      </RowLink>
      <Text c="dimmed" fz={13} lineClamp={1} suppressHydrationWarning>
        {summary.map(({ label, value }) => t("inbox.label", { label }) + textOf(value)).join(" · ")}
      </Text>
    </>
  );
  return (
    <Page title={t("titles.requests")}>
      {failed > 0 && pointTo("failed", t("requests.failedCount", { count: failed }))}
      {needingOwner > 0 && pointTo("needs-owner", t("requests.needingOwner", { count: needingOwner }))}
      <Group gap="xs">
        <Search placeholder={t("inbox.search")} flex="2 1 260px" />
        {select("status", [
          ...statuses.map((value) => ({ value, label: t(`statuses.${value}`) })),
          { value: "needs-owner", label: t("states.needs-owner") },
          { value: "failed", label: t("requests.failed") },
          { value: "suspended", label: t("states.suspended") },
        ])}
        {select(
          "process",
          processes.map(({ id, name }) => ({ value: id, label: name })),
        )}
      </Group>
      {page.items.length ? (
        <Table
          rows={page.items}
          keyOf={({ id }) => id}
          columns={[
            { title: t("titles.request"), cell: title },
            {
              title: t("requests.requester"),
              wide: true,
              cell: ({ requester }) => <Requester person={requester} />,
            },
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
                <Text c="dimmed">
                  <Age at={startedAt} />
                </Text>
              ),
            },
          ]}
        />
      ) : (
        <Card>
          <Empty
            icon={<IconListDetails />}
            title={t(isFiltered ? "common.noMatch" : "requests.empty")}
            text={t(isFiltered ? "common.noMatchText" : "requests.emptyText")}
          />
        </Card>
      )}
      <Pager next={page.next} />
    </Page>
  );
}
