import { NativeSelect, Text } from "@mantine/core";
import { useFormatter, useTranslations } from "next-intl";
import type { Status } from "@/engine/host.ts";
import type { RequestTable } from "@/server/requests/lists/table/table.ts";
import type { Sum, Totals } from "@/server/requests/lists/table/totals.ts";
import { Table } from "../common/table.tsx";
import { useQuery } from "../common/use-query.ts";
import { useValueText } from "../request/values.tsx";
import { useSums } from "./column-menu.tsx";
import { useColumnName } from "./columns.tsx";
import classes from "./table.module.css";
import { useTotals } from "./use-totals.ts";

function useSumText({ fields }: RequestTable): (sum: Sum | undefined) => string {
  const t = useTranslations("forms");
  const textOf = useValueText();
  return (sum) => {
    const isDays = fields.find(({ key }) => key === sum?.field)?.kind === "days";
    const amounts = sum?.amounts.map(({ sum: digits, currency }) =>
      isDays
        ? t("days", { count: Number(digits) })
        : textOf({ kind: "number", digits, money: Boolean(currency), currency: currency ?? undefined }),
    );
    return amounts?.join(" + ") || "—";
  };
}

/** The count and the sums of all pages. They arrive after the rows, which do not wait for them. */
export function TotalsBar({ table, filters }: { table: RequestTable; filters: Record<string, string> }) {
  const t = useTranslations("table");
  const query = useQuery();
  const columnName = useColumnName(table);
  const sumText = useSumText(table);
  const sums = useSums(table);
  const groupings = [
    ...["status", "department", "requester", "started", ...(filters.process ? [] : ["process"])],
    ...table.fields.flatMap(({ key, canGroup }) => (canGroup ? key : [])),
  ];
  const by = groupings.find((key) => key === query.get("by"));
  const totals = useTotals(`${new URLSearchParams({ ...filters, sums: sums.join(), ...(by && { by }) })}`, table.items);
  const known = totals === "failed" ? undefined : totals;
  const linesOf = (key: string) => table.fields.find((field) => field.key === key)?.lines;
  const isOfSomeLines = (key: string) => linesOf(key) && Object.keys(table.where).map(linesOf).includes(linesOf(key));
  const sumName = (key: string) =>
    isOfSomeLines(key) ? t("ofSomeLines", { label: columnName(key) }) : columnName(key);
  const notes = (known?.sums ?? []).flatMap(({ field, skipped }) =>
    skipped ? t("skipped", { count: skipped, label: columnName(field) }) : [],
  );
  if (known?.sums.some(({ amounts }) => amounts.length) && !filters.status && by !== "status")
    notes.unshift(t("anyStatus"));
  return (
    <section className={classes.totals} aria-label={t("totals")}>
      <div className={classes.figures}>
        <div role="status" className={classes.sums}>
          {known ? (
            <b>{t("count", { count: known.count })}</b>
          ) : (
            <Text c="dimmed">{t(totals ? "uncounted" : "counting")}</Text>
          )}
          {known?.sums.map((sum) => (
            <span key={sum.field}>
              <Text span c="dimmed">
                {sumName(sum.field)}
              </Text>{" "}
              <b>{sumText(sum)}</b>
            </span>
          ))}
          {notes.length > 0 && (
            <Text span c="dimmed" fz={12}>
              {notes.join(" ")}
            </Text>
          )}
        </div>
        <NativeSelect
          size="xs"
          aria-label={t("subtotals")}
          value={by ?? ""}
          data={[
            { value: "", label: t("noSubtotals") },
            ...groupings.map((value) => ({ value, label: t("subtotalsBy", { column: columnName(value) }) })),
          ]}
          onChange={({ target }) => query.replace({ by: target.value })}
        />
      </div>
      {by && known && <Subtotals {...{ table, by, sumName }} totals={known} />}
    </section>
  );
}

interface SubtotalsProps {
  table: RequestTable;
  by: string;
  totals: Totals;
  sumName(key: string): string;
}

type Group = Totals["groups"][number];

function Subtotals({ table, by, totals: { groups, hasMoreGroups }, sumName }: SubtotalsProps) {
  const t = useTranslations();
  const format = useFormatter();
  const columnName = useColumnName(table);
  const sumText = useSumText(table);
  const kind = table.fields.find(({ key }) => key === by)?.kind ?? by;
  function nameOf({ value, label }: Group): string {
    if (value === null) return t("table.noValue");
    if (kind === "status") return t(`statuses.${value as Status}`);
    if (kind === "yes-or-no" && ["true", "false"].includes(value))
      return t(value === "true" ? "common.yes" : "common.no");
    const month = new Date(`${value}-01`);
    const isMonth = ["started", "date", "days"].includes(kind) && !Number.isNaN(month.getTime());
    return isMonth ? format.dateTime(month, { year: "numeric", month: "long", timeZone: "UTC" }) : (label ?? value);
  }
  const sumColumn = ({ field }: Sum, index: number) => ({
    key: field,
    title: sumName(field),
    isNumber: true,
    cell: ({ sums }: Group) => sumText(sums[index]),
  });
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else that takes the focus */}
      <section className={classes.subtotals} tabIndex={0} aria-label={t("table.subtotals")}>
        <Table
          dense
          rows={groups}
          keyOf={({ value }) => value ?? ""}
          columns={[
            { key: "group", title: columnName(by), cell: nameOf },
            { key: "count", title: t("table.requests"), isNumber: true, cell: ({ count }) => format.number(count) },
            ...(groups[0]?.sums ?? []).map(sumColumn),
          ]}
        />
      </section>
      {hasMoreGroups && (
        <Text c="dimmed" fz={12}>
          {t("table.moreGroups", { count: groups.length })}
        </Text>
      )}
    </>
  );
}
