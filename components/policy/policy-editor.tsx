"use client";

import { Button, Group, NativeSelect, Radio, Stack, Text } from "@mantine/core";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { savePolicy } from "@/app/_actions/processes.ts";
import type { SettingProblem } from "@/engine/countersign/rule.ts";
import type { Messages } from "@/messages/index.ts";
import type { PolicyForm } from "@/server/processes/policy.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Card, Page } from "../common/page.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { useWords } from "../common/use-words.ts";
import classes from "./policy.module.css";
import { RuleSentence } from "./rule-sentence.tsx";
import { SchemaForm } from "./schema-form.tsx";
import { TrialPanel } from "./trial-panel.tsx";
import { type PolicyDraft, usePolicyDraft } from "./use-policy-draft.ts";
import { isBuiltIn, useAskedText } from "./use-sentences.ts";
import { useTrial } from "./use-trial.ts";

export function PolicyEditor({ form }: { form: PolicyForm }) {
  const t = useTranslations("policy");
  const router = useRouter();
  const askedByModel = useAskedText()(form.askedByModel);
  const draft = usePolicyDraft(form);
  const trial = useTrial(draft.rule);
  const save = useAction();
  const { process, step, policies } = form;
  const { asked } = draft.approvers;
  const processHref = `/processes/${process.id}`;

  const problems = trial.failure?.code === "invalid-policy" ? (trial.failure.details.problems as SettingProblem[]) : [];
  const plugin = policies.find(({ name }) => name === draft.policy && !isBuiltIn(name));
  const meant = trial.view?.fractionMeant;
  const fraction = meant && `${meant.numerator}/${meant.denominator}`;
  const publish = () => {
    const { version, sequential, rejectionEndsRequest } = draft;
    void save.run(
      () => savePolicy({ ...draft.rule, version, sequential, rejectionEndsRequest }),
      (saved) => {
        confirmDone(t("published", saved));
        router.push(processHref);
      },
    );
  };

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
            <PolicyChoice policies={policies} draft={draft} />
            <RuleSentence
              draft={draft}
              askedByModel={askedByModel}
              isInvalid={(name) => problems.some(({ setting }) => setting === name)}
            />
            {askedByModel && (
              <Text size="xs" c="dimmed" mt={-8}>
                {t("votersHelp", { asked: askedByModel })}
              </Text>
            )}
            {plugin && <SchemaForm key={plugin.name} schema={plugin.schema} draft={draft} problems={problems} />}
            {problems
              .filter(({ setting }) => !plugin || !setting)
              .map(({ setting, problem = setting, message }) => {
                const key = `problems.${problem as keyof Messages["policy"]["problems"]}` as const;
                return (
                  <Notice key={message} tone="red">
                    {t.has(key) ? t(key, { share: String(draft.settings.share ?? "") }) : message}
                  </Notice>
                );
              })}
            {!problems.length && <FailureNotice failure={trial.failure} />}
            {meant && fraction && (
              <Notice
                tone="amber"
                action={
                  <Button size="xs" variant="default" onClick={() => draft.setSetting("share", fraction)}>
                    {t("use", { fraction })}
                  </Button>
                }
              >
                {t("fallsShort", { ...meant, share: String(draft.settings.share) })}
              </Notice>
            )}
            <StepOptions form={form} draft={draft} />
            <FailureNotice failure={save.failure} />
            <Group gap="sm">
              <Button onClick={publish} loading={save.isBusy} disabled={problems.length > 0}>
                {t("publish", { version: draft.version + 1 })}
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

function PolicyChoice({ policies, draft }: { policies: PolicyForm["policies"]; draft: PolicyDraft }) {
  const t = useTranslations("policy");
  const words = useWords();
  return (
    <Radio.Group aria-label={t("rule")} value={draft.policy} onChange={draft.setPolicy}>
      <div className={classes.choices}>
        {policies.map(({ name, title, description }) => (
          <Radio.Card key={name} value={name} className={classes.choice}>
            <Text component="span" fw={600}>
              {words.local(title)}
            </Text>
            {description && (
              <Text component="span" size="xs" c="dimmed">
                {words.local(description)}
              </Text>
            )}
          </Radio.Card>
        ))}
      </div>
    </Radio.Group>
  );
}

function StepOptions({ form, draft }: { form: PolicyForm; draft: PolicyDraft }) {
  const t = useTranslations("policy");
  const either = (name: "order" | "onRejection", value: boolean, onChange: (value: boolean) => void) => (
    <Radio.Group label={t(`${name}.label`)} value={String(value)} onChange={(chosen) => onChange(chosen === "true")}>
      <Group mt={6} gap="8px 20px">
        <Radio value="false" label={t(`${name}.false`)} />
        <Radio value="true" label={t(`${name}.true`)} />
      </Group>
    </Radio.Group>
  );
  const { asked, levels, setLevels } = draft.approvers;
  return (
    <>
      {asked.some(({ kind }) => kind === "managers") && (
        <NativeSelect
          label={t("levels")}
          description={t("levelsHelp")}
          styles={{ wrapper: { width: 96 } }}
          data={Array.from({ length: 20 }, (_, index) => String(index + 1))}
          value={levels}
          onChange={(event) => setLevels(Number(event.target.value))}
        />
      )}
      {(form.hasList || asked.length > 0) && either("order", draft.sequential, draft.setSequential)}
      {either("onRejection", draft.rejectionEndsRequest, draft.setRejectionEndsRequest)}
      {!draft.rejectionEndsRequest && !form.routesOnVerdict && <Notice tone="amber">{t("rejectionContinues")}</Notice>}
    </>
  );
}
