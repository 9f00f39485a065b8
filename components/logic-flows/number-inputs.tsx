import { NumberInput, type NumberInputProps } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";

type Props = Omit<NumberInputProps, "value" | "onChange"> & {
  value: number | undefined;
  onChange(value: number | undefined): void;
};

const numberIn = (text: string | number) => (Number.isNaN(Number.parseFloat(`${text}`)) ? undefined : Number(text));

/** Shows what was typed, such as "0.", for as long as that means its value. */
export function OptionalNumber({ value, onChange, ...input }: Props) {
  const [typed, setTyped] = useState<string | number>("");
  return (
    <NumberInput
      hideControls
      allowNegative={false}
      {...input}
      value={numberIn(typed) === value ? typed : (value ?? "")}
      onChange={(text) => {
        setTyped(text);
        if (numberIn(text) !== value) onChange(numberIn(text));
      }}
    />
  );
}

/** In seconds to the eye, and in milliseconds as a value. */
export function TimeoutInput({ value, onChange, ...input }: Props) {
  return (
    <OptionalNumber
      label={useTranslations("flows.form")("timeout")}
      decimalScale={3}
      {...input}
      value={value && value / 1000}
      onChange={(seconds) => onChange(seconds && Math.round(seconds * 1000))}
    />
  );
}
