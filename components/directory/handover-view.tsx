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
import { useUnsaved } from "../common/unsaved.tsx";
import { useAction } from "../common/use-action.ts";
import { useQuery } from "../common/use-query.ts";
import { asPerson, DirectoryPicker } from "../forms/directory-picker.tsx";
import { HandoverItems, isLeftOut, type LeftOut } from "./handover-items.tsx";

export function HandoverView({ preview }: { preview: Handover }) {
  const t = useTranslations();
  const [result, setResult] = useState<Handover>();
  const [leaveOut, setLeaveOut] = useState<LeftOut>([]);
  useUnsaved(!result && leaveOut.length > 0);
  const handover = result ?? preview;
  const { leaver, successor, items, unexamined, isActive } = handover;
  const stayed = items.filter((item) => item.refused || isLeftOut(leaveOut, item)).length;
  // Before a successor is chosen, an item that is refused would be refused for anyone.
  const isAllFixed = !successor && !unexamined && items.length > 0 && items.every(({ refused }) => refused);
  const counts = { moved: items.length - stayed, stayed, name: successor?.name ?? "" };
  return (
    <Page
      title={t("handover.title", { name: leaver.name })}
      subtitle={t("handover.subtitle")}
      back={{ href: "/people", label: t("titles.people") }}
      narrow
    >
      <div role="status" hidden={!result}>
        {result && (
          <Notice tone={stayed ? "amber" : "green"}>
            {t("handover.done", counts)} {isActive && t("handover.stillActive", { name: leaver.name })}
          </Notice>
        )}
      </div>
      {!result && isAllFixed && <Notice tone="amber">{t("handover.nothingMoves")}</Notice>}
      {!result && !isAllFixed && (
        <Card>
          {items.length || unexamined ? (
            <Confirmation preview={preview} moving={counts.moved} leaveOut={leaveOut} onDone={setResult} />
          ) : (
            <Empty icon={<IconCircleCheck />} title={t("handover.nothing", { name: leaver.name })} />
          )}
        </Card>
      )}
      {unexamined > 0 && <Notice tone="blue">{t("handover.unexamined", { count: unexamined })}</Notice>}
      <HandoverItems
        handover={handover}
        stage={result ? "done" : successor ? "previewed" : "listed"}
        leaveOut={leaveOut}
        onLeaveOut={setLeaveOut}
      />
    </Page>
  );
}

function Confirmation({
  preview,
  moving,
  leaveOut,
  onDone,
}: {
  preview: Handover;
  moving: number;
  leaveOut: LeftOut;
  onDone(result: Handover): void;
}) {
  const t = useTranslations("handover");
  const query = useQuery();
  const { run, isBusy, failure } = useAction();
  const { leaver, tenant, successor, unexamined } = preview;
  const [chosen, setChosen] = useState(successor ? [asPerson(successor)] : []);
  const [comment, setComment] = useState("");
  useUnsaved(comment.trim() !== "");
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
        disabled={!previewed || !(moving || unexamined)}
        loading={isBusy}
        onClick={() =>
          previewed &&
          run(() => perform("handOverAll", { person: leaver.id, to: previewed.id, comment, leaveOut }), onDone)
        }
      >
        {previewed ? t(unexamined ? "confirmAll" : "confirm", { count: moving, name: previewed.name }) : t("open")}
      </Button>
    </Stack>
  );
}
