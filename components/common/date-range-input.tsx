import { Group } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useTranslations } from "next-intl";
import { type ReactNode, useRef, useState } from "react";
import { dayNamed } from "@/engine/base/day.ts";
import { DateInput, type DateInputProps } from "./date-input.tsx";

/** Both days count. Each is as a `DateInput` holds it. */
export interface Days {
  from: string;
  until: string;
}

interface RangeProps extends Omit<DateInputProps, "value" | "onChange" | "label" | "error" | "range" | "ref"> {
  value: Days;
  onChange(days: Days): void;
  /** "First day" and "Last day", unless others are given. */
  labels?: Days;
  errors?: { from?: ReactNode; until?: ReactNode };
}

const isBackwards = ({ from, until }: Days) => Boolean(dayNamed(from) && dayNamed(until)) && until < from;

/** A first and a last day, side by side. Picking the first leads on to the last, unless that is there already. */
export function DateRangeInput({ value, onChange, labels, errors, min, ...input }: RangeProps) {
  const t = useTranslations();
  const last = useRef<{ open(): void }>(null);
  const end = (name: keyof Days) => ({
    flex: "1 1 8.5rem",
    ...input,
    label: labels?.[name] ?? t(`days.${name}`),
    value: value[name],
    range: isBackwards(value) ? undefined : ([value.from, value.until] as [string, string]),
    onChange: (day: string) => onChange({ ...value, [name]: day }),
  });
  return (
    <Group gap={8} align="flex-start">
      <DateInput
        {...end("from")}
        min={min}
        error={errors?.from}
        onPicked={(from) => (!value.until || isBackwards({ ...value, from })) && last.current?.open()}
      />
      <DateInput
        {...end("until")}
        ref={last}
        min={dayNamed(value.from) ? value.from : min}
        error={errors?.until || (isBackwards(value) && t("dates.backwards"))}
      />
    </Group>
  );
}

/** For a list's filter: it reports only whole days in order, once the typing has paused. An end may be empty, unless `required`. */
export function DateRangeFilter({ value, onChange, required, ...input }: RangeProps) {
  const [typed, setTyped] = useState({ over: value, days: value });
  const isCurrent = typed.over.from === value.from && typed.over.until === value.until;
  if (!isCurrent) setTyped({ over: value, days: value });
  const isWhole = (text: string) => (text ? dayNamed(text) : !required);
  const report = useDebouncedCallback((days: Days) => {
    if (isWhole(days.from) && isWhole(days.until) && !isBackwards(days)) onChange(days);
  }, 400);
  return (
    <DateRangeInput
      w={144}
      {...input}
      value={typed.days}
      onChange={(days) => {
        setTyped({ over: value, days });
        report(days);
      }}
    />
  );
}
