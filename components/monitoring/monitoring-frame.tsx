"use client";

import { Group } from "@mantine/core";
import { IconSitemap } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { ProblemCounts } from "@/server/monitoring/items.ts";
import type { ItemKind, View } from "@/server/monitoring/sources.ts";
import { Empty } from "../common/empty.tsx";
import { Card, Page } from "../common/page.tsx";
import { Count } from "../common/tag.tsx";
import { useQuery } from "../common/use-query.ts";
import { FilterSelect, ProcessFilter, type ProcessName } from "./filter-select.tsx";
import classes from "./monitoring.module.css";

export type Tab = View | "diagram" | "log";

const tones = { stuck: "amber", overdue: "amber", failed: "red", suspended: "grey" } as const;
const tabs: Tab[] = ["stuck", "overdue", "failed", "suspended", "diagram", "work", "log"];
const workKinds: ItemKind[] = [
  "job",
  "timer",
  "deadline",
  "reminder",
  "external-task",
  "start-timer",
  "process-job",
  "mail",
  "webhook",
  "fan-out",
];
const states = ["waiting", "running", "retrying", "failed"] as const;

interface FrameProps {
  tab: Tab;
  counts: ProblemCounts;
  processes: ProcessName[];
  /** The process whose diagram is shown. */
  drawn?: string;
  children: ReactNode;
}

export function MonitoringFrame({ tab, counts, processes, drawn, children }: FrameProps) {
  const t = useTranslations("operations");
  const title = useTranslations("titles")("operations");
  const query = useQuery();
  const isCounted = (each: Tab): each is keyof ProblemCounts => each in counts;
  const kinds = workKinds.map((value) => ({ value, label: t(`kinds.${value}`) }));
  return (
    <Page title={title} subtitle={t("subtitle")}>
      <nav className={classes.tabs} aria-label={title}>
        {tabs.map((each) => (
          <Link
            key={each}
            href={query.href({ view: each, kind: null, state: null, after: null })}
            prefetch={false}
            aria-current={each === tab ? "page" : undefined}
          >
            {t(`views.${each}`)}
            {isCounted(each) && <Count value={counts[each]} tone={tones[each]} />}
          </Link>
        ))}
      </nav>
      <Group gap="xs">
        <ProcessFilter processes={processes} {...(drawn && { any: undefined, value: drawn })} />
        {(tab === "work" || tab === "failed") && (
          <FilterSelect name="kind" label={t("kind")} any={t("anyKind")} options={kinds} />
        )}
        {tab === "work" && (
          <FilterSelect
            name="state"
            label={t("state")}
            any={t("anyState")}
            options={states.map((value) => ({ value, label: t(`states.${value}`) }))}
          />
        )}
      </Group>
      {children ?? (
        <Card>
          <Empty icon={<IconSitemap />} title={t("empty.diagram")} text={t("empty.diagramText")} />
        </Card>
      )}
    </Page>
  );
}
