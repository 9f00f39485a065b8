"use client";

import { Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { cardsIn, type Design } from "@/authoring/cards/design.ts";
import { tryForm } from "@/authoring/cards/form.ts";
import type { Field } from "@/engine/forms/field.ts";
import { typeOf } from "@/engine/forms/types/index.ts";
import { Card } from "../../common/page.tsx";
import { useDesign } from "../../design/use-design.ts";
import { draftOf } from "../../forms/draft.ts";
import { Fields } from "../../forms/fields.tsx";
import { NextTab } from "../next-tab.tsx";
import { Obstacles } from "../obstacles.tsx";
import { type Cards, useCards } from "../use-cards.ts";
import { useDraftNames } from "../use-lookups.ts";
import { FieldList } from "./field-list.tsx";
import classes from "./form.module.css";
import { useFieldLinks } from "./use-field-links.ts";

export function FormTab() {
  const { cards, obstacles } = useCards();
  return cards ? <Designer {...cards} /> : <Obstacles obstacles={obstacles} />;
}

/** The engine adds these, for approvers whom the requester chooses. */
const chosenFieldsIn = ({ cards }: Design): Field[] =>
  cardsIn(cards)
    .filter((card) => card.kind === "approval" && card.approvers.some(({ kind }) => kind === "chosen"))
    .map(({ id, name }) => ({ name: id, label: name, type: "people", required: true, editable: true }));

function Designer(cards: Cards) {
  const t = useTranslations("builder.form");
  const { design, change } = cards;
  const names = useDraftNames();
  const links = useFieldLinks(cards);
  const usable = [
    ...tryForm(design.fields).usable.map((field) => ({
      ...field,
      required: Boolean(field.required || typeOf(field).isAlwaysRequired || links.demanded?.has(field.name)),
    })),
    ...chosenFieldsIn(design),
  ];
  const all = usable.flatMap((field) => [field, ...(field.columns ?? [])]);
  const people = all.flatMap(({ type, initial }) =>
    typeOf({ type }).holdsPeople && initial ? names.of("person", initial) : [],
  );
  // What was typed into the preview stays while only words and limits change.
  const shape = JSON.stringify([
    people,
    all.map(({ name, initial, editable, options }) => [name, initial, editable, options?.length]).sort(),
  ]);
  return (
    <div className={classes.tab}>
      <Stack>
        <Card title={t("title")}>
          <FieldList
            hasPalette
            fields={design.fields}
            onChange={(fields) => change({ ...design, fields })}
            {...links}
          />
        </Card>
        <NextTab view="flow" />
      </Stack>
      <div className={classes.preview}>
        <Card title={t("preview")}>
          {usable.length ? (
            <Preview key={shape} fields={usable} people={people} />
          ) : (
            <Text c="dimmed">{t("emptyPreview")}</Text>
          )}
        </Card>
      </div>
    </div>
  );
}

function Preview({ fields, people }: { fields: Field[]; people: Parameters<typeof draftOf>[2] }) {
  const [draft, setDraft] = useState(() => draftOf(fields, {}, people));
  return (
    <Fields fields={fields} draft={draft} onChange={setDraft} tenant={useDesign().draft.tenant} failure={undefined} />
  );
}
