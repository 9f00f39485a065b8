import { Group, Radio, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { Dialog } from "../common/dialog.tsx";
import { useInputError } from "../common/failure.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { DayRange } from "./day-range.tsx";

export function CalendarDialog({
  tenant,
  onSaved,
  onClose,
}: {
  tenant: string;
  onSaved(year: string): void;
  onClose(): void;
}) {
  const t = useTranslations();
  const action = useAction();
  const errorOf = useInputError(action.failure);
  const [name, setName] = useState("");
  const [kind, setKind] = useState("holiday");
  const [days, setDays] = useState({ from: "", until: "" });
  const save = () =>
    action.run(
      () => perform("setCalendarDays", { tenant, name, working: kind === "working", ...days }),
      () => {
        confirmDone(t("common.saved"));
        onSaved(days.from.slice(0, 4));
        onClose();
      },
    );
  return (
    <Dialog
      title={t("calendar.add")}
      confirm={t("common.save")}
      action={action}
      inputs={["name", "from", "until"]}
      onConfirm={save}
      onClose={onClose}
    >
      <TextInput
        required
        data-autofocus
        maxLength={100}
        label={t("calendar.name")}
        error={errorOf("name")}
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      <Radio.Group label={t("calendar.kind")} value={kind} onChange={setKind}>
        <Group mt={6} gap="8px 20px">
          <Radio value="holiday" label={t("calendar.holiday")} />
          <Radio value="working" label={t("calendar.working")} />
        </Group>
      </Radio.Group>
      <DayRange
        value={days}
        onChange={setDays}
        errorOf={(input) => errorOf(input) && t(input === "until" ? "calendar.invalidUntil" : "inputErrors.from")}
      />
    </Dialog>
  );
}
