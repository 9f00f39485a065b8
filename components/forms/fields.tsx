import {
  Autocomplete,
  Fieldset,
  Group,
  NativeSelect,
  Radio,
  Stack,
  TagsInput,
  Textarea,
  TextInput,
} from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { Field, FieldProblem } from "@/engine/forms/field.ts";
import type { Failure } from "../common/use-action.ts";
import { type Choice, DirectoryPicker } from "./directory-picker.tsx";
import type { Draft, Entry } from "./draft.ts";

interface FieldsProps {
  fields: Field[];
  draft: Draft;
  onChange(draft: Draft): void;
  tenant: string;
  failure: Failure | undefined;
  /** The path of the object that these are the parts of. */
  prefix?: string;
}

export function Fields({ fields, draft, onChange, tenant, failure, prefix = "" }: FieldsProps) {
  const t = useTranslations("fieldProblems");
  // A field's error goes as soon as the field is changed.
  const [changed, setChanged] = useState<{ since?: Failure; names: string[] }>({ names: [] });
  const corrected = changed.since === failure ? changed.names : [];
  const problems = failure?.code === "invalid-form" ? (failure.details.problems as FieldProblem[]) : [];
  return (
    <Stack gap="sm">
      {fields.map((field) => {
        const { name, label } = field;
        const entry = draft[name] ?? "";
        const change = (next: Entry) => {
          if (!corrected.includes(name)) setChanged({ since: failure, names: [...corrected, name] });
          onChange({ ...draft, [name]: next });
        };
        const found = corrected.includes(name)
          ? undefined
          : problems.find((problem) => problem.field === prefix + name);
        return field.fields ? (
          <Fieldset key={name} legend={label}>
            <Fields
              fields={field.fields}
              draft={entry as Draft}
              onChange={change}
              tenant={tenant}
              failure={failure}
              prefix={`${prefix}${name}.`}
            />
          </Fieldset>
        ) : (
          <FieldInput
            key={name}
            field={field}
            entry={entry}
            onChange={change}
            tenant={tenant}
            error={found && t(found.problem, { limit: found.limit })}
          />
        );
      })}
    </Stack>
  );
}

interface InputProps {
  field: Field;
  entry: Entry;
  onChange(entry: Entry): void;
  tenant: string;
  error: string | undefined;
}

function FieldInput({ field, entry, onChange, tenant, error }: InputProps) {
  const t = useTranslations("common");
  const { type, options, currency } = field;
  const common = { label: field.label, withAsterisk: field.required, error };
  const text = {
    ...common,
    value: entry as string,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  const isNumber = type === "integer" || type === "number" || type === "money";
  const captionOf = (value: string) => options?.find((each) => each.value === value && each.label !== value)?.label;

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
        description={t("enterAfterEach")}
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
