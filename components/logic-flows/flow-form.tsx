import { Checkbox, Stack, TagsInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import {
  type BlockSettings,
  blockSettingsSchema,
  type FlowSettings,
  flowSettingsSchema,
} from "@/engine/model/component-settings.ts";
import { NameInput } from "./code-input.tsx";
import { TimeoutInput } from "./timeout-input.tsx";
import { useProblems } from "./use-problems.ts";

interface Controlled<Value> {
  value: Value;
  onChange(value: Value): void;
}

export function FlowForm({ value, onChange }: Controlled<Partial<FlowSettings>>) {
  const t = useTranslations("flows.form");
  const errorAt = useProblems(flowSettingsSchema, value);
  return (
    <Stack>
      <Checkbox
        label={t("transactional")}
        description={t("transactionalHelp")}
        checked={value.transactional ?? false}
        onChange={(event) => onChange({ ...value, transactional: event.target.checked })}
      />
      <TimeoutInput
        description={t("flowTimeoutHelp")}
        error={errorAt("timeoutMs")}
        value={value.timeoutMs}
        onChange={(timeoutMs) => onChange({ ...value, timeoutMs })}
      />
      <TagsInput
        label={t("flowOutputs")}
        description={t("flowOutputsHelp")}
        error={errorAt("outputs")}
        value={value.outputs ?? []}
        onChange={(outputs) => onChange({ ...value, outputs: outputs.length ? outputs : undefined })}
      />
    </Stack>
  );
}

/** For a subprocess, a transaction or a call activity. */
export function BlockForm({ value, onChange }: Controlled<BlockSettings>) {
  const t = useTranslations("flows.form");
  const errorAt = useProblems(blockSettingsSchema, value);
  return (
    <Stack>
      <SkipInput error={errorAt("skip")} value={value.skip} onChange={(skip) => onChange({ ...value, skip })} />
      <TimeoutInput
        description={t("blockTimeoutHelp")}
        error={errorAt("timeoutMs")}
        value={value.timeoutMs}
        onChange={(timeoutMs) => onChange({ ...value, timeoutMs })}
      />
    </Stack>
  );
}

export function SkipInput({ value, error, onChange }: Controlled<string | undefined> & { error: string | undefined }) {
  const t = useTranslations("flows.form");
  return (
    <NameInput
      label={t("skip")}
      description={t("skipHelp")}
      placeholder="${amount < 100}"
      error={error}
      value={value}
      onChange={(text) => onChange(text.trim() ? text : undefined)}
    />
  );
}
