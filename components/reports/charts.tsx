import { Anchor, Text } from "@mantine/core";
import Link from "next/link";
import { useFormatter, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { Report } from "@/server/reports/summary.ts";
import { useNameOf } from "../common/person.tsx";
import { Table } from "../common/table.tsx";
import { toneOf } from "../common/tag.tsx";
import { Age } from "../common/time.tsx";
import { useQuery } from "../common/use-query.ts";
import { ChartCard } from "./chart-card.tsx";
import { secondsIn, unitFor, useDuration } from "./use-duration.ts";

const fills = {
  blue: "brand.5",
  green: "var(--green-fill)",
  red: "var(--red-fill)",
  amber: "yellow.7",
  grey: "gray.5",
};

const bucketFormats = {
  day: { month: "short", day: "numeric" },
  week: { month: "short", day: "numeric" },
  month: { year: "numeric", month: "short" },
  year: { year: "numeric" },
} as const;

export function VolumeChart({ report: { volume } }: { report: Report }) {
  const t = useTranslations("reports.volume");
  const format = useFormatter();
  const data = volume.buckets.map((bucket) => ({
    ...bucket,
    label: format.dateTime(new Date(bucket.day), { ...bucketFormats[volume.unit], timeZone: "UTC" }),
  }));
  const sumOf = (name: "started" | "ended") => data.reduce((sum, bucket) => sum + bucket[name], 0);
  const [started, ended] = [sumOf("started"), sumOf("ended")];
  const series = [
    { name: "started", label: t("started"), color: fills.blue },
    { name: "ended", label: t("ended"), color: fills.grey },
  ];
  return (
    <ChartCard
      title={t("title")}
      note={t("note", { started: format.number(started), ended: format.number(ended) })}
      empty={!started && !ended && t("empty")}
      chart={{ data, series }}
      table={
        <Table
          rows={data}
          keyOf={({ day }) => day}
          columns={[
            { title: t(volume.unit), cell: ({ label }) => label },
            { title: t("started"), cell: (row) => format.number(row.started) },
            { title: t("ended"), cell: (row) => format.number(row.ended) },
          ]}
        />
      }
    />
  );
}

/** Leads to the requests behind a figure. */
function RequestsLink({ filters, children }: { filters: Record<string, string>; children: ReactNode }) {
  const process = useQuery().get("process");
  const href = `/requests?${new URLSearchParams({ ...filters, ...(process && { process }) })}`;
  return (
    <Anchor component={Link} href={href} prefetch={false}>
      {children}
    </Anchor>
  );
}

export function OutcomeChart({ report: { outcomes, period } }: { report: Report }) {
  const t = useTranslations("reports.outcomes");
  const words = useTranslations();
  const format = useFormatter();
  const durationOf = useDuration();
  const { from, until, zone } = period;
  const total = outcomes.reduce((sum, { count }) => sum + count, 0);
  const data = outcomes.map((row) => ({
    ...row,
    label: words(`statuses.${row.status}`),
    color: fills[toneOf[row.status]],
  }));
  return (
    <ChartCard
      title={t("title")}
      note={t("note")}
      empty={!total && t("empty")}
      chart={{
        data,
        h: 250,
        orientation: "vertical",
        series: [{ name: "count", label: t("count"), color: fills.blue }],
      }}
      table={
        <Table
          rows={data}
          keyOf={({ status }) => status}
          columns={[
            {
              title: words("requests.status"),
              cell: ({ status, label }) => <RequestsLink filters={{ status, from, until, zone }}>{label}</RequestsLink>,
            },
            { title: t("count"), cell: ({ count }) => format.number(count) },
            { title: t("share"), cell: ({ count }) => format.number(count / total, { style: "percent" }) },
            {
              title: t("median"),
              cell: ({ medianSeconds }) => (medianSeconds === null ? "—" : durationOf(medianSeconds)),
            },
          ]}
        />
      }
    />
  );
}

export function StepChart({ report: { steps } }: { report: Report }) {
  const t = useTranslations("reports.steps");
  const stepTitle = useTranslations("operations.columns")("step");
  const format = useFormatter();
  const durationOf = useDuration();
  const unit = unitFor(steps[0]?.medianSeconds ?? 0);
  const hasSeveral = steps.some(({ process }) => process !== steps[0]?.process);
  const data = steps.map((row, rank) => ({
    ...row,
    rank,
    label: hasSeveral ? `${row.name}\n${row.process}` : row.name,
    median: row.medianSeconds / secondsIn(unit),
  }));
  const stepOf = ({ name, process }: (typeof data)[number]) => (
    <>
      {name}
      <Text c="dimmed" fz={12}>
        {process}
      </Text>
    </>
  );
  return (
    <ChartCard
      title={t("title")}
      note={t("note")}
      empty={!data.length && t("empty")}
      chart={{
        data,
        orientation: "vertical",
        series: [{ name: "median", label: t("median"), color: fills.blue }],
        valueFormatter: (value) => durationOf(value * secondsIn(unit), unit),
      }}
      table={
        <Table
          rows={data}
          keyOf={({ rank }) => String(rank)}
          columns={[
            { title: stepTitle, cell: stepOf },
            { title: t("visits"), cell: ({ visits }) => format.number(visits) },
            { title: t("median"), cell: ({ medianSeconds }) => durationOf(medianSeconds) },
            { title: t("p90"), cell: ({ p90Seconds }) => durationOf(p90Seconds) },
          ]}
        />
      }
    />
  );
}

export function BacklogChart({ report: { backlog } }: { report: Report }) {
  const t = useTranslations("reports.backlog");
  const format = useFormatter();
  const nameOf = useNameOf();
  const data = backlog.map((row) => ({
    ...row,
    label: row.person ? nameOf(row.person) : t("nobody"),
    inTime: row.open - row.overdue,
  }));
  const series = [
    { name: "inTime", label: t("inTime"), color: fills.blue },
    { name: "overdue", label: t("overdue"), color: fills.amber },
  ];
  return (
    <ChartCard
      title={t("title")}
      note={t("note")}
      empty={!data.length && t("empty")}
      chart={{ data, series, orientation: "vertical", type: "stacked" }}
      table={
        <Table
          rows={data}
          keyOf={({ person }) => person?.id ?? ""}
          columns={[
            {
              title: t("person"),
              cell: ({ person, label }) =>
                person ? <RequestsLink filters={{ holder: person.id }}>{label}</RequestsLink> : label,
            },
            { title: t("open"), cell: ({ open }) => format.number(open) },
            { title: t("overdue"), cell: ({ overdue }) => format.number(overdue) },
            { title: t("oldest"), cell: ({ oldest }) => <Age at={oldest} /> },
          ]}
        />
      }
    />
  );
}
