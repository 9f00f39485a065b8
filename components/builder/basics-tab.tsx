"use client";

import { MultiSelect, NativeSelect, Stack, Text, Textarea, TextInput } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { cardsIn, isStep } from "@/authoring/cards/design.ts";
import { LookFields } from "@/components/processes/look-fields.tsx";
import { Notice } from "../common/notice.tsx";
import { Card } from "../common/page.tsx";
import { useWords } from "../common/use-words.ts";
import { useDesign } from "../design/use-design.ts";
import { type Choice, DirectoryPicker } from "../forms/directory-picker.tsx";
import { OneOf } from "../steps/inputs.tsx";
import classes from "./builder.module.css";
import { NextTab } from "./next-tab.tsx";
import { type Cards, useCards } from "./use-cards.ts";
import { useDraftNames } from "./use-lookups.ts";

export function BasicsTab() {
  const t = useTranslations("builder.basics");
  const { cards } = useCards();
  const { draft } = useDesign();
  const link = (text: ReactNode) => (
    <Link href={`/design/${draft.id}/diagram`} prefetch={false} className={classes.link}>
      {text}
    </Link>
  );
  return (
    <div className={classes.narrow}>
      {cards ? <Naming {...cards} /> : <Notice tone="blue">{t.rich("inDiagram", { link })}</Notice>}
      <Look />
      <People />
      {cards && <Heading {...cards} />}
      {cards && <NextTab view="form" />}
    </div>
  );
}

function Naming({ design, change }: Cards) {
  const t = useTranslations("builder.basics");
  return (
    <Card>
      <Stack>
        <TextInput
          label={t("name")}
          withAsterisk
          maxLength={200}
          error={!design.name.trim() && t("needsName")}
          value={design.name}
          onChange={(event) => change({ ...design, name: event.target.value })}
        />
        <Textarea
          label={t("description")}
          description={t("descriptionHelp")}
          autosize
          minRows={2}
          maxLength={2000}
          value={design.description}
          onChange={(event) => change({ ...design, description: event.target.value })}
        />
      </Stack>
    </Card>
  );
}

function Look() {
  const t = useTranslations("catalogue");
  const { access, edit } = useDesign();
  return (
    <Card title={t("look")}>
      <LookFields value={access} onChange={(changes) => edit({ access: changes }, "look")} />
    </Card>
  );
}

function People() {
  const t = useTranslations("access");
  const { access, edit, draft } = useDesign();
  const names = useDraftNames();
  const [isChoosing, setChoosing] = useState(false);
  const starters = [
    ...access.starterGroups.map((id) => names.of("group", id)),
    ...access.starterPeople.map((id) => names.of("person", id)),
  ];
  const idsIn = (chosen: Choice[], kind: string) => chosen.filter((each) => each.kind === kind).map(({ id }) => id);
  const open = (everyoneMayStart: boolean, chosen: Choice[]) => {
    names.learn(chosen);
    // Once others can start it, someone could name themselves as their own approver.
    const isOpened = !access.everyoneMayStart && !starters.length && (everyoneMayStart || chosen.length > 0);
    const recuseRequester = access.recuseRequester || isOpened;
    edit({
      access: {
        everyoneMayStart,
        starterPeople: idsIn(chosen, "person"),
        starterGroups: idsIn(chosen, "group"),
        recuseRequester,
      },
    });
  };
  const who = access.everyoneMayStart ? "everyone" : starters.length || isChoosing ? "some" : "admins";
  return (
    <Card title={t("title")}>
      <Stack>
        <OneOf
          label={t("who")}
          values={["everyone", "some", "admins"]}
          labelOf={(value) => t(value)}
          value={who}
          onChange={(value) => {
            setChoosing(value === "some");
            open(value === "everyone", []);
          }}
        />
        {who === "some" && (
          <DirectoryPicker
            aria-label={t("starters")}
            kinds={["person", "group"]}
            tenant={draft.tenant}
            value={starters}
            onChange={(chosen) => open(false, chosen)}
          />
        )}
        <fieldset className={classes.bare} disabled={!draft.isAdmin}>
          <DirectoryPicker
            label={t("ownAdmins")}
            description={t("ownAdminsHelp")}
            kinds={["person"]}
            tenant={draft.tenant}
            value={access.admins.map((id) => names.of("person", id))}
            onChange={(chosen) => {
              names.learn(chosen);
              if (draft.isAdmin) edit({ access: { admins: idsIn(chosen, "person") } });
            }}
          />
        </fieldset>
      </Stack>
    </Card>
  );
}

function Heading({ design, change }: Cards) {
  const t = useTranslations("builder.basics");
  const { list } = useWords();
  const { fields, titleField = "", summaryFields } = design;
  const options = fields.map(({ name, label, type }) => ({ value: name, label, type }));
  const labelOf = (name: string) => options.find(({ value }) => value === name)?.label ?? name;
  const rules = cardsIn(design.cards)
    .filter(isStep)
    .flatMap(({ settings }) => settings.fields);
  const hidden = [titleField, ...summaryFields].filter((name) =>
    rules.some((rule) => rule.name === name && rule.access === "hidden"),
  );
  return (
    <Card title={t("heading")}>
      <Stack>
        <Text c="dimmed" mt={-8}>
          {t(fields.length ? "headingHelp" : "noFields")}
        </Text>
        <NativeSelect
          label={t("titleField")}
          description={t("titleExample", {
            title: titleField ? `${design.name} · ‹${labelOf(titleField)}›` : design.name,
          })}
          disabled={!fields.length}
          data={[
            { value: "", label: t("nameOnly") },
            ...options.filter(({ type }) => /^(text|long-text|choice)$/.test(type)),
          ]}
          value={titleField}
          onChange={(event) => change({ ...design, titleField: event.target.value || undefined })}
        />
        <MultiSelect
          label={t("summaryFields")}
          description={t("summaryHelp")}
          disabled={!fields.length}
          maxValues={3}
          hidePickedOptions
          searchable
          data={options.map(({ value, label }) => ({ value, label }))}
          value={summaryFields}
          onChange={(chosen) => change({ ...design, summaryFields: chosen })}
        />
        {hidden.length > 0 && (
          <Notice tone="blue">{t("hidden", { fields: list([...new Set(hidden)].map(labelOf)) })}</Notice>
        )}
      </Stack>
    </Card>
  );
}
