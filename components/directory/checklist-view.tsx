"use client";

import { Button, Group, Text } from "@mantine/core";
import { IconCheck } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Checklist } from "@/server/directory/checklist.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Card, Page } from "../common/page.tsx";
import { useAction } from "../common/use-action.ts";
import classes from "./directory.module.css";
import { InviteDialog } from "./invite-dialog.tsx";
import { ManagerDialog } from "./manager-dialog.tsx";

type Step = keyof Checklist["steps"];

export function ChecklistView({
  steps,
  draftId,
  hasManager,
  admin,
}: Checklist & { admin: { id: string; tenant: string } }) {
  const t = useTranslations("checklist");
  const hiding = useAction();
  const [isInviting, setInviting] = useState(false);
  const [isChoosing, setChoosing] = useState(false);
  const needsManager = steps.people && steps.process && !hasManager;
  const names = Object.keys(steps) as Step[];
  const next = names.find((name) => !steps[name]);

  const link = (href: string, label: string, variant: string) => (
    <Button component={Link} href={href} prefetch={false} variant={variant} size="xs">
      {label}
    </Button>
  );
  const variantOf = (step: Step) => (step === next ? "filled" : "default");
  const buttons = {
    people: (
      <>
        {link("/people/import", t("people.action"), variantOf("people"))}
        {link("/people", t("people.other"), "default")}
      </>
    ),
    invite: steps.people && (
      <>
        <Button variant={variantOf("invite")} size="xs" onClick={() => setInviting(true)}>
          {t("invite.action")}
        </Button>
        {link("/people?status=not-joined", t("invite.other"), "default")}
      </>
    ),
    process: (
      <>
        {draftId && link(`/design/${draftId}`, t("process.other"), variantOf("process"))}
        {link("/design/new", t("process.action"), draftId ? "default" : variantOf("process"))}
      </>
    ),
    request: steps.process && (
      <>
        {needsManager && (
          <Button variant={variantOf("request")} size="xs" onClick={() => setChoosing(true)}>
            {t("request.other")}
          </Button>
        )}
        {link("/new", t("request.action"), needsManager ? "default" : variantOf("request"))}
      </>
    ),
  };
  return (
    <Page title={t("title")} subtitle={t("subtitle")} narrow>
      <Card title={t("progress", { done: names.filter((name) => steps[name]).length, all: names.length })}>
        <ol className={classes.checklist}>
          {names.map((name, index) => (
            <li key={name} aria-current={name === next ? "step" : undefined} data-done={steps[name] || undefined}>
              <span className={classes.mark}>
                {steps[name] ? <IconCheck size={16} role="img" aria-label={t("done")} /> : index + 1}
              </span>
              <div>
                <Text fw={500}>{t(`${name}.title`)}</Text>
                {!steps[name] && (
                  <Text c="dimmed">{t(name === "request" && needsManager ? "request.noManager" : `${name}.text`)}</Text>
                )}
                {!steps[name] && buttons[name] && (
                  <Group gap="xs" mt={8}>
                    {buttons[name]}
                  </Group>
                )}
              </div>
            </li>
          ))}
        </ol>
      </Card>
      <FailureNotice failure={hiding.failure} />
      <Button
        variant="default"
        size="xs"
        w="fit-content"
        loading={hiding.isBusy}
        onClick={() => hiding.run(() => perform("hideChecklist", undefined))}
      >
        {t("hide")}
      </Button>
      {isInviting && <InviteDialog onClose={() => setInviting(false)} />}
      {isChoosing && <ManagerDialog {...admin} onClose={() => setChoosing(false)} />}
    </Page>
  );
}
