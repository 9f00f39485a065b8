import { Button, Input, Text, Textarea, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { blankBranch } from "@/authoring/cards/blanks.ts";
import type { Approval, Handling, StepCard } from "@/authoring/cards/design.ts";
import { isWorkedOut } from "@/authoring/cards/form.ts";
import { formOf, holdsPeople, subjectsIn } from "@/authoring/cards/subjects.ts";
import { typeOf } from "@/engine/forms/types/index.ts";
import { DirectoryPicker } from "../../forms/directory-picker.tsx";
import { useSources } from "../../policy/use-sources.ts";
import { useFlow } from "../flow/use-flow.ts";
import { useSentences } from "../flow/use-sentences.ts";
import { FieldList } from "../form/field-list.tsx";
import { useFieldLinks } from "../form/use-field-links.ts";
import { RuleEditor } from "../rule-editor.tsx";
import { Section } from "../section.tsx";
import { StepSettingsEditor } from "../step-settings-editor.tsx";
import { useDraftNames } from "../use-lookups.ts";
import type { PanelProps } from "./panel.tsx";

export function ApprovalPanel({ card, set, known }: PanelProps<Approval>) {
  const t = useTranslations("builder.panel");
  const sentences = useSentences(useFlow().design);
  const { approvers, policy, policySettings, sequential, rejectionEndsRequest, holders } = card;
  // Cards have no way for a rejection but the end. The policy page can switch that off, and this switches it on again.
  const [offersRejection] = useState(!rejectionEndsRequest);
  return (
    <>
      <RuleEditor
        value={{ approvers, policy, settings: policySettings, sequential, rejectionEndsRequest }}
        onChange={({ settings, ...rule }) => set({ ...rule, policySettings: settings })}
        stepSettings={card.settings}
        peopleFields={known.filter(holdsPeople)}
        askedByModel={holders.length ? sentences.people(holders) : ""}
        offersRejection={offersRejection}
      />
      <Sections card={card} set={set} />
      {!offersRejection && (
        <Text c="dimmed" fz={13}>
          {t("rejection")}
        </Text>
      )}
    </>
  );
}

export function HandlingPanel({ card, set, known }: PanelProps<Handling>) {
  const t = useTranslations("builder");
  const options = {
    roles: ["requester", "manager"] as const,
    peopleFields: known.filter(holdsPeople),
    names: useDraftNames(),
  };
  const holders = useSources(card.holders, (chosen) => set({ holders: chosen }), options);
  const name = (outcome: "done" | "notDone") => blankBranch({ name: t(`panel.outcomes.${outcome}`) });
  return (
    <>
      <DirectoryPicker label={t("panel.holders")} description={t("panel.holdersHelp")} {...holders} />
      {card.branches.length ? (
        <TextInput
          label={t("panel.question")}
          description={t("panel.questionHelp")}
          maxLength={500}
          error={!card.question.trim()}
          value={card.question}
          onChange={(event) => set({ question: event.target.value })}
        />
      ) : (
        <Input.Wrapper label={t("panel.outcomes.title")} labelElement="div" description={t("panel.outcomes.help")}>
          <div>
            <Button
              variant="default"
              size="xs"
              mb={4}
              onClick={() => set({ question: t("words.outcome"), branches: [name("done"), name("notDone")] })}
            >
              {t("panel.outcomes.add")}
            </Button>
          </div>
        </Input.Wrapper>
      )}
      <Sections card={card} set={set} />
    </>
  );
}

function Sections({
  card,
  set,
}: {
  card: StepCard;
  set(changes: Partial<Pick<StepCard, "instructions" | "fields" | "settings">>): void;
}) {
  const t = useTranslations("builder.panel");
  const flow = useFlow();
  const links = useFieldLinks(flow);
  const own = formOf(card);
  const shown = (flow.design.shown ?? []).filter(({ name }) => name);
  const subjects = subjectsIn(flow.design).filter(({ name }) => !shown.some((each) => each.name === name));
  const fields = [...subjects, ...shown].map(({ name, label, ...subject }) => ({
    name,
    label,
    isInternal: "type" in subject && Boolean(typeOf(subject).isUntyped),
    mayEdit: flow.design.fields.some((field) => field.name === name && !isWorkedOut(field)),
    isOwn: own.some((field) => field.name === name),
  }));
  return (
    <div>
      <Section title={t("instructions")} opens={Boolean(card.instructions)}>
        <Textarea
          aria-label={t("instructions")}
          autosize
          minRows={2}
          maxLength={2000}
          value={card.instructions}
          onChange={(event) => set({ instructions: event.target.value })}
        />
      </Section>
      {(card.kind === "handling" || card.fields.length > 0) && (
        <Section title={t("ownFields")} opens={card.fields.length > 0}>
          <FieldList
            fields={card.fields}
            leading={own.slice(0, own.length - card.fields.length)}
            onChange={(changed) => set({ fields: changed })}
            {...links}
          />
        </Section>
      )}
      <StepSettingsEditor
        step={card.id}
        value={card.settings}
        onChange={(settings) => set({ settings })}
        rule={card.kind === "approval" ? { policy: card.policy, settings: card.policySettings } : undefined}
        fields={fields}
      />
    </div>
  );
}
