import { Button, Group, Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { Fragment, type ReactNode, useState } from "react";
import type { ImportProblem } from "@/server/directory/import/problems.ts";
import type { FieldChange, ImportSummary, PersonChange } from "@/server/directory/import/summary.ts";
import type { Role } from "@/server/platform/access.ts";
import common from "../common/common.module.css";
import { Notice } from "../common/notice.tsx";
import { Card } from "../common/page.tsx";
import { Tag } from "../common/tag.tsx";
import classes from "./directory.module.css";

const mostNamed = 30;
const mostRowsNamed = 3;
const linesAtOnce = 50;

/** `children` is the button that imports, shown once there is something to import. */
export function ImportPreview({ summary, children }: { summary: ImportSummary; children: ReactNode }) {
  const t = useTranslations();
  const { problems, changes, unchanged } = summary;
  const sentenceOf = ({ code, value, message }: ImportProblem) => t(`import.problems.${code}`, { value, message });
  // These are asked where they are answered: at their column, and at their status.
  const isAsked = ({ code, value }: ImportProblem) =>
    code === "unmatched-column" || (code === "bad-active" && summary.statuses.some((status) => status.value === value));
  const errors = problems.filter((problem) => !isAsked(problem));
  const ofFile = errors.find(({ row, code }) => row === null || code === "repeated-column");
  if (ofFile) return <Notice tone="red">{sentenceOf(ofFile)}</Notice>;
  const isBlocked = problems.length > 0;
  const rowsOf = ({ row, rows }: ImportProblem) =>
    rows.length > mostRowsNamed
      ? t("import.manyRows", { count: rows.length, row: String(row) })
      : t("import.rows", { count: rows.length, rows: rows.join(t("common.comma")) });

  const added = changes.filter(({ isNew }) => isNew).length;
  const becoming = (wanted: FieldChange["field"], value: string) =>
    changes
      .filter(({ fields }) => fields.some(({ field, to }) => field === wanted && to === value))
      .map(({ name }) => name);
  const listed = (all: string[]) => {
    const more = all.length > mostNamed ? [t("common.andMore", { count: all.length - mostNamed })] : [];
    return [...all.slice(0, mostNamed), ...more].join(t("common.comma"));
  };
  const notes = {
    deactivated: becoming("active", "no"),
    admins: becoming("role", "admin"),
    newDepartments: summary.newDepartments,
    newGroups: summary.newGroups,
    newHeads: summary.newHeads.map((head) => t("import.headOf", head)),
    twins: summary.twins.map((twin) => t("import.twin", twin)),
    skippedRows: summary.skippedRows.map(({ row, text }) => t("import.skippedRow", { row: String(row), text })),
  };
  return (
    <>
      {problems.some(isAsked) && <Notice tone="amber">{t("import.choicesLeft")}</Notice>}
      {errors.length > 0 && (
        <Card title={t("import.problemsTitle")}>
          <Notice tone="red">{t("import.badRows", { count: new Set(errors.flatMap(({ rows }) => rows)).size })}</Notice>
          <Lines items={errors} keyOf={({ row, code, value }) => `${row} ${code} ${value}`}>
            {(problem) => (
              <>
                <Text fw={500} flex="none" w={112}>
                  {rowsOf(problem)}
                </Text>
                <Text flex={1} style={{ overflowWrap: "anywhere" }}>
                  {sentenceOf(problem)}
                </Text>
              </>
            )}
          </Lines>
        </Card>
      )}
      {(!isBlocked || changes.length > 0) && (
        <Card
          title={t(errors.length ? "import.otherRows" : "import.preview")}
          aside={!isBlocked && changes.length > 0 && children}
        >
          <Stack gap={8}>
            <Text>
              {changes.length
                ? t("import.counts", { added, changed: changes.length - added, unchanged })
                : t("import.nothing", { unchanged })}
            </Text>
            {(Object.keys(notes) as (keyof typeof notes)[])
              .filter((kind) => notes[kind].length > 0)
              .map((kind) => (
                <Notice key={kind} tone={kind.startsWith("new") ? "blue" : "amber"}>
                  {t(`import.${kind}`, { names: listed(notes[kind]) })}
                </Notice>
              ))}
          </Stack>
          <Lines items={changes} keyOf={({ id }) => id}>
            {(change) => <Change {...change} />}
          </Lines>
        </Card>
      )}
    </>
  );
}

function Lines<Item>(props: { items: Item[]; keyOf(item: Item): string; children(item: Item): ReactNode }) {
  const t = useTranslations("import");
  const [shown, setShown] = useState(linesAtOnce);
  const { items, keyOf, children } = props;
  if (!items.length) return null;
  return (
    <>
      <ul className={common.lines} style={{ marginTop: 12 }}>
        {items.slice(0, shown).map((item) => (
          <li key={keyOf(item)}>{children(item)}</li>
        ))}
      </ul>
      {items.length > shown && (
        <Button variant="default" size="xs" mt="sm" onClick={() => setShown(shown * 4)}>
          {t("showMore", { count: items.length - shown })}
        </Button>
      )}
    </>
  );
}

function Change({ row, id, name, isNew, fields }: PersonChange) {
  const t = useTranslations();
  const read = (field: FieldChange["field"], value: string) => {
    if (field === "role") return t(`roles.${value as Role}`);
    return field === "active" || field === "head" ? t(`common.${value as "yes" | "no"}`) : value;
  };
  return (
    <div className={classes.change}>
      <div>
        <Group gap={8}>
          <Text fw={500}>{name}</Text>
          <Tag tone={isNew ? "green" : "blue"}>{t(isNew ? "import.new" : "import.changed")}</Tag>
        </Group>
        <Text c="dimmed" size="xs">
          {id} · {t("import.row", { row: String(row) })}
        </Text>
      </div>
      <dl className={classes.fields}>
        {fields.map(({ field, from, to }) => (
          <Fragment key={field}>
            <dt>{t(`import.columns.${field}`)}</dt>
            <dd>
              {!isNew && from && (
                <>
                  <del>{read(field, from)}</del> →{" "}
                </>
              )}
              {read(field, to) || t("import.cleared")}
            </dd>
          </Fragment>
        ))}
      </dl>
    </div>
  );
}
