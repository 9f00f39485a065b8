"use client";

import { Button, Checkbox, Group, SegmentedControl, Text, Title } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { type Language, languages } from "@/engine/base/language.ts";
import type { Wording } from "@/engine/model/texts.ts";
import { Notice } from "../../common/notice.tsx";
import { BackLink, Card } from "../../common/page.tsx";
import { confirmDone } from "../../common/use-action.ts";
import { useDesign } from "../../design/use-design.ts";
import classes from "./languages.module.css";
import { useWordings } from "./use-wordings.ts";
import { WordingRow } from "./wording-row.tsx";

const sections = {
  basics: ["name", "description"],
  form: ["label", "hint", "choice", "column"],
  flow: ["step", "instructions", "branch"],
} satisfies Record<string, Wording["kind"][]>;

const needsWork = ({ translation, was }: Wording) => !translation || was !== undefined;

export function LanguagesPage() {
  const t = useTranslations("languages");
  const views = useTranslations("design.views");
  const { draft } = useDesign();
  const [chosen, setChosen] = useState<Language>();
  const { language, wordings, translated, outdated, save } = useWordings(chosen);
  const left = () => new Set(wordings.filter(needsWork).map(({ text }) => text));
  // Fixed when it is ticked, so that a row stays while it is being typed in.
  const [only, setOnly] = useState(outdated ? left : undefined);
  if (!chosen) setChosen(language);
  const name = t(`names.${language}`);

  const listed = Object.entries(sections).map(([section, kinds]: [string, string[]]) => ({
    section: section as keyof typeof sections,
    rows: wordings.filter(({ kind, text }) => kinds.includes(kind) && (!only || only.has(text))),
  }));
  const rows = listed.flatMap(({ rows }) => rows);

  /** Each further line goes to the next row. */
  const translate = (first: Wording, lines: string[]) => {
    const given = new Map(rows.slice(rows.indexOf(first)).map((row, index) => [row, lines[index]]));
    const next = wordings.map((each) =>
      given.get(each) === undefined ? each : { ...each, translation: given.get(each), was: undefined },
    );
    save(next, lines.length === 1 ? `${language} ${first.text}` : undefined);
  };
  const remove = () => {
    save([]);
    confirmDone(t("removed", { language: name }));
  };

  return (
    <div className={classes.page}>
      <div>
        <BackLink href={`/design/${draft.id}/settings`} label={views("settings")} />
        <Title order={2} fz={18}>
          {t("title")}
        </Title>
        <Text c="dimmed">{t("about")}</Text>
      </div>
      <Group justify="space-between" gap="sm">
        <Group gap="sm">
          <SegmentedControl
            aria-label={t("into")}
            data={languages.map((value) => ({ value, label: t(`names.${value}`) }))}
            value={language}
            onChange={(value) => {
              setChosen(value as Language);
              setOnly(undefined);
            }}
          />
          <Text c="dimmed">{t("count", { translated, all: wordings.length })}</Text>
        </Group>
        <Checkbox
          label={t("onlyLeft")}
          checked={Boolean(only)}
          onChange={({ target }) => setOnly(target.checked ? left() : undefined)}
        />
      </Group>
      {outdated > 0 && <Notice tone="amber">{t("outdated", { count: outdated })}</Notice>}
      {!rows.length && <Notice tone="green">{t("allDone")}</Notice>}
      {listed
        .filter(({ rows }) => rows.length)
        .map(({ section, rows }) => (
          <Card key={section} title={views(section)}>
            {rows.map((wording) => (
              <WordingRow
                key={`${language} ${wording.text}`}
                {...{ wording, language }}
                onChange={(lines) => translate(wording, lines)}
              />
            ))}
          </Card>
        ))}
      <Group justify="space-between" gap="sm">
        <Text c="dimmed" fz={13} flex="1 1 15rem">
          {t("keys")}
        </Text>
        {translated > 0 && (
          <Button variant="default" c="var(--red)" onClick={remove}>
            {t("remove", { language: name })}
          </Button>
        )}
      </Group>
    </div>
  );
}
