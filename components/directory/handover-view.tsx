"use client";

import { Button, Stack, Text, Textarea } from "@mantine/core";
import { IconCircleCheck } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Handover } from "@/server/absences/handover/handover.ts";
import { Empty } from "../common/empty.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Card, Page } from "../common/page.tsx";
import { useAction } from "../common/use-action.ts";
import { useQuery } from "../common/use-query.ts";
import { asPerson, DirectoryPicker } from "../forms/directory-picker.tsx";
import { HandoverItems } from "./handover-items.tsx";

export function HandoverView({ preview }: { preview: Handover }) {
  const t = useTranslations();
  const [result, setResult] = useState<Handover>();
  const { leaver, successor, items } = result ?? preview;
  const stayed = items.filter(({ refused }) => refused).length;
  const counts = { moved: items.length - stayed, stayed, name: successor?.name ?? "" };
  return (
    <Page
      title={t("handover.title", { name: leaver.name })}
      subtitle={t("handover.subtitle")}
      back={{ href: "/people", label: t("titles.people") }}
      narrow
    >
      <div role="status" hidden={!result}>
        {result && <Notice tone={stayed ? "amber" : "green"}>{t("handover.done", counts)}</Notice>}
      </div>
      {!result && (
        <Card>
          {items.length ? (
            <Confirmation preview={preview} moving={counts.moved} onDone={setResult} />
          ) : (
            <Empty icon={<IconCircleCheck />} title={t("handover.nothing", { name: leaver.name })} />
          )}
        </Card>
      )}
      <HandoverItems items={items} stage={result ? "done" : successor ? "previewed" : "listed"} />
    </Page>
  );
}

function Confirmation({
  preview,
  moving,
  onDone,
}: {
  preview: Handover;
  moving: number;
  onDone(result: Handover): void;
}) {
  const t = useTranslations("handover");
  const query = useQuery();
  const { run, isBusy, failure } = useAction();
  const { leaver, tenant, successor } = preview;
  const [chosen, setChosen] = useState(successor ? [asPerson(successor)] : []);
  const [comment, setComment] = useState("");
  const to = chosen[0]?.id;
  // Only a successor whose preview is on the page can be confirmed.
  const previewed = successor?.id === to ? successor : null;
  return (
    <Stack>
      <DirectoryPicker
        single
        label={t("successor")}
        kinds={["person"]}
        tenant={tenant}
        error={to === leaver.id && t("someoneElse")}
        value={chosen}
        onChange={(people) => {
          setChosen(people);
          query.filter({ to: people.find(({ id }) => id !== leaver.id)?.id });
        }}
      />
      <Textarea
        label={t("comment")}
        description={t("commentHelp")}
        autosize
        maxLength={5000}
        value={comment}
        onChange={(event) => setComment(event.target.value)}
      />
      <Text c="dimmed" fz={13}>
        {t("note")}
      </Text>
      <FailureNotice failure={failure} />
      <Button
        w="fit-content"
        maw="100%"
        disabled={!previewed || !moving}
        loading={isBusy}
        onClick={() =>
          previewed && run(() => perform("handOverAll", { person: leaver.id, to: previewed.id, comment }), onDone)
        }
      >
        {previewed ? t("confirm", { count: moving, name: previewed.name }) : t("open")}
      </Button>
    </Stack>
  );
}
