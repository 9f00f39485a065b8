import { Button, Checkbox, Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { answerText } from "@/common/answer-text.ts";
import type { AnswerChoice, AnswerValue } from "@/engine/model/answer-choices.ts";
import type { StepSettings } from "@/engine/model/step-settings.ts";
import { Notice } from "../common/notice.tsx";
import { Card } from "../common/page.tsx";
import { OneOf } from "./inputs.tsx";
import type { SectionProps } from "./step-draft.ts";

type Said = StepSettings["answers"][number];

export const hasAnswers = ({ answers, settings }: SectionProps["form"]) =>
  answers.length > 0 || settings.answers.length > 0;

export function Answers({ form, draft }: SectionProps) {
  const t = useTranslations("step.answers");
  const listed = draft.settings.answers;
  const say = (name: string, said?: Said) =>
    draft.set({ answers: [...listed.filter((each) => each.name !== name), ...(said ? [said] : [])] });
  const strays = listed.filter(({ name }) => !form.answers.some((choice) => choice.name === name));
  return (
    <Card title={t("title")}>
      <Stack>
        <Text c="dimmed">{t("help")}</Text>
        {form.answers.map((choice) => {
          const Question = choice.values.length > 2 ? SeveralValues : FewValues;
          const said = listed.find(({ name }) => name === choice.name);
          return <Question key={choice.name} choice={choice} said={said} onChange={(next) => say(choice.name, next)} />;
        })}
        {strays.map(({ name }) => (
          <Notice
            key={name}
            tone="amber"
            action={
              <Button variant="default" size="xs" onClick={() => say(name)}>
                {t("remove")}
              </Button>
            }
          >
            {t("stray", { name })}
          </Notice>
        ))}
      </Stack>
    </Card>
  );
}

interface QuestionProps {
  choice: AnswerChoice;
  said: Said | undefined;
  onChange(said: Said | undefined): void;
}

function useValueText({ isYesOrNo }: AnswerChoice) {
  const t = useTranslations();
  return (value: AnswerValue) => answerText(t, value, isYesOrNo);
}

/** Of two values, one is the yes and the other the no. */
function FewValues({ choice, said, onChange }: QuestionProps) {
  const t = useTranslations("step.answers");
  const textOf = useValueText(choice);
  const { name, label, values } = choice;
  const options: { text: string; said?: Said }[] = [
    ...values.map((each) => ({ text: textOf(each), said: { name, yes: [each.value] } })),
    { text: t("noneIsNo"), said: { name } },
    { text: t("unsaid") },
  ];
  const chosen = options.findIndex((option) => JSON.stringify(option.said) === JSON.stringify(said));
  return (
    <OneOf
      label={t("which", { field: label })}
      description={values.length === 2 ? t("buttons") : undefined}
      values={options.map((_, index) => String(index))}
      labelOf={(index) => options[Number(index)]?.text ?? ""}
      value={String(chosen)}
      onChange={(index) => onChange(options[Number(index)]?.said)}
    />
  );
}

function SeveralValues({ choice, said, onChange }: QuestionProps) {
  const t = useTranslations("step.answers");
  const textOf = useValueText(choice);
  const { name, label, values } = choice;
  return (
    <Stack gap={8}>
      <Checkbox.Group
        label={t("whichOnes", { field: label })}
        value={said?.yes ?? []}
        onChange={(yes) => onChange(yes.length ? { name, yes } : undefined)}
      >
        <Stack gap={8} mt={8}>
          {values.map((each) => (
            <Checkbox key={each.value} value={each.value} label={textOf(each)} />
          ))}
        </Stack>
      </Checkbox.Group>
      <Checkbox
        label={t("noneIsNo")}
        checked={Boolean(said && !said.yes)}
        onChange={({ target }) => onChange(target.checked ? { name } : undefined)}
      />
    </Stack>
  );
}
