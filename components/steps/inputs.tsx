import { NumberInput, type NumberInputProps, Radio, Stack } from "@mantine/core";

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

type AmountProps = Omit<NumberInputProps, "value" | "onChange"> & { value: number; onChange(value: number): void };

/** Keeps its own text, so that a half-typed "0." is not rewritten under the typist. */
export function Amount({ value, onChange, ...input }: AmountProps) {
  return (
    <NumberInput
      hideControls
      allowNegative={false}
      {...input}
      defaultValue={Number.isNaN(value) ? "" : value}
      onChange={(typed) => onChange(Number.parseFloat(String(typed)))}
    />
  );
}
