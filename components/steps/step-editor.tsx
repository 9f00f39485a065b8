"use client";

import { Button, Group, Stack, Text } from "@mantine/core";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { StepForm } from "@/server/processes/step-settings.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Page } from "../common/page.tsx";
import { useUnsaved } from "../common/unsaved.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { asPerson } from "../forms/directory-picker.tsx";
import { useNames } from "../forms/use-names.ts";
import { Actions } from "./actions.tsx";
import { Answers, hasAnswers } from "./answers.tsx";
import { ApproverRules } from "./approver-rules.tsx";
import { Counting } from "./counting.tsx";
import { Deadline } from "./deadline.tsx";
import { FieldRules } from "./field-rules.tsx";
import { stepDraftOf } from "./step-draft.ts";
import classes from "./steps.module.css";

export function StepEditor({ form }: { form: StepForm }) {
  const t = useTranslations();
  const router = useRouter();
  const { process, step } = form;
  // Pinned, so that a version published meanwhile is a conflict and is never silently replaced.
  const [version] = useState(process.version);
  const [settings, setSettings] = useState(form.settings);
  const [showsProblems, setShowsProblems] = useState(false);
  const names = useNames(process.tenant, form.people.map(asPerson));
  const draft = stepDraftOf(settings, setSettings, { names, showsProblems });
  const save = useAction();
  const [kept, setKept] = useState(settings);
  useUnsaved(JSON.stringify(settings) !== JSON.stringify(kept));
  const processHref = `/processes/${process.id}`;
  const publish = () => {
    setShowsProblems(true);
    if (!draft.isComplete) return;
    void save.run(
      () => perform("saveStepSettings", { processId: process.id, step: step.id, version, settings }),
      (saved) => {
        setKept(settings);
        confirmDone(t("policy.published", saved));
        router.push(processHref);
      },
    );
  };
  const policyHref = `${processHref}/policy?${new URLSearchParams({ step: step.id })}`;
  const policyLink = (
    <Button component={Link} href={policyHref} prefetch={false} variant="default" size="xs">
      {t(form.counting ? "processes.editPolicy" : "processes.addPolicy")}
    </Button>
  );
  const section = { form, draft };
  return (
    <Page title={t("step.title", { step: step.name })} back={{ href: processHref, label: process.name }} narrow>
      <Stack className={classes.sections}>
        {hasAnswers(form) && <Answers {...section} />}
        <Actions {...section} />
        <Counting {...section} aside={policyLink} />
        <ApproverRules {...section} />
        <FieldRules {...section} />
        <Deadline {...section} />
      </Stack>
      <div className={classes.bar}>
        {draft.isInvalid() && <Notice tone="red">{t("step.incomplete")}</Notice>}
        <FailureNotice failure={save.failure} />
        <Group gap="4px 12px">
          <Button onClick={publish} loading={save.isBusy}>
            {t("policy.publish", { version: version + 1 })}
          </Button>
          <Text c="dimmed" fz={13}>
            {t("policy.publishHelp")}
          </Text>
        </Group>
      </div>
    </Page>
  );
}
