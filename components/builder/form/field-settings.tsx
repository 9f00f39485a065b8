import { Checkbox, Input, Stack, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { type FormField, isWorkedOut, nameProblem } from "@/authoring/cards/form.ts";
import { limits } from "@/engine/base/limits.ts";
import { typeOf } from "@/engine/forms/types/index.ts";
import { Section } from "../section.tsx";
import classes from "./form.module.css";
import { InitialValue, Limits } from "./limits.tsx";
import { ShownWhen } from "./shown-when.tsx";
import { TypeSettings } from "./type-settings.tsx";

/** What each part of a field's settings is given. */
export interface PartProps {
  field: FormField;
  /** The fields before it on its form or line. */
  earlier: FormField[];
  set(changes: Partial<FormField>): void;
  isFaulty(key: keyof FormField): boolean;
}

interface SettingsProps extends Pick<PartProps, "field" | "earlier"> {
  isNew?: boolean;
  isDemanded?: boolean;
  faults: string[];
  otherNames: string[];
  onChange(field: FormField): void;
  onRename(name: string): void;
  onRenameOption(from: string, to: string): void;
  /** The editor of its columns. */
  children: ReactNode;
}

export function FieldSettings({
  field,
  earlier,
  isNew,
  isDemanded,
  faults,
  onChange,
  children,
  onRenameOption,
  otherNames,
  onRename,
}: SettingsProps) {
  const t = useTranslations("builder.form");
  const label = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (isNew) label.current?.select();
  }, [isNew]);
  const part: PartProps = {
    field,
    earlier,
    set: (changes) => onChange({ ...field, ...changes }),
    isFaulty: (key) => faults.includes(key),
  };
  return (
    <Stack gap="sm" className={classes.settings}>
      <TextInput
        ref={label}
        label={t("label")}
        maxLength={500}
        error={part.isFaulty("label") && t("faults.label")}
        value={field.label}
        onChange={(event) => part.set({ label: event.target.value })}
      />
      <TypeSettings {...part} />
      {children && (
        <Input.Wrapper
          label={t("columns")}
          labelElement="div"
          error={field.columns?.length === 0 && t("faults.columns")}
        >
          {children}
        </Input.Wrapper>
      )}
      {!isWorkedOut(field) && !typeOf(field).isAlwaysRequired && (
        <Checkbox
          label={t("required")}
          description={isDemanded && t("demanded")}
          disabled={isDemanded}
          checked={Boolean(field.required || isDemanded)}
          onChange={(event) => part.set({ required: event.target.checked })}
        />
      )}
      <ShownWhen {...part} />
      <Section title={t("more")} opens={faults.some((key) => /^(min|max|maxLength|initial|accept|name)$/.test(key))}>
        <Stack gap="sm">
          <TextInput
            label={t("hint")}
            maxLength={500}
            value={field.hint ?? ""}
            onChange={({ target: { value } }) => part.set({ hint: value.trim() ? value : undefined })}
          />
          <Limits {...part} />
          {!isWorkedOut(field) && <InitialValue {...part} />}
          <Name
            label={t("variable")}
            description={t("variableHelp")}
            name={field.name}
            problemOf={(typed) => nameProblem(typed, otherNames)}
            onRename={onRename}
          />
          {field.options?.map(({ value, label }, _, all) => (
            <Name
              key={value}
              label={t("optionValue", { option: label })}
              name={value}
              problemOf={(typed) =>
                !typed ? "empty" : all.some((each) => each.value === typed) ? "shared" : undefined
              }
              onRename={(to) => onRenameOption(value, to)}
            />
          ))}
        </Stack>
      </Section>
    </Stack>
  );
}

interface NameProps {
  label: string;
  description?: string;
  name: string;
  problemOf(typed: string): ReturnType<typeof nameProblem> | "empty" | "shared";
  onRename(name: string): void;
}

/** Taken when the typist is done, since everything that uses it follows. */
function Name({ name, problemOf, onRename, ...words }: NameProps) {
  const t = useTranslations("builder.form");
  const [typed, setTyped] = useState(name);
  const problem = typed === name ? undefined : problemOf(typed);
  const commit = () => typed !== name && !problem && onRename(typed);
  return (
    <TextInput
      {...words}
      maxLength={limits.idLength}
      error={problem && t(`names.${problem}`)}
      spellCheck={false}
      value={typed}
      onChange={(event) => setTyped(event.target.value.trim())}
      onBlur={commit}
      onKeyDown={(event) => event.key === "Enter" && commit()}
    />
  );
}
