"use client";

import { Checkbox, Stack, Text, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { branchesOf, cardsIn } from "@/authoring/cards/design.ts";
import { subjectsIn } from "@/authoring/cards/subjects.ts";
import { typeOf } from "@/engine/forms/types/index.ts";
import { Card } from "../common/page.tsx";
import { ShownVariables } from "../design/shown-variables.tsx";
import { useDesign } from "../design/use-design.ts";
import { FlowForm } from "../logic-flows/flow-form.tsx";
import classes from "./builder.module.css";
import { LanguagesCard } from "./languages/languages-card.tsx";
import { type Cards, useCards } from "./use-cards.ts";

export function SettingsTab() {
  const t = useTranslations();
  const { access, edit } = useDesign();
  const { cards } = useCards();
  return (
    <div className={classes.narrow}>
      <Card title={t("builder.settings.approving")}>
        <Stack>
          <Checkbox
            label={t("access.recuse")}
            description={t("access.recuseHelp")}
            checked={access.recuseRequester}
            onChange={(event) => edit({ access: { recuseRequester: event.target.checked } })}
          />
          <Checkbox
            label={t("access.override")}
            description={t("access.overrideHelp")}
            checked={access.allowOverride}
            onChange={(event) => edit({ access: { allowOverride: event.target.checked } })}
          />
          <Text c="dimmed" fz={13}>
            {t("builder.settings.perStep")}
          </Text>
        </Stack>
      </Card>
      <LanguagesCard />
      {cards && <AlsoShow {...cards} />}
      {cards && <ForPrograms key={cards.generation} {...cards} />}
    </div>
  );
}

function AlsoShow({ design, change }: Cards) {
  const t = useTranslations("shown");
  const set = subjectsIn(design).filter(({ type }) => typeOf({ type }).isUntyped);
  return (
    <Card title={t("title")}>
      <ShownVariables
        suggestions={set.map(({ name }) => name)}
        value={design.shown}
        onChange={(shown) => change({ ...design, shown: shown.length ? shown : undefined })}
      />
    </Card>
  );
}

function ForPrograms({ design, change }: Cards) {
  const t = useTranslations("builder.settings");
  const { draft } = useDesign();
  const [typed, setTyped] = useState(design.key);
  const all = cardsIn(design.cards);
  const isKey = (key: string) =>
    /^[A-Za-z_][\w-]*$/.test(key) && ![...all, ...all.flatMap(branchesOf)].some(({ id }) => id === key);
  return (
    <Card title={t("programs")}>
      <Stack>
        <TextInput
          label={t("key")}
          description={t(draft.process ? "keyFixed" : "keyHelp")}
          readOnly={Boolean(draft.process)}
          maxLength={100}
          error={typed !== design.key && t("badKey")}
          value={typed}
          onChange={({ target: { value } }) => {
            setTyped(value);
            if (isKey(value)) change({ ...design, key: value });
          }}
        />
        {(design.logicFlow || all.some(({ kind }) => kind === "component")) && (
          <FlowForm value={design.logicFlow ?? {}} onChange={(logicFlow) => change({ ...design, logicFlow })} />
        )}
      </Stack>
    </Card>
  );
}
