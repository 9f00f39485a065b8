import { Group, Radio } from "@mantine/core";
import { useTranslations } from "next-intl";
import { captionsOf, type FieldInput, type InputProps } from "./input.ts";

/** Neither is chosen to begin with, so that "no" is never an answer that nobody gave. */
function YesOrNo(props: InputProps<string>) {
  const t = useTranslations("common");
  const { field, entry, onChange } = props;
  const labelOf = (value: string) => field.options?.find((each) => each.value === value && each.label !== value)?.label;
  return (
    <Radio.Group {...captionsOf(props)} value={entry} onChange={onChange}>
      <Group mt={6} mb={4}>
        <Radio value="true" label={labelOf("true") ?? t("yes")} />
        <Radio value="false" label={labelOf("false") ?? t("no")} />
      </Group>
    </Radio.Group>
  );
}

export const booleanInput: FieldInput<string> = { Input: YesOrNo, entryOf: (value) => String(value ?? "") };
