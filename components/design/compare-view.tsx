"use client";

import { Button, Group, NativeSelect } from "@mantine/core";
import { IconHistory } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { Comparison } from "@/server/processes/compare/compare.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Card, Page } from "../common/page.tsx";
import { useQuery } from "../common/use-query.ts";
import { Differences } from "./differences.tsx";
import { useNewDraft } from "./use-new-draft.ts";

export function CompareView({ comparison: { process, versions, from, to, differences } }: { comparison: Comparison }) {
  const t = useTranslations();
  const query = useQuery();
  const restoring = useNewDraft();
  const data = versions.map((version) => ({ value: String(version), label: t("common.version", { version }) }));
  const choice = (name: "from" | "to", value: number) => (
    <NativeSelect
      label={t(`compare.${name}`)}
      data={data}
      value={value}
      onChange={({ target }) => query.filter({ from: String(from), to: String(to), [name]: target.value })}
    />
  );
  const restore = from !== versions[0] && (
    <Button
      variant="default"
      leftSection={<IconHistory size={16} />}
      loading={restoring.isBusy}
      onClick={() => restoring.begin({ processId: process.id, version: from })}
    >
      {t("compare.restore", { version: from })}
    </Button>
  );
  return (
    <Page
      title={t("compare.heading")}
      back={{ href: `/processes/${process.id}`, label: process.name }}
      actions={restore}
      narrow
    >
      <FailureNotice failure={restoring.failure} />
      <Card>
        <Group grow mb="md">
          {choice("from", from)}
          {choice("to", to)}
        </Group>
        <Differences differences={differences} />
      </Card>
    </Page>
  );
}
