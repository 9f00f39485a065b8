"use client";

import { Group, Text } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import type { Activity, ElementActivity } from "@/server/monitoring/activity.ts";
import type { PlaceState } from "@/server/requests/lists/conditions.ts";
import { Diagram } from "../common/diagram.tsx";
import { Card } from "../common/page.tsx";
import { Table } from "../common/table.tsx";
import { Tag } from "../common/tag.tsx";
import classes from "./monitoring.module.css";

const tones = { waiting: "blue", overdue: "amber", failed: "red" } as const;
const states = Object.keys(tones) as PlaceState[];

export function ActivityView({ activity: { processId, name, version, elements, diagram } }: { activity: Activity }) {
  const t = useTranslations("operations");
  const stepOf = (element: ElementActivity) => element.name ?? t("unnamed");
  const count = (element: ElementActivity, at: PlaceState) =>
    element[at] > 0 && (
      <Link
        key={at}
        href={`/requests?${new URLSearchParams({ process: processId, element: element.elementId, at })}`}
        prefetch={false}
        className={classes.count}
        data-tone={tones[at]}
        aria-label={t(`counts.${at}`, { count: element[at], step: stepOf(element) })}
      >
        {element[at]}
      </Link>
    );
  const badges = elements.map((element) => ({
    elementId: element.elementId,
    content: <div className={classes.badges}>{states.map((at) => count(element, at))}</div>,
  }));
  const legend = (
    <Group gap={4} justify="flex-end">
      {states.map((at) => (
        <Tag key={at} tone={tones[at]}>
          {t(`places.${at}`)}
        </Tag>
      ))}
    </Group>
  );
  const step = (element: ElementActivity) => (
    <>
      {stepOf(element)} {!element.isCurrent && <Tag tone="grey">{t("olderVersion")}</Tag>}
    </>
  );
  const active = elements.map(({ elementId }) => elementId);
  return (
    <>
      <Card title={name} aside={legend}>
        <Text c="dimmed">{elements.length ? t("diagramNote", { version }) : t("empty.activity")}</Text>
        {diagram && <Diagram diagram={diagram} path={{ passed: active, active, rejected: [] }} badges={badges} />}
      </Card>
      {elements.length > 0 && (
        <Table
          rows={elements}
          keyOf={({ elementId }) => elementId}
          columns={[
            { title: t("columns.step"), cell: step },
            ...states.map((at) => ({ title: t(`places.${at}`), cell: (row: ElementActivity) => count(row, at) || 0 })),
          ]}
        />
      )}
    </>
  );
}
