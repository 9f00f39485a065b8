import { Checkbox, JsonInput, NativeSelect, Stack, TagsInput, TextInput } from "@mantine/core";
import { useLocale, useTranslations } from "next-intl";
import type { SettingProblem } from "@/engine/policies/rule.ts";
import type { PolicyForm } from "@/server/processes/policy.ts";
import { DirectoryPicker } from "../forms/directory-picker.tsx";
import { NumberSetting } from "../forms/number-input.tsx";
import type { PolicyDraft } from "./use-policy-draft.ts";

type SettingsDraft = Pick<PolicyDraft, "settings" | "setSetting" | "tenant" | "peopleIn" | "setPeopleIn">;
export type Schema = PolicyForm["policies"][number]["schema"];

/** A policy's settings, as inputs made from its zod schema. */
export function SchemaForm({
  schema,
  draft,
  problems,
}: {
  schema: Schema;
  draft: SettingsDraft;
  problems: SettingProblem[];
}) {
  return (
    <Stack gap="sm">
      {Object.entries(schema.properties ?? {}).map(([name, property]) => (
        <SettingInput
          key={name}
          name={name}
          schema={typeof property === "object" ? property : {}}
          draft={draft}
          error={problems.find(({ setting }) => setting === name)?.message}
        />
      ))}
    </Stack>
  );
}

function SettingInput({
  name,
  schema,
  draft,
  error,
}: {
  name: string;
  schema: Schema;
  draft: SettingsDraft;
  error?: string;
}) {
  const t = useTranslations("common");
  const titles = schema.titles as Record<string, string> | undefined;
  const locale = useLocale();
  const common = { label: titles?.[locale] ?? schema.title ?? name, description: schema.description, error };
  const value = draft.settings[name];
  const set = draft.setSetting.bind(null, name);
  const { type, format, items, enum: choices } = schema;

  if (format === "person" || format === "people") {
    const single = format === "person";
    return (
      <DirectoryPicker
        {...common}
        kinds={["person"]}
        tenant={draft.tenant}
        single={single}
        value={draft.peopleIn(name)}
        onChange={(chosen) => draft.setPeopleIn(name, chosen, single)}
      />
    );
  }
  if (choices) {
    return (
      <NativeSelect
        {...common}
        data={[{ value: "", label: t("choose") }, ...choices.map(String)]}
        value={String(value ?? "")}
        onChange={(event) => set(choices.find((choice) => String(choice) === event.target.value) ?? null)}
      />
    );
  }
  if (type === "boolean")
    return <Checkbox {...common} checked={value === true} onChange={(event) => set(event.target.checked)} />;
  if (type === "string")
    return <TextInput {...common} value={String(value ?? "")} onChange={(event) => set(event.target.value || null)} />;
  if (type === "integer" || type === "number") {
    return (
      <NumberSetting
        {...common}
        decimals={type === "integer" ? 0 : undefined}
        value={value as number | undefined}
        onChange={(next) => set(next ?? null)}
      />
    );
  }
  if (type === "array" && (items as Schema | undefined)?.type === "string")
    return <TagsInput {...common} value={(value as string[] | undefined) ?? []} onChange={set} />;
  const setJson = (text: string) => {
    try {
      set(text ? JSON.parse(text) : null);
    } catch {
      // Sent as it is, so that the schema refuses it and half-typed JSON cannot save the older value.
      set(text);
    }
  };
  return (
    <JsonInput
      {...common}
      autosize
      defaultValue={value === undefined ? "" : JSON.stringify(value, null, 2)}
      onChange={setJson}
    />
  );
}
