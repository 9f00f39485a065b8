"use client";

import { Button, Checkbox, Group, Stack, Text } from "@mantine/core";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { saveStepSettings } from "@/app/_actions/steps.ts";
import { type StepAction, stepActions } from "@/engine/model/step-settings.ts";
import type { StepForm } from "@/server/processes/step-settings.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Card, Page } from "../common/page.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { ApproverRules } from "./approver-rules.tsx";
import { Counting } from "./counting.tsx";
import { Deadline } from "./deadline.tsx";
import { FieldRules } from "./field-rules.tsx";
import classes from "./steps.module.css";
import { type SectionProps, useStepDraft } from "./use-step-draft.ts";

export function StepEditor({ form }: { form: StepForm }) {
  const t = useTranslations();
  const router = useRouter();
  const draft = useStepDraft(form);
  const save = useAction();
  const { process, step } = form;
  const processHref = `/processes/${process.id}`;
  const publish = () => {
    if (!draft.check()) return;
    void save.run(
      () =>
        saveStepSettings({ processId: process.id, step: step.id, version: draft.version, settings: draft.settings }),
      (saved) => {
        confirmDone(t("policy.published", saved));
        router.push(processHref);
      },
    );
  };
  const section = { form, draft };
  return (
    <Page title={t("step.title", { step: step.name })} back={{ href: processHref, label: process.name }} narrow>
      <Stack className={classes.sections}>
        <Actions {...section} />
        <Counting {...section} />
        <ApproverRules {...section} />
        <FieldRules {...section} />
        <Deadline {...section} />
      </Stack>
      <div className={classes.bar}>
        {draft.isInvalid() && <Notice tone="red">{t("step.incomplete")}</Notice>}
        <FailureNotice failure={save.failure} />
        <Group gap="4px 12px">
          <Button onClick={publish} loading={save.isBusy}>
            {t("policy.publish", { version: draft.version + 1 })}
          </Button>
          <Text c="dimmed" fz={13}>
            {t("policy.publishHelp")}
          </Text>
        </Group>
      </div>
    </Page>
  );
}

function Actions({ form: { offeredByDefault }, draft }: SectionProps) {
  const t = useTranslations("step.actions");
  const { actions } = draft.settings;
  const isOffered = (action: StepAction) => actions[action] ?? offeredByDefault.includes(action);
  const offer = (action: StepAction, offered: boolean) => {
    const { [action]: _, ...others } = actions;
    draft.set({ actions: offered === offeredByDefault.includes(action) ? others : { ...others, [action]: offered } });
  };
  return (
    <Card title={t("title")}>
      <Stack>
        <div className={classes.actions}>
          {stepActions.map((action) => (
            <Checkbox
              key={action}
              label={t(`names.${action}`)}
              description={t(`help.${action}`)}
              checked={isOffered(action)}
              onChange={(event) => offer(action, event.target.checked)}
            />
          ))}
        </div>
        {isOffered("add-parallel") && !offeredByDefault.includes("add-parallel") && (
          <Notice tone="amber">{t("friendlySeat")}</Notice>
        )}
      </Stack>
    </Card>
  );
}
