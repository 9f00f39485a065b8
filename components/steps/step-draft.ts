import { type StepSettings, stepSettingsSchema } from "@/engine/model/step-settings.ts";
import { capabilitiesOf } from "@/engine/policies/built-in/index.ts";
import type { StepForm } from "@/server/processes/step-settings.ts";
import type { Choice } from "../forms/directory-picker.tsx";
import type { Names } from "../forms/use-names.ts";
import type { RuleValue } from "../policy/use-policy-draft.ts";

/** The settings being edited. A number that is not typed yet is NaN and a person is "", and the schema refuses both. */
export function stepDraftOf(
  settings: StepSettings,
  onChange: (settings: StepSettings) => void,
  { names, showsProblems }: { names: Names; showsProblems: boolean },
) {
  const problems = stepSettingsSchema.safeParse(settings).error?.issues.map(({ path }) => `${path.join(".")}.`) ?? [];
  const person = (id: string) => names.of("person", id);
  return {
    settings,
    person,
    set: (changes: Partial<StepSettings>) => onChange({ ...settings, ...changes }),
    isComplete: !problems.length,
    isInvalid: (path = "") => showsProblems && problems.some((each) => each.startsWith(path && `${path}.`)),
    /** A picker's props, for settings that hold ids. */
    picking: (ids: string[], choose: (ids: string[]) => void) => ({
      kinds: ["person" as const],
      tenant: names.tenant,
      value: ids.filter(Boolean).map(person),
      onChange(chosen: Choice[]) {
        names.learn(chosen);
        choose(chosen.map(({ id }) => id));
      },
    }),
  };
}

export interface SectionProps {
  /** `settings` are those that it was opened with. */
  form: Pick<StepForm, "settings" | "offeredByDefault" | "counting" | "fields" | "answers"> & {
    step: { isApproval: boolean };
  };
  draft: ReturnType<typeof stepDraftOf>;
}

/** What a rule that is not published yet makes use of. */
export function countingOf(rule: Pick<RuleValue, "policy" | "settings">, { hearEveryone, veto }: StepSettings) {
  const { weighs = false, firstVoteDecides = false } = capabilitiesOf(rule.policy);
  return {
    weighs,
    // Settings that this policy refuses stay in view, so that they can be switched off.
    firstDecides: firstVoteDecides && !hearEveryone && !veto.length,
    designated: [rule.settings.people ?? []].flat().map(String),
  };
}
