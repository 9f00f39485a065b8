import { Group, NativeSelect, Text, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { isCertainDate } from "@/authoring/cards/subjects.ts";
import {
  blankTimers,
  isCount,
  type Picked,
  pickedIn,
  repeatDays,
  type Span,
  spanUnits,
  type TimerKind,
  timerKinds,
  timerText,
} from "@/authoring/timers.ts";
import { DateInput } from "../../common/date-input.tsx";
import { useDesign } from "../../design/use-design.ts";
import { NumberSetting } from "../../forms/number-input.tsx";
import { Amount } from "../../steps/inputs.tsx";
import { isA, partOf } from "../canvas/moddle.ts";
import { AsWritten } from "./as-written.tsx";
import type { SectionProps } from "./section.tsx";

/** `part` is the timer's definition. */
export function Timer({ writer, part }: SectionProps) {
  const t = useTranslations("editor.timer");
  const bodyOf = (name: TimerKind) => partOf(part, name)?.get("body") ?? "";
  const kind =
    timerKinds.find((name) => bodyOf(name).trim()) ?? timerKinds.find((name) => partOf(part, name)) ?? "timeDuration";
  const text = bodyOf(kind);
  // What is half picked is written as nothing.
  const [own, setOwn] = useState<Picked>();
  const picked = own && timerText(own) === text ? own : pickedIn(kind, text);
  const blank = (body: string) => writer.create("FormalExpression", { body });
  // The element stays while it is empty, with whatever else is on it, such as a cycle's end.
  const write = (body: string) => {
    const present = partOf(part, kind);
    if (present) writer.update(present, { body });
    else writer.update(part, { [kind]: blank(body) });
  };
  const choose = (next: string) => {
    setOwn(undefined);
    writer.update(part, Object.fromEntries(timerKinds.map((name) => [name, name === next ? blank("") : undefined])));
  };
  const pick = (next: Picked) => {
    setOwn(next);
    write(timerText(next));
  };
  const event = part.$parent;
  const hasFields = !(isA(event, "StartEvent") && isA(event?.$parent, "Process"));
  return (
    <>
      <NativeSelect
        label={t("kind")}
        data={timerKinds.map((value) => ({ value, label: t(`${value}.choice`) }))}
        value={kind}
        onChange={({ target }) => choose(target.value)}
      />
      {picked?.kind === "after" && <SpanInput label={t("timeDuration.label")} value={picked} onChange={pick} />}
      {(picked?.kind === "at" || picked?.kind === "field") && (
        <Moment value={picked} hasFields={hasFields} onChange={pick} />
      )}
      {(picked?.kind === "every" || picked?.kind === "on") && <Repeat value={picked} onChange={pick} />}
      <AsWritten isPicked={Boolean(picked)} help={t(`${kind}.help`)} value={text} onChange={write} />
    </>
  );
}

interface PickerProps<Kind extends Picked["kind"]> {
  value: Extract<Picked, { kind: Kind }>;
  onChange(value: Picked): void;
}

function SpanInput({ label, value, onChange }: PickerProps<"after" | "every"> & { label: string }) {
  const t = useTranslations("designer.timer");
  return (
    <Group grow gap="xs" align="flex-start">
      <Amount
        label={label}
        decimals={0}
        maxLength={5}
        error={!isCount(value.length)}
        value={value.length}
        onChange={(length) => onChange({ ...value, length })}
      />
      <NativeSelect
        label={t("unit")}
        data={spanUnits.map((unit) => ({ value: unit, label: t(`units.${unit}`) }))}
        value={value.unit}
        onChange={({ target }) => onChange({ ...value, unit: target.value as Span["unit"] })}
      />
    </Group>
  );
}

function TimeInput({ value, onChange }: PickerProps<"at" | "on">) {
  return (
    <TextInput
      type="time"
      label={useTranslations("designer.timer")("time")}
      error={!value.time}
      value={value.time}
      onChange={({ target }) => onChange({ ...value, time: target.value })}
    />
  );
}

function Zone() {
  const t = useTranslations("designer.timer");
  const timeZone = useDesign().state.check?.timeZone;
  return (
    <Text c="dimmed" size="xs">
      {timeZone && t("zone", { timeZone })}
    </Text>
  );
}

function Moment({ value, hasFields, onChange }: PickerProps<"at" | "field"> & { hasFields: boolean }) {
  const t = useTranslations("designer.timer");
  const { subjects = [] } = useDesign().state.check ?? {};
  const field = value.kind === "field" ? value.field : "";
  const labels = new Map(subjects.filter(isCertainDate).map(({ name, label }) => [name, label]));
  const fields = [...new Set([...(hasFields ? labels.keys() : []), field])].filter(Boolean);
  return (
    <>
      {fields.length > 0 && (
        <NativeSelect
          label={t("source")}
          data={[
            { value: "", label: t("fixed") },
            ...fields.map((name) => ({ value: name, label: t("field", { field: labels.get(name) ?? name }) })),
          ]}
          value={field}
          onChange={({ target }) =>
            onChange(target.value ? { kind: "field", field: target.value } : blankTimers.timeDate)
          }
        />
      )}
      {value.kind === "at" && (
        <Group grow gap="xs" align="flex-start">
          <DateInput label={t("day")} value={value.day} onChange={(day) => onChange({ ...value, day })} />
          <TimeInput value={value} onChange={onChange} />
        </Group>
      )}
      <Zone />
    </>
  );
}

function Repeat({ value, onChange }: PickerProps<"every" | "on">) {
  const t = useTranslations("designer.timer");
  const schedule = useTranslations("flows.schedule");
  const choose = (chosen: string) => {
    const days = repeatDays.find((each) => each === chosen);
    onChange(days ? { kind: "on", days, time: value.kind === "on" ? value.time : "09:00" } : blankTimers.timeCycle);
  };
  return (
    <>
      <NativeSelect
        label={schedule("repeat")}
        data={[
          { value: "", label: t("interval") },
          ...repeatDays.map((days) => ({ value: days, label: schedule(`days.${days}`) })),
        ]}
        value={value.kind === "on" ? value.days : ""}
        onChange={({ target }) => choose(target.value)}
      />
      {value.kind === "on" ? (
        <>
          <TimeInput value={value} onChange={onChange} />
          <Zone />
        </>
      ) : (
        <>
          <SpanInput label={t("every")} value={value} onChange={onChange} />
          <NumberSetting
            label={t("times")}
            placeholder={t("endless")}
            decimals={0}
            maxLength={5}
            error={value.times !== undefined && !isCount(value.times)}
            value={value.times}
            onChange={(times) => onChange({ ...value, times })}
          />
        </>
      )}
    </>
  );
}
