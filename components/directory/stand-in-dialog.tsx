import { Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { Dialog } from "../common/dialog.tsx";
import { useInputError } from "../common/failure.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { type Choice, DirectoryPicker } from "../forms/directory-picker.tsx";
import { DayRange } from "./day-range.tsx";

interface StandInProps {
  /** Who is away. */
  person: { id: string; name: string; tenant: string };
  today?: string;
  onClose(): void;
}

export function StandInDialog({ person, today = "", onClose }: StandInProps) {
  const t = useTranslations("standIns");
  const confirm = useTranslations("common")("save");
  const action = useAction();
  const errorOf = useInputError(action.failure);
  const [standIn, setStandIn] = useState<Choice[]>([]);
  const [days, setDays] = useState({ from: today, until: today });
  const save = () =>
    action.run(
      () => perform("createStandIn", { person: person.id, standIn: standIn[0]?.id ?? "", ...days }),
      () => {
        confirmDone(t("named"));
        onClose();
      },
    );
  return (
    <Dialog
      title={t("dialog", { name: person.name })}
      confirm={confirm}
      action={action}
      inputs={["standIn", "from", "until"]}
      onConfirm={save}
      onClose={onClose}
    >
      <DirectoryPicker
        single
        withAsterisk
        label={t("standIn")}
        kinds={["person"]}
        tenant={person.tenant}
        error={errorOf("standIn")}
        value={standIn}
        onChange={setStandIn}
      />
      <DayRange value={days} onChange={setDays} errorOf={errorOf} />
      <Text c="dimmed" fz={13}>
        {t("limits")}
      </Text>
    </Dialog>
  );
}
