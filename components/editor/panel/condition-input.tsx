import { Stack } from "@mantine/core";
import { useTranslations } from "next-intl";
import { expressionOf, type Rule, ruleOf } from "@/authoring/cards/conditions.ts";
import { type Subject, testable } from "@/authoring/cards/subjects.ts";
import { typeOf } from "@/engine/forms/types/index.ts";
import { defaultRoutes } from "@/engine/model/extensions/policy.ts";
import { ConditionEditor } from "../../builder/panels/condition-editor.tsx";
import { useDesign } from "../../design/use-design.ts";
import { AsWritten } from "./as-written.tsx";

export function useSubjects(): Subject[] {
  const t = useTranslations("designer.condition");
  const { subjects = [], countedSteps = [] } = useDesign().state.check ?? {};
  const options = (["accept", "reject"] as const).map((verdict) => ({
    value: defaultRoutes[verdict],
    label: t(verdict),
  }));
  const verdict: Subject = { name: "nextSeqId", label: t("verdict"), type: "choice", required: true, options };
  return countedSteps.length ? [...subjects, verdict] : subjects;
}

/** A select would show "Choose" for a value that is none of its options, as if nothing were written. */
const hasKnownOptions = (rule: Rule, subjects: Subject[]) =>
  rule.flat().every(({ field, value }) => {
    const subject = subjects.find(({ name }) => name === field);
    return (
      !value ||
      !subject?.options ||
      !typeOf(subject).hasOnlyOptions ||
      subject.options.some((each) => each.value === value)
    );
  });

/** A condition, picked as on the cards wherever they can say it. Its text changes only when one of the inputs does. */
export function ConditionInput({ value = "", onChange }: { value?: string; onChange(expression: string): void }) {
  const t = useTranslations("designer.condition");
  const subjects = useSubjects();
  const read = value.trim() ? ruleOf(value) : [];
  const rule = read && hasKnownOptions(read, subjects) ? read : undefined;
  // What a program or a listener sets is in no form.
  const named = new Set(["", ...testable(subjects).map(({ name }) => name)]);
  const others = [...new Set(rule?.flat().map(({ field }) => field))].filter((name) => !named.has(name));
  const known = [...subjects, ...others.map((name): Subject => ({ name, label: name, type: "any" }))];
  return (
    <Stack gap={6}>
      {rule && (
        <ConditionEditor
          isOptional
          {...{ rule, known }}
          onChange={(next) => onChange(next.length ? expressionOf(next) : "")}
        />
      )}
      <AsWritten isPicked={Boolean(rule)} help={t("help", { example: "${amount >= 1000}" })} {...{ value, onChange }} />
    </Stack>
  );
}
