import { Group, NativeSelect, TagsInput, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { type FormField, isNumeric } from "@/authoring/cards/form.ts";
import { limits } from "@/engine/base/limits.ts";
import { DirectoryPicker } from "../../forms/directory-picker.tsx";
import { useDraftNames } from "../use-lookups.ts";
import type { PartProps } from "./field-settings.tsx";

const counted = {
  text: { key: "maxLength", what: "characters", most: 100_000 },
  "long-text": { key: "maxLength", what: "characters", most: 100_000 },
  "date-range": { key: "max", what: "days", most: 100_000 },
  files: { key: "max", what: "files", most: limits.filesInField },
  lines: { key: "max", what: "lines", most: limits.lines },
} as const;

export function Limits({ field, set, isFaulty }: PartProps) {
  const t = useTranslations("builder.form");
  if (isNumeric(field)) {
    return (
      <Group grow align="flex-start" gap="xs">
        {(["min", "max"] as const).map((key) => (
          <TextInput
            key={key}
            label={t(key)}
            inputMode="decimal"
            error={isFaulty(key) && t("faults.number")}
            value={String(field[key] ?? "")}
            onChange={(event) => set({ [key]: event.target.value.trim() || undefined })}
          />
        ))}
      </Group>
    );
  }
  if (!Object.hasOwn(counted, field.type)) return null;
  const { key, what, most } = counted[field.type as keyof typeof counted];
  const asEnding = (text: string) =>
    text
      .trim()
      .toLowerCase()
      .replace(/^\*?\.?/, ".");
  return (
    <>
      <TextInput
        label={t(`most.${what}`)}
        inputMode="numeric"
        error={isFaulty(key) && t("faults.count", { most })}
        value={String(field[key] ?? "")}
        onChange={({ target: { value } }) =>
          set({ [key]: /^\d{1,9}$/.test(value) ? Number(value) : value || undefined })
        }
      />
      {field.type === "files" && (
        <TagsInput
          label={t("accept")}
          description={t("acceptHelp")}
          error={isFaulty("accept") && t("faults.accept")}
          splitChars={[",", " ", "，"]}
          value={field.accept ?? []}
          onChange={(endings) => set({ accept: endings.length ? [...new Set(endings.map(asEnding))] : undefined })}
        />
      )}
    </>
  );
}

/** The values that a choice or a yes/no field can have. */
export function useAnswers() {
  const t = useTranslations("common");
  return ({ type, options }: Pick<FormField, "options"> & { type: string }) =>
    type === "boolean"
      ? [
          { value: "true", label: t("yes") },
          { value: "false", label: t("no") },
        ]
      : options;
}

export function InitialValue({ field, set, isFaulty }: PartProps) {
  const t = useTranslations("builder.form");
  const names = useDraftNames();
  const answers = useAnswers()(field);
  const value = String(field.initial ?? "");
  const common = { label: t("initial"), error: isFaulty("initial") && t("faults.initial") };
  const onChange = (event: { target: { value: string } }) => set({ initial: event.target.value || undefined });
  if (/^(date-range|people|files|lines)$/.test(field.type)) return null;
  if (answers)
    return (
      <NativeSelect {...common} data={[{ value: "", label: t("noInitial") }, ...answers]} {...{ value, onChange }} />
    );
  if (field.type !== "person")
    return <TextInput {...common} type={field.type === "date" ? "date" : "text"} {...{ value, onChange }} />;
  return (
    <DirectoryPicker
      {...common}
      single
      kinds={["person"]}
      tenant={names.tenant}
      value={value ? [names.of("person", value)] : []}
      onChange={(chosen) => {
        names.learn(chosen);
        set({ initial: chosen[0]?.id });
      }}
    />
  );
}
