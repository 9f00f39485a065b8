"use client";

import { Button, Group, Text } from "@mantine/core";
import { IconDownload, IconSearchOff, IconShieldCheck } from "@tabler/icons-react";
import { useSearchParams } from "next/navigation";
import { useLocale, useTranslations } from "next-intl";
import { useState } from "react";
import { auditActions } from "@/common/audit-actions.ts";
import { actorText, auditKinds, changeLines, pairsText } from "@/common/audit-text.ts";
import type { EntryView } from "@/server/directory/audit-views.ts";
import type { Page as Rows } from "@/server/platform/paging.ts";
import { Empty } from "../common/empty.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { Person } from "../common/person.tsx";
import { Search } from "../common/search.tsx";
import { Table } from "../common/table.tsx";
import { Time } from "../common/time.tsx";
import { useQuery } from "../common/use-query.ts";
import { DayFilters } from "../monitoring/day-filters.tsx";
import { FilterSelect } from "../monitoring/filter-select.tsx";
import { CheckDialog } from "./check-dialog.tsx";

export function AuditLogView({ page, ownTenant }: { page: Rows<EntryView>; ownTenant: string }) {
  const t = useTranslations();
  const query = useQuery();
  const [isChecking, setChecking] = useState(false);
  const { after: _, ...filters } = Object.fromEntries(useSearchParams());
  const exported = new URLSearchParams({ ...filters, language: useLocale() });
  const actions = auditKinds.flatMap((kind) => [
    { value: kind, label: t(`audit.kinds.${kind}`) },
    ...auditActions
      .filter((action) => action.startsWith(`${kind}.`))
      .map((action) => ({ value: action, label: `\u2003${t(`audit.actions.${action}`)}` })),
  ]);

  const who = ({ actor, at }: EntryView) => (
    <>
      {actor?.known || actor?.deactivated || actor?.program ? <Person person={actor} /> : actorText(t, actor)}
      <Text c="dimmed" fz={13} miw="7.75em" w="max-content" maw="24vw" style={{ textWrap: "balance" }}>
        <Time at={at} />
      </Text>
    </>
  );
  const what = (entry: EntryView) => {
    const { action, name, subject, tenant, details } = entry;
    const hasReadableId = !/^(department|webhook|calendar|server)\./.test(action) && name !== subject;
    const isIdNeeded = !name || /^(person|service-account)\./.test(action);
    const about = [name, hasReadableId && isIdNeeded && subject, tenant !== ownTenant && tenant]
      .filter(Boolean)
      .join(" · ");
    return (
      <div style={{ overflowWrap: "anywhere" }}>
        <Text>
          <Text span fw={500} mr={8}>
            {t(`audit.actions.${action}`)}
          </Text>
          {about}
        </Text>
        <Text c="dimmed" fz={13}>
          {[...changeLines(t, entry), pairsText(t, details, entry.names)].filter(Boolean).join(" · ")}
        </Text>
      </div>
    );
  };
  return (
    <Page
      title={t("titles.audit-log")}
      subtitle={t("audit.subtitle")}
      actions={
        <>
          <Button variant="default" leftSection={<IconShieldCheck size={16} />} onClick={() => setChecking(true)}>
            {t("audit.check.open")}
          </Button>
          <Button
            component="a"
            href={`/audit-log/export?${exported}`}
            variant="default"
            leftSection={<IconDownload size={16} />}
          >
            {t("reports.export")}
          </Button>
        </>
      }
    >
      <Group gap="xs" align="flex-end">
        <Search placeholder={t("audit.search")} flex="3 1 15rem" />
        <FilterSelect name="action" label={t("audit.columns.action")} any={t("audit.anyAction")} options={actions} />
        <DayFilters
          value={{ from: query.get("from") ?? "", until: query.get("until") ?? "" }}
          labels={{ from: t("audit.fields.from"), until: t("audit.fields.until") }}
          onChange={(days) => query.filter({ ...days })}
        />
      </Group>
      {page.items.length ? (
        <Table
          rows={page.items}
          keyOf={({ id }) => id}
          columns={[
            { title: t("audit.columns.actor"), cell: who },
            { title: t("audit.columns.action"), cell: what },
          ]}
        />
      ) : (
        <Card>
          <Empty icon={<IconSearchOff />} title={t("common.noMatch")} text={t("common.noMatchText")} />
        </Card>
      )}
      <Pager next={page.next} />
      {isChecking && <CheckDialog onClose={() => setChecking(false)} />}
    </Page>
  );
}
