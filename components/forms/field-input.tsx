import { Autocomplete, Group, NativeSelect, Radio, TagsInput, Textarea, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { Field } from "@/engine/forms/field.ts";
import type { Attachment } from "@/engine/forms/files.ts";
import { type DateRange, DateRangeInput } from "./date-range-input.tsx";
import { type Choice, DirectoryPicker } from "./directory-picker.tsx";
import type { Entry } from "./draft.ts";
import { FilesInput } from "./files-input.tsx";

interface InputProps {
  field: Field;
  entry: Entry;
  onChange(entry: Entry): void;
  tenant: string;
  error: string | undefined;
}

/** The input for a field that holds one value. */
export function FieldInput({ field, entry, onChange, tenant, error }: InputProps) {
  const t = useTranslations("common");
  const { type, options, currency } = field;
  const common = { label: field.label, description: field.hint, withAsterisk: field.required, error };
  const text = {
    ...common,
    value: entry as string,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  const isNumber = type === "integer" || type === "number" || type === "money";
  const captionOf = (value: string) => options?.find((each) => each.value === value && each.label !== value)?.label;

  if (type === "files")
    return <FilesInput field={field} files={entry as Attachment[]} onChange={onChange} error={error} />;
  if (type === "date-range")
    return <DateRangeInput field={field} range={entry as DateRange} onChange={onChange} error={error} />;
  if (type === "person" || type === "people") {
    return (
      <DirectoryPicker
        {...common}
        kinds={["person"]}
        tenant={tenant}
        single={type === "person"}
        value={entry as Choice[]}
        onChange={onChange}
      />
    );
  }
  if (type === "boolean") {
    // Neither is chosen to begin with, so that "no" is never an answer that nobody gave.
    return (
      <Radio.Group {...common} value={entry as string} onChange={onChange}>
        <Group mt={6} mb={4}>
          <Radio value="true" label={captionOf("true") ?? t("yes")} />
          <Radio value="false" label={captionOf("false") ?? t("no")} />
        </Group>
      </Radio.Group>
    );
  }
  if (type === "list")
    return (
      <TagsInput
        {...common}
        description={field.hint ?? t("enterAfterEach")}
        value={entry as string[]}
        onChange={onChange}
        allowDuplicates
      />
    );
  if (type === "long-text") return <Textarea {...text} autosize minRows={3} maxRows={12} />;
  if (type === "date") return <TextInput {...text} type="date" max="9999-12-31" />;
  if (options && (type === "choice" || options.some(({ value }) => captionOf(value))))
    return <NativeSelect {...text} data={[{ value: "", label: t("choose") }, ...options]} />;
  if (options)
    return (
      <Autocomplete {...common} value={entry as string} onChange={onChange} data={options.map(({ value }) => value)} />
    );
  return (
    <TextInput
      {...text}
      inputMode={isNumber ? "decimal" : undefined}
      rightSection={currency}
      rightSectionWidth={currency && 52}
    />
  );
}
