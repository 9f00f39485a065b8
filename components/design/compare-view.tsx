"use client";

import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { IconHistory } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { Comparison } from "@/server/processes/compare/compare.ts";
import { CardsDrawing } from "../builder/flow/cards-drawing.tsx";
import { Diagram } from "../common/diagram.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Card, Page } from "../common/page.tsx";
import { Tag } from "../common/tag.tsx";
import { useQuery } from "../common/use-query.ts";
import classes from "./design.module.css";
import { Differences, tones } from "./differences.tsx";
import { useNewDraft } from "./use-new-draft.ts";

export function CompareView({ comparison }: { comparison: Comparison }) {
  const { process, versions, from, to, differences, pictures } = comparison;
  const t = useTranslations();
  const query = useQuery();
  const restoring = useNewDraft();
  const data = versions.map((version) => ({ value: String(version), label: t("common.version", { version }) }));
  const choice = (name: "from" | "to", value: number) => (
    <NativeSelect
      label={t(`compare.${name}`)}
      data={data}
      value={value}
      onChange={({ target }) => query.filter({ from: String(from), to: String(to), [name]: target.value })}
    />
  );
  const restore = from !== versions[0] && (
    <Button
      variant="default"
      leftSection={<IconHistory size={16} />}
      loading={restoring.isBusy}
      onClick={() => restoring.begin({ processId: process.id, version: from })}
    >
      {t("compare.restore", { version: from })}
    </Button>
  );
  return (
    <Page
      title={t("compare.heading")}
      back={{ href: `/processes/${process.id}`, label: process.name }}
      actions={restore}
    >
      <FailureNotice failure={restoring.failure} />
      <Card>
        <Group grow mb="md" maw={420}>
          {choice("from", from)}
          {choice("to", to)}
        </Group>
        <Differences differences={differences} />
      </Card>
      {pictures && from !== to && (
        <div className={classes.pictures} data-cards={"cards" in pictures.before || undefined}>
          <Picture version={from} picture={pictures.before} />
          <Picture version={to} picture={pictures.after} />
        </div>
      )}
    </Page>
  );
}

function Picture({ version, picture }: { version: number; picture: NonNullable<Comparison["pictures"]>["before"] }) {
  const t = useTranslations();
  const marks = Object.entries(picture.marks);
  const notes = Object.fromEntries(marks.map(([id, mark]) => [id, { mark }]));
  const badges = marks.map(([elementId, mark]) => ({
    elementId,
    content: <Tag tone={tones[mark]}>{t(`compare.${mark}`)}</Tag>,
  }));
  return (
    <Card key={version} title={t("common.version", { version })}>
      {picture.cards && (
        <CardsDrawing drawing={picture.cards} notes={notes} label={t("compare.picture", { version })} />
      )}
      {picture.diagram && <Diagram diagram={picture.diagram} badges={badges} />}
      {!picture.cards && !picture.diagram && <Text c="dimmed">{t("compare.noPicture")}</Text>}
    </Card>
  );
}
