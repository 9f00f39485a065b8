import { Group, NativeSelect, TagsInput, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { type FormField, hasSetting } from "@/authoring/cards/form.ts";
import { DateInput } from "@/components/common/date-input.tsx";
import { typeOf } from "@/engine/forms/types/index.ts";
import { NumberText } from "../../forms/number-input.tsx";
import { PersonInput } from "../person-input.tsx";
import type { PartProps } from "./field-settings.tsx";

const typingOf = (field: FormField) => ({ currency: field.currency, decimals: typeOf(field).decimals });

export function Limits({ field, set, isFaulty }: PartProps) {
  const t = useTranslations("builder.form");
  if (hasSetting(field, "min")) {
    return (
      <Group grow align="flex-start" gap="xs">
        {(["min", "max"] as const).map((key) => (
          <NumberText
            key={key}
            label={t(key)}
            {...typingOf(field)}
            error={isFaulty(key) && t("faults.number")}
            value={String(field[key] ?? "")}
            onChange={(value) => set({ [key]: value || undefined })}
          />
        ))}
      </Group>
    );
  }
  const { limit } = typeOf(field);
  if (!limit) return null;
  const { setting: key, counts, most } = limit;
  const asEnding = (text: string) =>
    text
      .trim()
      .toLowerCase()
      .replace(/^\*?\.?/, ".");
  return (
    <>
      <NumberText
        label={t(`most.${counts}`)}
        decimals={0}
        error={isFaulty(key) && t("faults.count", { most })}
        value={String(field[key] ?? "")}
        onChange={(value) => set({ [key]: /^\d{1,9}$/.test(value) ? Number(value) : value || undefined })}
      />
      {hasSetting(field, "accept") && (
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
  return ({ type, options }: Pick<FormField, "type" | "options">) =>
    typeOf({ type }).isYesOrNo
      ? [
          { value: "true", label: t("yes") },
          { value: "false", label: t("no") },
        ]
      : options;
}

export function InitialValue({ field, set, isFaulty }: PartProps) {
  const t = useTranslations("builder.form");
  const answers = useAnswers()(field);
  const value = String(field.initial ?? "");
  const common = { label: t("initial"), error: isFaulty("initial") && t("faults.initial") };
  const onChange = (event: { target: { value: string } }) => set({ initial: event.target.value || undefined });
  if (!hasSetting(field, "initial")) return null;
  if (answers)
    return (
      <NativeSelect
        {...common}
        data={[{ value: "", label: t("noInitial") }, ...answers]}
        value={value}
        onChange={onChange}
      />
    );
  const { holdsPeople, isDate, isNumber } = typeOf(field);
  if (isNumber)
    return (
      <NumberText
        {...common}
        {...typingOf(field)}
        value={value}
        onChange={(initial) => set({ initial: initial || undefined })}
      />
    );
  if (isDate)
    return <DateInput {...common} value={value} onChange={(initial) => set({ initial: initial || undefined })} />;
  if (!holdsPeople) return <TextInput {...common} value={value} onChange={onChange} />;
  return <PersonInput {...common} value={value} onChange={(initial) => set({ initial: initial || undefined })} />;
}
