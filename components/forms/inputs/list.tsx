import { TagsInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { captionsOf, type FieldInput, type InputProps, itemsOf } from "./input.ts";

function List(props: InputProps<string[]>) {
  const t = useTranslations("common");
  return (
    <TagsInput
      {...captionsOf(props)}
      description={props.field.hint ?? t("enterAfterEach")}
      value={props.entry}
      onChange={props.onChange}
      allowDuplicates
    />
  );
}

export const listInput: FieldInput<string[]> = { Input: List, entryOf: (value) => itemsOf(value).map(String) };
