import { Button, NativeSelect, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { type Column, importColumns, joinedColumns } from "@/common/import-columns.ts";
import type { ColumnSummary, ImportSummary } from "@/server/directory/import/summary.ts";
import { Notice } from "../common/notice.tsx";
import { Card } from "../common/page.tsx";
import classes from "./directory.module.css";

/** By a column's letter. */
export type ColumnChoices = Record<string, Column | "none">;
export type StatusChoices = Map<string, "active" | "deactivated">;

interface ColumnsProps {
  summary: ImportSummary;
  choices: ColumnChoices;
  onChange(choices: ColumnChoices): void;
}

/** What each of the file's columns is read as. Those that are not read are named, and listed when asked for. */
export function ColumnMatching({ summary: { columns, problems, isKeyedByEmail }, choices, onChange }: ColumnsProps) {
  const t = useTranslations();
  const [showsAll, setShowsAll] = useState(false);
  const needsAll = problems.some(({ code }) =>
    ["no-header", "no-name-column", "half-name", "repeated-column"].includes(code),
  );
  const isListed = ({ letter, field, mayBe }: ColumnSummary) =>
    showsAll || needsAll || field || mayBe || letter in choices;
  const titleOf = ({ letter, title }: ColumnSummary) => title || t("import.untitled", { letter });
  const unlisted = columns.filter((column) => !isListed(column));

  const choose = (letter: string, field: Column | "none") => {
    const canBeShared = field === "none" || joinedColumns.includes(field);
    const others = Object.entries(choices).filter(([, chosen]) => canBeShared || chosen !== field);
    onChange({ ...Object.fromEntries(others), [letter]: field });
  };
  const options = [
    { value: "none", label: t("import.leftOut") },
    ...importColumns.map((value) => ({ value, label: t(`import.columns.${value}`) })),
  ];
  return (
    <Card title={t("import.matching")}>
      <ul className={classes.matches}>
        {columns.filter(isListed).map((column) => {
          const { letter, field, mayBe, examples } = column;
          const value = choices[letter] ?? field ?? (mayBe ? "" : "none");
          return (
            <li key={letter}>
              <NativeSelect
                label={titleOf(column)}
                description={examples.join(t("common.comma")) || "—"}
                descriptionProps={{ className: classes.examples }}
                error={!value && mayBe && t("import.mayBe", { column: t(`import.columns.${mayBe}`) })}
                value={value}
                data={value ? options : [{ value, label: t("common.choose") }, ...options]}
                onChange={(event) => choose(letter, event.target.value as Column | "none")}
              />
            </li>
          );
        })}
      </ul>
      <div className={classes.notes}>
        {isKeyedByEmail && <Notice tone="blue">{t("import.keyedByEmail")}</Notice>}
        {unlisted.length > 0 && (
          <Notice
            tone="grey"
            action={
              <Button variant="default" size="xs" flex="none" onClick={() => setShowsAll(true)}>
                {t("import.matchThem")}
              </Button>
            }
          >
            {t("import.ignoredColumns", { names: unlisted.map(titleOf).join(t("common.comma")) })}
          </Notice>
        )}
      </div>
    </Card>
  );
}

interface StatusesProps {
  statuses: ImportSummary["statuses"];
  choices: StatusChoices;
  onChange(choices: StatusChoices): void;
}

export function StatusMatching({ statuses, choices, onChange }: StatusesProps) {
  const t = useTranslations();
  const options = (["active", "deactivated"] as const).map((value) => ({
    value,
    label: t(`import.meanings.${value}`),
  }));
  // In an order that a choice does not change.
  const ordered = statuses.toSorted((a, b) => b.people - a.people || a.value.localeCompare(b.value));
  return (
    <Card title={t("import.statuses")}>
      <Text c="dimmed" mb="sm">
        {t("import.statusesHelp")}
      </Text>
      <ul className={classes.matches}>
        {ordered.map(({ value: word, people, active }) => {
          const known = active ? "active" : "deactivated";
          const value = choices.get(word) ?? (active === null ? "" : known);
          return (
            <li key={word}>
              <NativeSelect
                label={word}
                description={t("import.peopleCount", { count: people })}
                error={!value && t("import.unknownStatus")}
                value={value}
                data={value ? options : [{ value, label: t("common.choose") }, ...options]}
                onChange={(event) => onChange(new Map(choices).set(word, event.target.value as typeof known))}
              />
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
