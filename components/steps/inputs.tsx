import { Radio, Stack } from "@mantine/core";
import type { ComponentProps } from "react";
import { NumberSetting } from "../forms/number-input.tsx";

interface OneOfProps<Value extends string> {
  label: string;
  description?: string;
  values: readonly Value[];
  labelOf(value: Value): string;
  value: Value;
  onChange(value: Value): void;
}

export function OneOf<Value extends string>({ values, labelOf, onChange, ...group }: OneOfProps<Value>) {
  return (
    <Radio.Group
      {...group}
      inputWrapperOrder={["label", "description", "input"]}
      onChange={(value) => onChange(value as Value)}
    >
      <Stack gap={8} mt={8}>
        {values.map((value) => (
          <Radio key={value} value={value} label={labelOf(value)} />
        ))}
      </Stack>
    </Radio.Group>
  );
}

type AmountProps = Omit<ComponentProps<typeof NumberSetting>, "onChange"> & { onChange(value: number): void };

/** For a number that must be given. It is NaN until then. */
export function Amount({ onChange, ...input }: AmountProps) {
  return <NumberSetting {...input} onChange={(value) => onChange(value ?? Number.NaN)} />;
}
