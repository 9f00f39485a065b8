import { Input, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useId } from "react";
import { isMap } from "@/engine/base/value.ts";
import { typeOf } from "@/engine/forms/types/index.ts";
import classes from "../forms.module.css";
import { type FieldInput, type InputProps, partsOf, textOf } from "./input.ts";

type DateRange = { start: string; end: string };

function Range({ field, entry: range, onChange, error }: InputProps<DateRange>) {
  const t = useTranslations("forms");
  const id = useId();
  const read = typeOf(field).read(range, field);
  const days = isMap(read) && t("days", { count: Number(read.days) });
  const description = [days, field.hint].filter(Boolean).join(" · ");
  const input = (end: keyof DateRange, label: string) => (
    <TextInput
      type="date"
      max="9999-12-31"
      label={label}
      labelProps={{ c: "dimmed", fw: 400, fz: 13 }}
      aria-describedby={error && `${id}-error`}
      error={Boolean(error)}
      value={range[end]}
      onChange={(event) => onChange({ ...range, [end]: event.target.value })}
    />
  );
  return (
    <Input.Wrapper
      id={id}
      role="group"
      aria-labelledby={`${id}-label`}
      label={field.label}
      labelElement="div"
      withAsterisk={field.required}
      description={description}
      error={error}
    >
      <div className={classes.range}>
        {input("start", t("firstDay"))}
        {input("end", t("lastDay"))}
      </div>
    </Input.Wrapper>
  );
}

export const dateRangeInput: FieldInput<DateRange> = {
  Input: Range,
  entryOf: (value) => ({ start: textOf(partsOf(value).start), end: textOf(partsOf(value).end) }),
  width: "row",
};
