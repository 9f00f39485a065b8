"use client";

import { Button, Group, Text, Title } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { Named } from "@/server/directory/names.ts";
import type { RequestDetail } from "@/server/requests/detail.ts";
import { Diagram } from "../common/diagram.tsx";
import { Notice } from "../common/notice.tsx";
import { BackLink, Card } from "../common/page.tsx";
import { Requester } from "../common/person.tsx";
import { Time } from "../common/time.tsx";
import { ActionBar } from "./action-bar.tsx";
import { CancelDialog, ReassignDialog, SuspensionDialog } from "./admin-dialogs.tsx";
import { DecisionDialog } from "./decision-dialog.tsx";
import { Holdups } from "./holdups.tsx";
import type { Intent } from "./intent.ts";
import classes from "./request.module.css";
import { RoundCard } from "./round-card.tsx";
import { RequestStatus } from "./status.tsx";
import { Timeline } from "./timeline.tsx";
import { Values } from "./values.tsx";

interface RequestProps {
  request: RequestDetail;
  /** Set inside the inbox, whose list it replaces on a narrow screen. */
  backHref?: string;
  onDecided?(taskId: string): void;
}

const mostNotices = 5;

export function RequestView({ request, backHref, onDecided }: RequestProps) {
  const t = useTranslations();
  // Holds the task as it was when the dialog opened, so a live update cannot swap what is being decided.
  const [intent, setIntent] = useState<Intent>();
  const close = () => setIntent(undefined);
  const { requester, rounds, diagram } = request;
  // A finished step with one seat says nothing that the timeline does not.
  const tallies = rounds.filter(({ tally }) => tally.seats > 1);

  return (
    <article className={classes.request} aria-label={`${request.title} #${request.number}`}>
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
          </Group>
        </header>
        <Holdups request={request} />
        {request.openTasks
          .filter(({ needsOwner }) => needsOwner)
          .slice(0, mostNotices)
          .map((task) => (
            <Notice
              key={task.id}
              tone="amber"
              action={
                task.may.reassign && (
                  <Button size="xs" variant="default" onClick={() => setIntent({ kind: "reassign", task })}>
                    {t("request.assign")}
                  </Button>
                )
              }
            >
              {task.assignee
                ? t(`request.${holderProblem(task.assignee)}`, {
                    step: task.name,
                    person: task.assignee.name,
                  })
                : t("request.noHolder", { step: task.name })}
            </Notice>
          ))}
        {request.fields.length > 0 && (
          <Card title={t("request.details")}>
            <Values fields={request.fields} />
          </Card>
        )}
        {tallies.map((round) => (
          <RoundCard key={round.id} round={round} />
        ))}
        <Card title={t("request.timeline")}>
          <Timeline request={request} onIntent={setIntent} />
        </Card>
        {diagram && (
          <Card title={t("diagram.title")}>
            <Diagram diagram={diagram} path={request.path} />
          </Card>
        )}
      </div>
      <ActionBar request={request} onIntent={setIntent} />
      {intent?.kind === "decide" && (
        <DecisionDialog intent={intent} request={request} onClose={close} onDecided={onDecided} />
      )}
      {intent?.kind === "reassign" && <ReassignDialog task={intent.task} tenant={request.tenant} onClose={close} />}
      {intent?.kind === "cancel" && <CancelDialog request={request} onClose={close} />}
      {(intent?.kind === "suspend" || intent?.kind === "resume") && (
        <SuspensionDialog request={request} kind={intent.kind} onClose={close} />
      )}
    </article>
  );
}

function holderProblem({ program, deactivated }: Named) {
  if (program) return "programHolder";
  return deactivated ? "deactivatedHolder" : "unknownHolder";
}
