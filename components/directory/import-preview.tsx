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
const linesAtOnce = 50;

/** `children` is the button that imports, shown once there is something to import. */
export function ImportPreview({ summary, children }: { summary: ImportSummary; children: ReactNode }) {
  const t = useTranslations();
  const { problems, changes, unchanged } = summary;
  const sentenceOf = ({ code, value, message }: ImportProblem) => t(`import.problems.${code}`, { value, message });
  const [first] = problems;
  if (first?.row === null) return <Notice tone="red">{sentenceOf(first)}</Notice>;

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
    ignoredColumns: summary.ignoredColumns,
  };
  return (
    <>
      {first && (
        <Card title={t("import.problemsTitle")}>
          <Notice tone="red">{t("import.badRows", { count: new Set(problems.map(({ row }) => row)).size })}</Notice>
          <Lines items={problems} keyOf={({ row, code, value }) => `${row} ${code} ${value}`}>
            {(problem) => (
              <>
                <Text fw={500} flex="none" miw={64}>
                  {t("import.row", { row: String(problem.row) })}
                </Text>
                <Text flex={1} style={{ overflowWrap: "anywhere" }}>
                  {sentenceOf(problem)}
                </Text>
              </>
            )}
          </Lines>
        </Card>
      )}
      {(!first || changes.length > 0) && (
        <Card title={t(first ? "import.otherRows" : "import.preview")} aside={!first && changes.length > 0 && children}>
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
