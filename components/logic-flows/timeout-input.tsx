import { useTranslations } from "next-intl";
import type { ComponentProps } from "react";
import { NumberSetting } from "../forms/number-input.tsx";

/** In seconds to the eye, and in milliseconds as a value. */
export function TimeoutInput({ value, onChange, ...input }: ComponentProps<typeof NumberSetting>) {
  return (
    <NumberSetting
      label={useTranslations("flows.form")("timeout")}
      {...input}
      value={value && value / 1000}
      onChange={(seconds) => onChange(seconds && Math.round(seconds * 1000))}
    />
  );
}
