"use client";

import { Button, Group, Stack, Text } from "@mantine/core";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { ApproverSource } from "@/engine/model/graph.ts";
import { defaultPolicy } from "@/engine/policies/built-in/index.ts";
import type { PolicyForm } from "@/server/processes/policy.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Card, Page } from "../common/page.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { asPerson } from "../forms/directory-picker.tsx";
import { useNames } from "../forms/use-names.ts";
import classes from "./policy.module.css";
import { PolicyChoice, RuleFields, RuleOption, Voters } from "./rule-fields.tsx";
import { TrialPanel } from "./trial-panel.tsx";
import { type RuleValue, type Settings, settingsFor, usePolicyDraft } from "./use-policy-draft.ts";
import { useAskedText } from "./use-sentences.ts";
import { useTrial } from "./use-trial.ts";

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
  const router = useRouter();
  const { process, step } = form;
  const askedByModel = useAskedText()(form.askedByModel);
  // Pinned, so that a version published meanwhile is a conflict and is never silently replaced.
  const [version] = useState(process.version);
  const [value, setValue] = useState(() => ruleIn(form));
  const named = (form.current.approvers ?? []).filter((asked) => "known" in asked);
  const names = useNames(process.tenant, [...form.people.map(asPerson), ...named]);
  const draft = usePolicyDraft(value, setValue, { ...form, names });
  const rule = { ...draft.rule, processId: process.id, step: step.id };
  const trial = useTrial("tryPolicy", rule);
  const save = useAction();
  const { approvers: asked, sequential, rejectionEndsRequest } = value;
  const processHref = `/processes/${process.id}`;
  const publish = () =>
    save.run(
      () => perform("savePolicy", { ...rule, version, sequential, rejectionEndsRequest }),
      (saved) => {
        confirmDone(t("published", saved));
        router.push(processHref);
      },
    );

  return (
    <Page
      title={t("title", { step: step.name })}
      back={{ href: processHref, label: process.name }}
      actions={
        <Button
          component={Link}
          href={`${processHref}/step?${new URLSearchParams({ step: step.id })}`}
          prefetch={false}
          variant="default"
        >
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
            <FailureNotice failure={save.failure} />
            <Group gap="sm">
              <Button onClick={publish} loading={save.isBusy} disabled={trial.problems.length > 0}>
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
