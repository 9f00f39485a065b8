import { Text, UnstyledButton } from "@mantine/core";
import { IconArrowDown, IconArrowsSort, IconArrowUp } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { ListField } from "@/server/requests/lists/table/fields.ts";
import type { TableRow } from "@/server/requests/lists/table/rows.ts";
import type { OwnColumn, RequestTable } from "@/server/requests/lists/table/table.ts";
import { Requester, useNameOf } from "../common/person.tsx";
import type { Column } from "../common/table.tsx";
import { Time } from "../common/time.tsx";
import { useQuery } from "../common/use-query.ts";
import { RequestTitle } from "../monitoring/request-title.tsx";
import { RequestStatus, useWaitingAt } from "../request/status.tsx";
import { useValueText } from "../request/values.tsx";
import classes from "./table.module.css";

export const sortableColumns = ["number", "requester", "department", "status", "started", "ended"] as const;

export const canSum = ({ kind }: ListField) => kind === "number" || kind === "days";

/** The name of a column, whether it is a field or one that every request has. */
export function useColumnName({ fields }: RequestTable): (key: string) => string {
  const t = useTranslations("table");
  return (key) => {
    const field = fields.find((each) => each.key === key);
    if (!field) return t(`columns.${key as OwnColumn}`);
    return field.lastVersion ? t("untilVersion", { label: field.label, version: field.lastVersion }) : field.label;
  };
}

function SortButton({ table, by, children }: { table: RequestTable; by: string; children: ReactNode }) {
  const query = useQuery();
  const isSorted = table.sort === by;
  const kind = table.fields.find(({ key }) => key === by)?.kind ?? by;
  // People look first for the largest and the latest, and for names from A.
  const first = ["number", "date", "days", "items", "started", "ended"].includes(kind) ? "desc" : "asc";
  const order = isSorted ? (table.order === "asc" ? "desc" : "asc") : first;
  const Icon = isSorted ? (table.order === "asc" ? IconArrowUp : IconArrowDown) : IconArrowsSort;
  return (
    <UnstyledButton
      className={classes.sort}
      data-sorted={isSorted || undefined}
      onClick={() => query.filter({ sort: by, order })}
    >
      {children}
      <Icon size={13} />
    </UnstyledButton>
  );
}

export function useColumns(table: RequestTable): [Column<TableRow>, ...Column<TableRow>[]] {
  const t = useTranslations();
  const textOf = useValueText();
  const waitingAt = useWaitingAt();
  const nameOf = useNameOf();
  const columnName = useColumnName(table);
  const fields = table.fields.filter(({ key }) => table.columns.includes(key));
  const labelled = (label: string, text: string) => t("inbox.label", { label }) + text;

  const column = (key: string, cell: Column<TableRow>["cell"], more?: Partial<Column<TableRow>>): Column<TableRow> => {
    const title = more?.title ?? columnName(key);
    const sorted = table.order === "asc" ? "ascending" : "descending";
    const header = (
      <SortButton table={table} by={key}>
        {title}
      </SortButton>
    );
    return { key, title, cell, wide: true, header, sorted: table.sort === key ? sorted : undefined, ...more };
  };
  const dimmed = (text: ReactNode, className?: string) => (
    <Text c="dimmed" fz={13} className={className} suppressHydrationWarning>
      {text}
    </Text>
  );
  const title = (row: TableRow) => (
    <div className={classes.title}>
      <RequestTitle {...row} />
      {table.columns.includes("summary") &&
        dimmed(row.summary.map(({ label, value }) => labelled(label, textOf(value))).join(" · "), classes.summary)}
      {/* A phone has no room for columns, so they follow the title. */}
      <div className={classes.narrow}>
        {dimmed(
          fields
            .flatMap(({ key, label }) => {
              const value = row.values[key];
              return value && value.kind !== "empty" ? labelled(label, textOf(value)) : [];
            })
            .join(" · "),
        )}
        {dimmed(
          <>
            {[row.requester && nameOf(row.requester), row.department].flatMap((text) => (text ? `${text} · ` : []))}
            <Time at={row.startedAt} />
          </>,
        )}
      </div>
    </div>
  );
  const own: Record<Exclude<OwnColumn, "summary">, Column<TableRow>> = {
    requester: column("requester", ({ requester }) => (
      <span className={classes.requester}>
        <Requester person={requester} />
      </span>
    )),
    department: column("department", ({ department }) => <span className={classes.text}>{department}</span>),
    status: column("status", (row) => <RequestStatus request={row} />, { wide: false }),
    waiting: column(
      "waiting",
      (row) => (
        <span className={classes.text} suppressHydrationWarning>
          {waitingAt(row)}
        </span>
      ),
      { header: undefined },
    ),
    started: column("started", ({ startedAt }) => dimmed(<Time at={startedAt} />, classes.moment)),
    ended: column("ended", ({ endedAt }) => endedAt && dimmed(<Time at={endedAt} />, classes.moment)),
  };
  const valueColumn = ({ key, kind }: ListField) =>
    column(
      key,
      ({ values: { [key]: value = { kind: "empty" } as const } }) => (
        <span
          className={value.kind === "text" ? classes.text : classes.value}
          data-kind={value.kind}
          suppressHydrationWarning
        >
          {textOf(value)}
        </span>
      ),
      { isNumber: kind === "number" },
    );
  return [
    column("number", title, { title: t("titles.request"), wide: false }),
    ...fields.map(valueColumn),
    ...Object.entries(own).flatMap(([key, each]) => (table.columns.includes(key) ? each : [])),
  ];
}
