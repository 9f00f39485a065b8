import { Input } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useId } from "react";
import { dayNamed } from "@/engine/base/day.ts";
import { isMap } from "@/engine/base/value.ts";
import { typeOf } from "@/engine/forms/types/index.ts";
import { DateRangeInput } from "../../common/date-range-input.tsx";
import { type FieldInput, type InputProps, partsOf, textOf } from "./input.ts";

type DateRange = { start: string; end: string };

function Range({ field, entry: range, onChange, error }: InputProps<DateRange>) {
  const t = useTranslations("forms");
  const id = useId();
  const read = typeOf(field).read(range, field);
  const days = isMap(read) && t("days", { count: Number(read.days) });
  const description = [days, field.hint].filter(Boolean).join(" · ");
  // A day that cannot be read says why itself, and the other one is not at fault.
  const isUnread = (day: string) => day !== "" && !dayNamed(day);
  const hasUnread = isUnread(range.start) || isUnread(range.end);
  const isMarked = (day: string) => Boolean(error) && (!hasUnread || !dayNamed(day));
  const common = hasUnread ? undefined : error;
  return (
    <Input.Wrapper
      id={id}
      role="group"
      aria-labelledby={`${id}-label`}
      label={field.label}
      labelElement="div"
      withAsterisk={field.required}
      description={description}
      error={common}
    >
      <DateRangeInput
        mb={4}
        labels={{ from: t("firstDay"), until: t("lastDay") }}
        labelProps={{ c: "dimmed", fw: 400, fz: 13 }}
        aria-describedby={common && `${id}-error`}
        errors={{ from: isMarked(range.start), until: isMarked(range.end) }}
        value={{ from: range.start, until: range.end }}
        onChange={({ from, until }) => onChange({ start: from, end: until })}
      />
    </Input.Wrapper>
  );
}

export const dateRangeInput: FieldInput<DateRange> = {
  Input: Range,
  entryOf: (value) => ({ start: textOf(partsOf(value).start), end: textOf(partsOf(value).end) }),
  width: "row",
};
