import { Checkbox, Group, NativeSelect, Stack, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { StepSettings } from "@/engine/model/step-settings.ts";
import { Notice } from "../common/notice.tsx";
import { Card } from "../common/page.tsx";
import { DirectoryPicker } from "../forms/directory-picker.tsx";
import { Amount, OneOf } from "./inputs.tsx";
import type { SectionProps } from "./step-draft.ts";

type Settings = NonNullable<StepSettings["deadline"]>;

const suggested: Settings = { due: { workingDays: 2 }, reminders: [], whenDue: { kind: "remind" } };
const consequences = ["remind", "escalate", "reassign", "approve", "reject"] as const;

export function Deadline(props: SectionProps) {
  const t = useTranslations("step.deadline");
  const { deadline } = props.draft.settings;
  return (
    <Card title={t("title")}>
      <Stack>
        <Checkbox
          label={t("has")}
          checked={Boolean(deadline)}
          onChange={(event) => props.draft.set({ deadline: event.target.checked ? suggested : undefined })}
        />
        {deadline && <Details {...props} deadline={deadline} />}
      </Stack>
    </Card>
  );
}

function Details({ form: { step }, draft, deadline }: SectionProps & { deadline: Settings }) {
  const t = useTranslations("step.deadline");
  const chooseSomeone = useTranslations("step")("chooseSomeone");
  const { due, reminders, whenDue } = deadline;
  const [unit, length] = "hours" in due ? (["hours", due.hours] as const) : (["workingDays", due.workingDays] as const);
  const set = (changes: Partial<Settings>) => draft.set({ deadline: { ...deadline, ...changes } });
  const setDue = (by: string, count: number) =>
    set({ due: by === "hours" ? { hours: count } : { workingDays: count } });
  return (
    <>
      <Group gap="xs" align="flex-start" grow maw={360}>
        <Amount
          label={t("due")}
          error={draft.isInvalid("deadline.due") && t(`invalid.${unit}`)}
          value={length}
          onChange={(count) => setDue(unit, count)}
        />
        <NativeSelect
          label={t("unit")}
          data={(["workingDays", "hours"] as const).map((value) => ({ value, label: t(value) }))}
          value={unit}
          onChange={(event) => setDue(event.target.value, length)}
        />
      </Group>
      <TextInput
        label={t("reminders")}
        description={t("remindersHelp")}
        maw={360}
        error={draft.isInvalid("deadline.reminders") && t("invalid.reminders")}
        defaultValue={reminders.join(", ")}
        onChange={(event) =>
          set({
            reminders: event.target.value
              .split(/[\s,，、;]+/)
              .filter(Boolean)
              .map(Number),
          })
        }
      />
      <OneOf
        label={t("whenDue")}
        values={consequences.filter((kind) => step.isApproval || kind !== "reject")}
        labelOf={(kind) => t(kind === "approve" && !step.isApproval ? "complete" : kind)}
        value={whenDue.kind}
        onChange={(kind) => set({ whenDue: kind === "reassign" ? { kind, to: "" } : { kind } })}
      />
      {whenDue.kind === "reassign" && (
        <DirectoryPicker
          single
          aria-label={t("reassignTo")}
          error={draft.isInvalid("deadline.whenDue") && chooseSomeone}
          {...draft.picking([whenDue.to], ([to = ""]) => set({ whenDue: { kind: "reassign", to } }))}
        />
      )}
      {whenDue.kind === "approve" && step.isApproval && <Notice tone="amber">{t("approveNote")}</Notice>}
    </>
  );
}
