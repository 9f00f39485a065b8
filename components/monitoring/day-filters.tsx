import { TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { Days } from "../directory/day-range.tsx";

interface DaysProps {
  value: Days;
  labels: Days;
  required?: boolean;
  onChange(days: Days): void;
}

/** A year passes through 0002 and 0020 as it is typed, so only whole days in order are reported. */
export function DayFilters({ value, labels, required, onChange }: DaysProps) {
  const t = useTranslations("requestFilters");
  const [typed, setTyped] = useState({ over: value, days: value });
  const days = typed.over.from === value.from && typed.over.until === value.until ? typed.days : value;
  const isBackwards = ({ from, until }: Days) => until.startsWith("2") && until < from;
  const isDay = (text: string) => (text ? /^2\d{3}-/.test(text) : !required);
  const report = useDebouncedCallback((next: Days) => {
    if (isDay(next.from) && isDay(next.until) && !isBackwards(next)) onChange(next);
  }, 400);
  return (["from", "until"] as const).map((name) => (
    <TextInput
      key={name}
      type="date"
      min="2000-01-01"
      max="2999-12-31"
      flex="1 1 140px"
      maw={240}
      label={labels[name]}
      value={days[name]}
      error={name === "until" && isBackwards(days) && t("backwards")}
      onChange={(event) => {
        const next = { ...days, [name]: event.target.value };
        setTyped({ over: value, days: next });
        report(next);
      }}
    />
  ));
}
