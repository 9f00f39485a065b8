import { Group, Radio, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { dayNamed } from "@/engine/base/day.ts";
import type { CalendarChange, CalendarEntry } from "@/server/directory/calendar.ts";
import { Dialog } from "../common/dialog.tsx";
import { useInputError } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { useAction } from "../common/use-action.ts";
import { DayRange } from "./day-range.tsx";
import { DeleteButton } from "./delete-button.tsx";

interface CalendarDialogProps {
  tenant: string;
  entries: CalendarEntry[];
  /** The one to edit, or else the day that a new one starts with. */
  entry?: CalendarEntry;
  day?: string;
  onSaved(change: CalendarChange, entry: { from: string; name: string }): void;
  onDelete(entry: CalendarEntry): void;
  onClose(): void;
}

const isWeekend = (day: string) => [0, 6].includes(new Date(day).getUTCDay());

export function CalendarDialog({ tenant, entries, entry, day = "", onSaved, onDelete, onClose }: CalendarDialogProps) {
  const t = useTranslations();
  const action = useAction();
  const errorOf = useInputError(action.failure);
  const [name, setName] = useState(entry?.name ?? "");
  const [kind, setKind] = useState((entry?.working ?? isWeekend(day)) ? "working" : "holiday");
  const [days, setDays] = useState({ from: entry?.from ?? day, until: entry?.until ?? day });
  const replaces = entry && { from: entry.from, until: entry.until, name: entry.name, working: entry.working };
  const save = () =>
    action.run(
      () => perform("setCalendarDays", { tenant, name, working: kind === "working", ...days, replaces }),
      (change) => onSaved(change, { from: days.from, name }),
    );
  const overlapped = entries.filter(
    ({ from, until }) =>
      from !== entry?.from && dayNamed(days.from) && dayNamed(days.until) && from <= days.until && days.from <= until,
  );
  return (
    <Dialog
      title={t(entry ? "calendar.edit" : "calendar.add")}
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
      {overlapped.length > 0 && (
        <Notice tone="amber">
          {t("calendar.overlaps", { names: [...new Set(overlapped.map((each) => each.name))].join(t("common.comma")) })}
        </Notice>
      )}
      {entry && <DeleteButton onClick={() => onDelete(entry)} />}
    </Dialog>
  );
}
