"use client";

import { Button, Group, Stack, Text } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { StepForm } from "@/server/processes/step-settings.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Page } from "../common/page.tsx";
import { asPerson } from "../forms/directory-picker.tsx";
import { useStepEdits } from "../policy/step-edits.tsx";
import { Actions } from "./actions.tsx";
import { Answers, hasAnswers } from "./answers.tsx";
import { ApproverRules } from "./approver-rules.tsx";
import { Counting } from "./counting.tsx";
import { Deadline } from "./deadline.tsx";
import { FieldRules } from "./field-rules.tsx";
import { countingOf, stepDraftOf } from "./step-draft.ts";
import classes from "./steps.module.css";

export function StepEditor({ form }: { form: StepForm }) {
  const t = useTranslations();
  const { process, step } = form;
  const edits = useStepEdits(form, form.people.map(asPerson));
  const { version, rule, settings = form.settings, names, save, processHref } = edits;
  const [showsProblems, setShowsProblems] = useState(Boolean(edits.settings));
  const draft = stepDraftOf(settings, (next) => edits.edit("settings", form.settings, next), { names, showsProblems });
  const publish = () => {
    setShowsProblems(true);
    if (draft.isComplete) void edits.publish({ settings });
  };
  const counting = rule ? countingOf(rule, settings) : form.counting;
  const policyLink = (
    <Button component={Link} href={edits.hrefOf("policy")} prefetch={false} variant="default" size="xs">
      {t(counting ? "processes.editPolicy" : "processes.addPolicy")}
    </Button>
  );
  const section = { form: { ...form, counting }, draft };
  return (
    <Page title={t("step.title", { step: step.name })} back={{ href: processHref, label: process.name }} narrow>
      <Stack className={classes.sections}>
        {hasAnswers(form) && <Answers {...section} />}
        <Actions {...section} />
        <Counting {...section} aside={policyLink} />
        <div id="special-cases" style={{ scrollMarginTop: "5rem" }}>
          <ApproverRules {...section} />
        </div>
        <FieldRules {...section} />
        <Deadline {...section} />
      </Stack>
      <div className={classes.bar}>
        {rule && <Notice tone="blue">{t("stepEdits.withRule")}</Notice>}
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
