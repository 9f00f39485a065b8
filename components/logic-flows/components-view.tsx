"use client";

import { Checkbox } from "@mantine/core";
import { IconPuzzle } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { ComponentsOfRequest } from "@/server/requests/views/component-runs.ts";
import { Empty } from "../common/empty.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { useQuery } from "../common/use-query.ts";
import { ComponentRunList } from "./component-run-list.tsx";

export function ComponentsView({ request: { id, title, number, items, next } }: { request: ComponentsOfRequest }) {
  const t = useTranslations("flows.components");
  const query = useQuery();
  const isFiltered = query.get("status") === "failed";
  const filter = (
    <Checkbox
      label={t("onlyFailed")}
      checked={isFiltered}
      onChange={(event) => query.filter({ status: event.target.checked ? "failed" : null })}
    />
  );
  return (
    <Page
      title={useTranslations("titles")("components")}
      back={{ href: `/requests/${id}`, label: `${title} #${number}` }}
      actions={filter}
    >
      <Card>
        {items.length ? (
          <ComponentRunList runs={items} />
        ) : (
          <Empty icon={<IconPuzzle />} title={t(isFiltered ? "noneFailed" : "none")} />
        )}
      </Card>
      <Pager next={next} />
    </Page>
  );
}
