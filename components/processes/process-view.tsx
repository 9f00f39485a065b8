"use client";

import { ActionIcon, Button, Group, Text } from "@mantine/core";
import { IconDownload, IconPlayerPlay } from "@tabler/icons-react";
import Link from "next/link";
import { useLocale, useTranslations } from "next-intl";
import { categoryName } from "@/common/catalogue.ts";
import { EditButton } from "@/components/design/edit-button.tsx";
import type { DraftList as Drafts } from "@/server/processes/drafts/list.ts";
import type { ProcessOverview } from "@/server/processes/overview.ts";
import common from "../common/common.module.css";
import { Notice } from "../common/notice.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { useNameOf } from "../common/person.tsx";
import { counted, Tag } from "../common/tag.tsx";
import { Time } from "../common/time.tsx";
import { DraftList } from "../design/draft-list.tsx";
import { AccessForm } from "./access-form.tsx";
import { Bindings } from "./bindings/bindings.tsx";
import { ProcessFindings } from "./process-findings.tsx";
import { ProcessMenu } from "./process-menu.tsx";
import classes from "./processes.module.css";
import { StartTimers } from "./start-timers.tsx";
import { Steps } from "./steps.tsx";

export function ProcessView({
  process,
  drafts,
  isAdmin,
}: {
  process: ProcessOverview;
  drafts: Drafts;
  isAdmin: boolean;
}) {
  const t = useTranslations();
  const { id, name, version, tenant, missingCalls, unbound, look } = process;
  const actions = (
    <>
      <ProcessMenu process={process} isAdmin={isAdmin} />
      <EditButton process={process} drafts={drafts} />
      {process.canStart && (
        <Button component={Link} href={`/new/${id}`} prefetch={false} leftSection={<IconPlayerPlay size={16} />}>
          {t("processes.start")}
        </Button>
      )}
    </>
  );
  const subtitle = [categoryName(look.category, useLocale()), t("common.version", { version }), tenant]
    .filter(Boolean)
    .join(" · ");
  return (
    <Page
      title={name}
      subtitle={subtitle}
      back={{ href: "/processes", label: t("titles.processes") }}
      actions={actions}
    >
      {process.suspended && (
        <Notice tone="amber">{t(process.archived ? "processes.archive.notice" : "processes.suspended")}</Notice>
      )}
      <StartTimers process={process} />
      {unbound.length > 0 && <Notice tone="amber">{t("processes.unbound", { names: unbound.join(", ") })}</Notice>}
      {missingCalls.length > 0 && (
        <Notice tone="amber">{t("processes.missingCalls", { keys: missingCalls.join(", ") })}</Notice>
      )}
      <ProcessFindings process={process} drafts={drafts} />
      <DraftList drafts={drafts} />
      {isAdmin && process.hostCode.length > 0 && <Bindings key={id} process={process} />}
      <Steps process={process} />
      <div className={classes.columns}>
        <Card title={t("access.title")}>
          <AccessForm key={id} process={process} />
        </Card>
        <Versions process={process} />
      </div>
    </Page>
  );
}

type Version = ProcessOverview["versions"]["items"][number];

function Versions({ process }: { process: ProcessOverview }) {
  const t = useTranslations();
  const nameOf = useNameOf();
  const changeIn = (change: Omit<Version, "version" | "at" | "by" | "running">) => {
    const { changedStep, changedBindings, settledFields, isDesigned, fileName } = change;
    if (changedStep) return t("processes.policyChanged", { step: changedStep });
    if (settledFields.length) return t("processes.fieldsSettled", { fields: settledFields.join(t("common.comma")) });
    if (changedBindings.length) return t("processes.bindingsChanged", { names: changedBindings.join(", ") });
    return isDesigned ? t("design.designed") : t("processes.uploaded", { file: fileName });
  };
  return (
    <Card title={t("processes.versions")}>
      <ol className={common.lines}>
        {process.versions.items.map(({ version, at, by, running, ...each }) => (
          <li key={version}>
            <div>
              <Group gap={8}>
                <Text fw={500}>{t("common.version", { version })}</Text>
                {version === process.version && <Tag tone="green">{t("processes.current")}</Tag>}
                {running > 0 && <Tag tone="blue">{t("processes.running", { count: counted(running) })}</Tag>}
              </Group>
              <Text fz={13}>{changeIn(each)}</Text>
              <Text c="dimmed" size="xs">
                {by && `${nameOf(by)} · `}
                <Time at={at} />
              </Text>
            </div>
            <Group gap={6} wrap="nowrap">
              {version !== process.version && (
                <Button
                  component={Link}
                  href={`/processes/${process.id}/compare?from=${version}`}
                  prefetch={false}
                  variant="default"
                  size="compact-sm"
                  h={28}
                  fz={12}
                  aria-label={t("compare.restoreVersion", { version })}
                >
                  {t("compare.open")}
                </Button>
              )}
              <ActionIcon
                component="a"
                href={`/processes/${process.id}/versions/${version}`}
                download
                variant="default"
                aria-label={t("processes.download", { version })}
              >
                <IconDownload size={16} />
              </ActionIcon>
            </Group>
          </li>
        ))}
      </ol>
      <Pager next={process.versions.next} />
      <details className={classes.folded} style={{ marginTop: 12 }}>
        <summary>{t("processes.forPrograms")}</summary>
        <Text fz={13}>{t("processes.key", { key: process.key })}</Text>
      </details>
    </Card>
  );
}
