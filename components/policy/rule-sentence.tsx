import { NativeSelect, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { isBuiltIn } from "@/engine/policies/built-in/index.ts";
import { DirectoryPicker } from "../forms/directory-picker.tsx";
import { NumberSetting } from "../forms/number-input.tsx";
import classes from "./policy.module.css";
import type { Schema } from "./schema-form.tsx";
import type { PolicyDraft } from "./use-policy-draft.ts";

/** The settings of built-in policies that have an input in the sentence. Any other gets one from its schema. */
const settingsInSentence = ["comparison", "share", "count", "people"];

/** A policy's settings that its sentence has no input for. */
export function settingsBeside(policy: string, { properties = {} }: Schema = {}): NonNullable<Schema["properties"]> {
  const isBeside = ([name]: [string, unknown]) => !isBuiltIn(policy) || !settingsInSentence.includes(name);
  return Object.fromEntries(Object.entries(properties).filter(isBeside));
}

interface SentenceProps {
  draft: PolicyDraft;
  isInvalid(setting: string): boolean;
}

/** The rule as a sentence with inputs in it. Each language puts them in its own order. A plugin has none. */
export function RuleSentence({ draft, isInvalid }: SentenceProps) {
  const t = useTranslations("policy");
  const comparisonText = useTranslations("rules");
  const { settings, setSetting, tenant } = draft;
  const comparisons = (["at-least", "more-than"] as const).map((value) => ({ value, label: comparisonText(value) }));
  const inputs = {
    comparison: () => (
      <NativeSelect
        aria-label={t("comparison")}
        data={comparisons}
        value={String(settings.comparison)}
        onChange={(event) => setSetting("comparison", event.target.value)}
      />
    ),
    share: () => (
      <TextInput
        aria-label={t("share")}
        w={64}
        error={isInvalid("share")}
        value={String(settings.share ?? "")}
        onChange={(event) => setSetting("share", event.target.value)}
      />
    ),
    count: () => (
      <NumberSetting
        aria-label={t("count")}
        w={56}
        decimals={0}
        isInline
        error={isInvalid("count")}
        value={settings.count as number | undefined}
        onChange={(value) => setSetting("count", value ?? null)}
      />
    ),
    rest: (words: ReactNode) => <div className={classes.rest}>{words}</div>,
    people: () => (
      <DirectoryPicker
        aria-label={t("designated")}
        className={classes.picker}
        kinds={["person"]}
        tenant={tenant}
        error={isInvalid("people")}
        value={draft.peopleIn("people")}
        onChange={(chosen) => draft.setPeopleIn("people", chosen)}
      />
    ),
  };
  return (
    isBuiltIn(draft.policy) && <div className={classes.sentence}>{t.rich(`sentences.${draft.policy}`, inputs)}</div>
  );
}
