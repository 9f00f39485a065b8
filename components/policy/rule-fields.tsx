import { Button, Group, NativeSelect, Radio, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { ApproverSource } from "@/engine/model/graph.ts";
import type { Messages } from "@/messages/index.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { useWords } from "../common/use-words.ts";
import { DirectoryPicker } from "../forms/directory-picker.tsx";
import classes from "./policy.module.css";
import { RuleSentence, settingsBeside } from "./rule-sentence.tsx";
import { SchemaForm } from "./schema-form.tsx";
import type { PolicyDraft } from "./use-policy-draft.ts";
import type { Trial } from "./use-trial.ts";

/** Who approves. `askedByModel` are asked while the admin chooses nobody. */
export function Voters({ draft, askedByModel }: { draft: PolicyDraft; askedByModel: string }) {
  const t = useTranslations("policy");
  return (
    <>
      <DirectoryPicker
        label={t("voters")}
        className={classes.picker}
        description={askedByModel && t("votersHelp", { asked: askedByModel })}
        placeholder={askedByModel || t("votersHint")}
        {...draft.voters}
      />
      <Levels sources={draft.approvers} onChange={(approvers) => draft.set({ approvers })} />
    </>
  );
}

export function PolicyChoice({ draft }: { draft: PolicyDraft }) {
  const t = useTranslations("policy");
  const words = useWords();
  return (
    <Radio.Group aria-label={t("rule")} value={draft.policy} onChange={draft.setPolicy}>
      <div className={classes.choices}>
        {draft.policies.map(({ name, title, description }) => (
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

/** The rule's sentence and settings, with what its trial found wrong. */
export function RuleFields({ draft, trial }: { draft: PolicyDraft; trial: Trial }) {
  const t = useTranslations("policy");
  const { problems } = trial;
  const { policy, policies } = draft;
  const properties = settingsBeside(policy, policies.find(({ name }) => name === policy)?.schema);
  const hasForm = Object.keys(properties).length > 0;
  const meant = trial.view?.fractionMeant;
  const fraction = meant && `${meant.numerator}/${meant.denominator}`;
  return (
    <>
      <RuleSentence draft={draft} isInvalid={(name) => problems.some(({ setting }) => setting === name)} />
      {hasForm && <SchemaForm key={policy} schema={{ properties }} draft={draft} problems={problems} />}
      {problems
        .filter(({ setting }) => !Object.hasOwn(properties, setting))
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
    </>
  );
}

/** Shown only for a chain of managers. */
export function Levels({
  sources,
  onChange,
}: {
  sources: ApproverSource[];
  onChange(sources: ApproverSource[]): void;
}) {
  const t = useTranslations("policy");
  const chain = sources.find((source) => source.kind === "managers");
  return (
    chain && (
      <NativeSelect
        label={t("levels")}
        description={t("levelsHelp")}
        styles={{ wrapper: { width: 96 } }}
        data={Array.from({ length: 20 }, (_, index) => String(index + 1))}
        value={chain.levels}
        onChange={({ target }) =>
          onChange(sources.map((each) => (each === chain ? { ...chain, levels: Number(target.value) } : each)))
        }
      />
    )
  );
}

const keys = { order: "sequential", onRejection: "rejectionEndsRequest" } as const;

export function RuleOption({ name, draft }: { name: keyof typeof keys; draft: PolicyDraft }) {
  const t = useTranslations("policy");
  return (
    <Radio.Group
      label={t(`${name}.label`)}
      value={String(draft[keys[name]])}
      onChange={(chosen) => draft.set({ [keys[name]]: chosen === "true" })}
    >
      <Group mt={6} gap="8px 20px">
        <Radio value="false" label={t(`${name}.false`)} />
        <Radio value="true" label={t(`${name}.true`)} />
      </Group>
    </Radio.Group>
  );
}
