import { Checkbox, NativeSelect, Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { stepCodec } from "@/engine/model/extensions/step.ts";
import type { StepSettings } from "@/engine/model/step-settings.ts";
import { RuleEditor } from "../../builder/rule-editor.tsx";
import { StepSettingsEditor } from "../../builder/step-settings-editor.tsx";
import { useDraftNames } from "../../builder/use-lookups.ts";
import { useDesign } from "../../design/use-design.ts";
import { DirectoryPicker } from "../../forms/directory-picker.tsx";
import { extensionFor, extensionsOf, jsonFor } from "../canvas/extensions.ts";
import { withoutAliases } from "../canvas/ids.ts";
import { partOf } from "../canvas/moddle.ts";
import { settingOf } from "../canvas/writer.ts";
import { managerApproval, readRule, writeRule } from "./rule.ts";
import { Section, type SectionProps, Setting } from "./section.tsx";

const holders = { assignee: "person", candidateUsers: "person", candidateGroups: "group" } as const;
const holderNames = Object.keys(holders) as (keyof typeof holders)[];

export function Step({ writer, part }: SectionProps) {
  const t = useTranslations("editor.step");
  const { fields = [], countedSteps = [] } = useDesign().state.check ?? {};
  const id = withoutAliases(part.id ?? "");
  const rule = readRule(part);
  const written = jsonFor<Partial<StepSettings>>(part, stepCodec) ?? {};
  // What is half filled in does not pass the schema, and is shown as it is.
  const settings = stepCodec.schema.safeParse(written).data ?? stepCodec.withDefaults(written);
  // A Java class that stands for a policy, by its name or by a binding.
  const [isCountedByFile] = useState(() => !rule && extensionsOf(part, "taskListener").length > 0);
  const alias = isCountedByFile && !rule ? countedSteps.find(({ step }) => step === id) : undefined;
  const named = [
    ...holderNames.map((name) => settingOf(part, name)),
    settingOf(partOf(part, "loopCharacteristics"), "collection"),
  ].filter(Boolean);

  const choose = (mode: string) =>
    writeRule(
      writer,
      part,
      mode === "policy" ? { ...managerApproval, ...(named.length ? { approvers: [] } : {}) } : undefined,
    );
  const others = fields.filter(({ step }) => step !== id);
  return (
    <>
      <Section title={t("who")}>
        {alias ? (
          <Text c="dimmed">{t("alias")}</Text>
        ) : (
          <NativeSelect
            label={t("mode")}
            data={(["policy", "plain"] as const).map((value) => ({ value, label: t(value) }))}
            value={rule ? "policy" : "plain"}
            onChange={({ target }) => choose(target.value)}
          />
        )}
        {rule && (
          <RuleEditor
            value={rule}
            onChange={(next) => writeRule(writer, part, next)}
            stepSettings={settings}
            peopleFields={others.filter(({ holdsPeople }) => holdsPeople)}
            askedByModel={named.length ? t("fromFile") : undefined}
            offersRejection
          />
        )}
        {!rule?.approvers.length && <Holders writer={writer} part={part} />}
      </Section>
      <Section title={t("settings")} open={Boolean(extensionFor(part, stepCodec))}>
        <Stack gap={0}>
          <StepSettingsEditor
            step={id}
            value={settings}
            onChange={(next) => writer.setExtension(part, stepCodec, next)}
            rule={rule ?? alias}
            fields={fields.map((field) => ({ ...field, isOwn: field.step === id, isInternal: false }))}
          />
        </Stack>
      </Section>
    </>
  );
}

function Holders({ writer, part }: SectionProps) {
  const t = useTranslations("editor.step");
  const names = useDraftNames();
  const hasExpression = holderNames.some((name) => /[$#]\{/.test(settingOf(part, name)));
  const [wantsText, setWantsText] = useState(hasExpression);
  const isText = wantsText || hasExpression;
  return (
    <>
      {holderNames.map((name) => {
        if (isText) return <Setting key={name} writer={writer} part={part} name={name} label={t(name)} />;
        const ids = settingOf(part, name)
          .split(",")
          .flatMap((id) => id.trim() || []);
        return (
          <DirectoryPicker
            key={name}
            label={t(name)}
            single={name === "assignee"}
            kinds={[holders[name]]}
            tenant={names.tenant}
            value={ids.map((id) => names.of(holders[name], id))}
            onChange={(chosen) => {
              names.learn(chosen);
              writer.setSettings(part, { [name]: chosen.map(({ id }) => id).join(",") });
            }}
          />
        );
      })}
      <Checkbox
        label={t("asExpression")}
        checked={isText}
        disabled={hasExpression}
        onChange={({ target }) => setWantsText(target.checked)}
      />
    </>
  );
}
