import { Box, Loader, NativeSelect, Stack } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { StepSettings } from "@/engine/model/step-settings.ts";
import { capabilitiesOf, isBuiltIn } from "@/engine/policies/built-in/index.ts";
import type { DraftChoices } from "@/server/processes/drafts/lookups.ts";
import { useWords } from "../common/use-words.ts";
import { useDesign } from "../design/use-design.ts";
import { RuleFields, RuleOption, Voters } from "../policy/rule-fields.tsx";
import { TrialPanel } from "../policy/trial-panel.tsx";
import { type RuleValue, settingsFor, usePolicyDraft } from "../policy/use-policy-draft.ts";
import { trialCountingOf, useTrial } from "../policy/use-trial.ts";
import { Section } from "./section.tsx";
import { useDraftChoices, useDraftNames } from "./use-lookups.ts";

interface RuleEditorProps {
  value: RuleValue;
  onChange(value: RuleValue): void;
  /** The step's, for its weights and vetoes. */
  stepSettings: StepSettings;
  peopleFields: { name: string; label: string }[];
  /** Who votes while there are no approvers. */
  askedByModel?: string;
  /** Whether to ask what a rejection does. */
  offersRejection: boolean;
}

/** Who approves a step of the open draft, and by what rule. */
export function RuleEditor(props: RuleEditorProps) {
  const t = useTranslations("builder");
  const choices = useDraftChoices();
  return choices ? (
    <Rule {...props} policies={choices.policies} />
  ) : (
    <Loader size="sm" role="img" aria-label={t("loading")} />
  );
}

function Rule({
  value,
  onChange,
  stepSettings,
  askedByModel = "",
  offersRejection,
  ...options
}: RuleEditorProps & Pick<DraftChoices, "policies">) {
  const t = useTranslations("policy");
  const words = useWords();
  const tryIt = useTranslations("builder.panel")("tryRule");
  const { policies } = options;
  const { policy, approvers } = value;
  const chosen = policies.find(({ name }) => name === policy);
  // A file may leave out what has a default, but what the admin has emptied stays empty.
  const shown = { ...settingsFor(policies, policy, { share: null, count: null }), ...value.settings };
  const draft = usePolicyDraft({ ...value, settings: shown }, onChange, { ...options, names: useDraftNames() });
  const counting = trialCountingOf(stepSettings);
  const trial = useTrial("tryDraftPolicy", { ...draft.rule, draftId: useDesign().draft.id, counting });
  const isOnePerson =
    approvers.length < 2 && approvers.every(({ kind }) => /^(person|manager|department-head)$/.test(kind));
  const isPlain = isOnePerson && capabilitiesOf(policy).unanimous && !trial.problems.length;
  return (
    <Stack>
      <Voters draft={draft} askedByModel={askedByModel} />
      <NativeSelect
        label={t("rule")}
        description={!isBuiltIn(policy) && chosen?.description && words.local(chosen.description)}
        data={[
          ...policies.map(({ name, title }) => ({ value: name, label: words.local(title) })),
          ...(chosen ? [] : [policy]),
        ]}
        value={policy}
        onChange={(event) => draft.setPolicy(event.target.value)}
      />
      {!isPlain && <RuleFields draft={draft} trial={trial} />}
      {(!isOnePerson || value.sequential) && <RuleOption name="order" draft={draft} />}
      {offersRejection && <RuleOption name="onRejection" draft={draft} />}
      {approvers.length > 0 && !isPlain && (
        <Box mb={-16}>
          <Section title={tryIt}>
            <TrialPanel
              trial={trial}
              hasFixedSeats={!approvers.some(({ kind }) => kind === "field" || kind === "chosen")}
            />
          </Section>
        </Box>
      )}
    </Stack>
  );
}
