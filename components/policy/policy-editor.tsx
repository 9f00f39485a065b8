"use client";

import { Button, Group, Stack, Text } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { ApproverSource } from "@/engine/model/graph.ts";
import { stepSettingsSchema } from "@/engine/model/step-settings.ts";
import { defaultPolicy } from "@/engine/policies/built-in/index.ts";
import type { PolicyForm } from "@/server/processes/policy.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Card, Page } from "../common/page.tsx";
import { asPerson } from "../forms/directory-picker.tsx";
import classes from "./policy.module.css";
import { PolicyChoice, RuleFields, RuleOption, Voters } from "./rule-fields.tsx";
import { useStepEdits } from "./step-edits.tsx";
import { TrialPanel } from "./trial-panel.tsx";
import { type RuleValue, type Settings, settingsFor, usePolicyDraft } from "./use-policy-draft.ts";
import { useAskedText } from "./use-sentences.ts";
import { trialCountingOf, useTrial } from "./use-trial.ts";

function ruleIn({ current, policies }: PolicyForm): RuleValue {
  const { policy = defaultPolicy, approvers = [] } = current;
  return {
    ...current,
    policy,
    settings: settingsFor(policies, policy, current.settings as Settings),
    approvers: approvers.flatMap((asked): ApproverSource | [] => {
      if ("id" in asked) return { kind: asked.kind, id: asked.id };
      if (asked.kind === "requester") return [];
      return asked.kind === "managers" ? asked : { kind: asked.kind };
    }),
  };
}

export function PolicyEditor({ form }: { form: PolicyForm }) {
  const t = useTranslations("policy");
  const shared = useTranslations("stepEdits");
  const { process, step } = form;
  const askedByModel = useAskedText()(form.askedByModel);
  const named = (form.current.approvers ?? []).filter((asked) => "known" in asked);
  const edits = useStepEdits(form, [...form.people.map(asPerson), ...named]);
  const [published] = useState(() => ruleIn(form));
  const { version, rule: value = published, settings, names, save, processHref } = edits;
  const draft = usePolicyDraft(value, (next) => edits.edit("rule", published, next), { ...form, names });
  const counting = settings && trialCountingOf(settings);
  const trial = useTrial("tryPolicy", { ...draft.rule, counting, processId: process.id, step: step.id });
  const { approvers: asked, rejectionEndsRequest } = value;
  const hasGaps = Boolean(settings) && !stepSettingsSchema.safeParse(settings).success;
  const publish = () => edits.publish({ rule: value });

  return (
    <Page
      title={t("title", { step: step.name })}
      back={{ href: processHref, label: process.name }}
      actions={
        <Button component={Link} href={edits.hrefOf("step")} prefetch={false} variant="default">
          {t("stepSettings")}
        </Button>
      }
    >
      <div className={classes.editor}>
        <Card title={t("rule")}>
          <Stack>
            <Voters draft={draft} askedByModel={askedByModel} />
            <PolicyChoice draft={draft} />
            <RuleFields draft={draft} trial={trial} />
            {(form.hasList || asked.length > 0) && <RuleOption name="order" draft={draft} />}
            <RuleOption name="onRejection" draft={draft} />
            {!rejectionEndsRequest && !form.routesOnVerdict && <Notice tone="amber">{t("rejectionContinues")}</Notice>}
            {settings && (
              <Notice tone={hasGaps ? "red" : "blue"}>{shared(hasGaps ? "unfinished" : "withSettings")}</Notice>
            )}
            <FailureNotice failure={save.failure} />
            <Group gap="sm">
              <Button onClick={publish} loading={save.isBusy} disabled={trial.problems.length > 0 || hasGaps}>
                {t("publish", { version: version + 1 })}
              </Button>
              <Text c="dimmed" fz={13}>
                {t("publishHelp")}
              </Text>
            </Group>
          </Stack>
        </Card>
        <TrialPanel
          trial={trial}
          hasFixedSeats={
            asked.length ? !asked.some(({ kind }) => kind === "field" || kind === "chosen") : !form.hasList
          }
        />
      </div>
    </Page>
  );
}
