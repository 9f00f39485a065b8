import { useTranslations } from "next-intl";
import { isOfferedByDefault, type StepSettings, stepActions } from "@/engine/model/step-settings.ts";
import { useDesign } from "../design/use-design.ts";
import type { RuleValue } from "../policy/use-policy-draft.ts";
import { Actions } from "../steps/actions.tsx";
import { Answers, hasAnswers } from "../steps/answers.tsx";
import { ApproverRules } from "../steps/approver-rules.tsx";
import { Counting } from "../steps/counting.tsx";
import { Deadline } from "../steps/deadline.tsx";
import { FieldAccess, Guards } from "../steps/field-rules.tsx";
import { countingOf, type SectionProps, stepDraftOf } from "../steps/step-draft.ts";
import classes from "./panel.module.css";
import { Section } from "./section.tsx";
import { useDraftNames } from "./use-lookups.ts";

interface EditorProps {
  step: string;
  value: StepSettings;
  onChange(value: StepSettings): void;
  /** Absent for a step with no policy. */
  rule?: Pick<RuleValue, "policy" | "settings">;
  /** Those of all forms. `isOwn` is for the step's own, and `mayEdit` for what the start form asks. */
  fields: SectionProps["form"]["fields"];
}

/** The settings of a step of the open draft, each part folded away. */
export function StepSettingsEditor({ step, value, onChange, rule, fields }: EditorProps) {
  const t = useTranslations("step");
  const own = useTranslations("builder.panel");
  const draft = stepDraftOf(value, onChange, { names: useDraftNames(), showsProblems: true });
  const answers = useDesign().state.check?.answers.filter((choice) => choice.step === step) ?? [];
  const form = {
    settings: value,
    fields,
    answers,
    step: { isApproval: Boolean(rule) },
    offeredByDefault: stepActions.filter((action) => isOfferedByDefault(action, rule?.policy)),
    counting: rule && countingOf(rule, value),
  };
  const sections = [
    ...(hasAnswers(form) ? [{ title: t("answers.title"), Part: Answers, keys: [] }] : []),
    { title: own("access"), Part: FieldAccess, keys: [] },
    { title: t("deadline.title"), Part: Deadline, keys: ["deadline"] },
    { title: t("approvers"), Part: ApproverRules, keys: ["whenNobody"] },
    ...(rule ? [{ title: t("guards.title"), Part: Guards, keys: [] }] : []),
    ...(rule ? [{ title: t("counting.title"), Part: Counting, keys: ["weights"] }] : []),
    { title: t("actions.title"), Part: Actions, keys: [] },
  ];
  return sections.map(({ title, Part, keys }) => (
    <Section key={title} title={title} opens={keys.some(draft.isInvalid)}>
      <div className={classes.unframed}>
        <Part form={form} draft={draft} />
      </div>
    </Section>
  ));
}
