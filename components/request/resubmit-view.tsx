"use client";

import { Group, Text } from "@mantine/core";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { useEffect, useRef, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { SavedDraft } from "@/server/requests/filing/drafts.ts";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import type { OpenTask } from "@/server/requests/views/open-tasks.ts";
import { Notice } from "../common/notice.tsx";
import { Card, Page } from "../common/page.tsx";
import { Person } from "../common/person.tsx";
import { Age } from "../common/time.tsx";
import { FilingForm } from "../forms/filing-form.tsx";
import { ownRequestPath } from "../forms/filing-notices.tsx";

interface ResubmitProps {
  request: Pick<RequestDetail, "id" | "title" | "number" | "tenant" | "revision" | "lastReturn" | "changes" | "may">;
  /** Absent once the request no longer waits for the viewer. */
  task: OpenTask | undefined;
  opened: { saved?: SavedDraft };
}

/** A returned request's form, beside the reason for its return. */
export function ResubmitView({ request, task: live, opened }: ResubmitProps) {
  const t = useTranslations();
  const router = useRouter();
  // They stay as they were when the page opened, so that a live update takes nothing from the typist.
  const [first] = useState({ task: live, lastReturn: request.lastReturn });
  const revision = useRef(request.revision);
  const back = ownRequestPath(request.id);
  useEffect(() => {
    if (!first.task) router.replace(`/requests/${request.id}`);
  }, [first, router, request.id]);
  if (!first.task) return null;

  const isOpen = live?.id === first.task.id;
  const { id: taskId, form } = isOpen && live ? live : first.task;
  return (
    <Page title={t("filing.resubmitting", { title: request.title })} back={{ href: back, label: `#${request.number}` }}>
      <FilingForm
        form={{ taskId }}
        fields={form.fields}
        tenant={request.tenant}
        entries={{ ...form, left: [] }}
        opened={opened}
        reason={<Reason entry={first.lastReturn} />}
        returned={{
          ...request,
          onTaken() {
            revision.current = request.revision;
          },
        }}
        obstacle={!isOpen && <Notice tone="amber">{t("filing.noLongerReturned")}</Notice>}
        backHref={back}
        send={async ({ key: _, ...sending }) => {
          const answer = await perform("resubmitForm", { ...sending, taskId, revision: revision.current });
          // They are told, so sending it again is meant to replace the change.
          if (answer.refused?.code === "stale-revision") revision.current = Number(answer.refused.details.revision);
          return answer;
        }}
        askRoute={(variables) => perform("routeAfterResubmitting", { taskId, variables })}
      />
    </Page>
  );
}

function Reason({ entry }: { entry: RequestDetail["lastReturn"] }) {
  const t = useTranslations("filing");
  if (entry?.kind !== "action") return null;
  return (
    <Card title={t("reason")}>
      <Group gap="2px 10px" mb={6}>
        {entry.actor && <Person person={entry.actor} />}
        <Text c="dimmed" fz={13}>
          <Age at={entry.at} />
        </Text>
      </Group>
      <Text style={{ whiteSpace: "pre-wrap" }}>{entry.comment}</Text>
    </Card>
  );
}
