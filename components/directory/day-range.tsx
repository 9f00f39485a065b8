import { Group, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";

export interface Days {
  from: string;
  until: string;
}

export function DayRange({
  value,
  onChange,
  errorOf,
}: {
  value: Days;
  onChange(days: Days): void;
  errorOf(input: keyof Days): string | undefined;
}) {
  const t = useTranslations("days");
  const input = (name: keyof Days) => ({
    type: "date",
    required: true,
    label: t(name),
    error: errorOf(name),
    value: value[name],
  });
  return (
    <Group gap="xs" grow align="flex-start">
      <TextInput
        {...input("from")}
        onChange={({ target: { value: from } }) =>
          onChange({ from, until: value.until <= value.from || value.until < from ? from : value.until })
        }
      />
      <TextInput {...input("until")} onChange={(event) => onChange({ ...value, until: event.target.value })} />
    </Group>
  );
}
