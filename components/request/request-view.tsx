"use client";

import { Anchor, Group, Text, Title } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { extentSteps } from "@/common/request-extent.ts";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import { BackLink, Card } from "../common/page.tsx";
import { Requester } from "../common/person.tsx";
import { Time } from "../common/time.tsx";
import { FilesOnPage } from "../files/use-file-viewer.tsx";
import { ActionBar } from "./action-bar.tsx";
import { AuditPackLink } from "./audit-pack.tsx";
import { Changes } from "./changes.tsx";
import { Holdups } from "./holdups.tsx";
import type { Intent } from "./intent.ts";
import { Notices } from "./notices.tsx";
import classes from "./request.module.css";
import { RequestValues } from "./request-values.tsx";
import { RoundCard } from "./round-card.tsx";
import { FindHolder } from "./show-more.tsx";
import { RequestStatus } from "./status.tsx";
import { Steps } from "./steps.tsx";
import { Timeline } from "./timeline/timeline.tsx";
import { filesIn } from "./values.tsx";

interface RequestProps {
  request: RequestDetail;
  /** Set inside the inbox, whose list it replaces on a narrow screen. */
  backHref?: string;
  onDecided?(taskId: string): void;
}

export function RequestView({ request, backHref, onDecided }: RequestProps) {
  const t = useTranslations();
  // Holds the task as it was when the dialog opened, so a live update cannot swap what is being decided.
  const [intent, setIntent] = useState<Intent>();
  const onIntent = (chosen: Intent) => setIntent(() => chosen);
  // Until the page has been read again, its buttons are for a task that is gone.
  const [decidedAt, setDecidedAt] = useState<number>();
  const decided = (taskId: string) => {
    setDecidedAt(request.sequence);
    onDecided?.(taskId);
  };
  const { requester, rounds } = request;
  // A finished step with one seat says nothing that the timeline does not.
  const tallies = rounds.filter(({ seats, tally }) => seats.length > 1 || tally.seats > 1);
  // The box that finds a holder must stay in one place while the lists narrow.
  const { first } = extentSteps.places;
  const searched = tallies.find(({ tally }) => tally.seats > first);
  const hasManyTasks = request.openTasks.length + request.unlistedTasks > first;

  return (
    <article tabIndex={-1} className={classes.request} aria-label={`${request.title} #${request.number}`}>
      <div className={classes.body}>
        {backHref && (
          <div className={classes.back}>
            <BackLink href={backHref} label={t("titles.inbox")} />
          </div>
        )}
        <header>
          <Group gap={10}>
            <Title order={backHref ? 2 : 1} fz={20}>
              {request.title}
            </Title>
            <RequestStatus request={request} />
          </Group>
          <Group gap="2px 14px" mt={6} c="dimmed" fz={13}>
            <Text component="span" c="var(--text)" fz={13}>
              <Requester person={requester} />
            </Text>
            <Time at={request.startedAt} />
            <span>#{request.number}</span>
            <span>{t("common.version", { version: request.version })}</span>
            <Anchor component={Link} href={`/requests/${request.id}/record`} prefetch={false} fz={13}>
              {t("record.open")}
            </Anchor>
            {request.showsComponents && (
              <Anchor component={Link} href={`/requests/${request.id}/components`} prefetch={false} fz={13}>
                {t("titles.components")}
              </Anchor>
            )}
            {request.evidenceKeys && <AuditPackLink request={request} keys={request.evidenceKeys} />}
          </Group>
        </header>
        <Holdups request={request} />
        <Notices request={request} onIntent={onIntent} />
        {request.changes.length > 0 && (
          <Card title={t("request.changes.title")}>
            <Changes changes={request.changes} />
          </Card>
        )}
        <FilesOnPage value={filesIn(request.fields)}>
          <RequestValues {...request} Section={Card} />
        </FilesOnPage>
        <Steps request={request} />
        {tallies.map((round) => (
          <RoundCard
            key={round.id}
            request={request}
            round={round}
            isSearched={round === searched}
            onIntent={onIntent}
          />
        ))}
        <Card
          title={t("request.timeline")}
          aside={!searched && (hasManyTasks || request.extent.holder) && <FindHolder request={request} />}
        >
          <Timeline request={request} onIntent={onIntent} />
        </Card>
      </div>
      {request.sequence !== decidedAt && <ActionBar request={request} onIntent={onIntent} />}
      {intent?.({ request, onClose: () => setIntent(undefined), onDecided: decided })}
    </article>
  );
}
