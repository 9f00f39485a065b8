import { Group, MultiSelect, NativeSelect, Text, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useLocale, useTranslations } from "next-intl";
import { useState } from "react";
import type { Named } from "@/engine/base/named.ts";
import { Decimal } from "@/engine/base/value.ts";
import { readTyped } from "@/engine/forms/typed-number.ts";
import type { ListField } from "@/server/requests/lists/table/fields.ts";
import type { FieldTest } from "@/server/requests/lists/table/tests.ts";
import { DateRangeFilter } from "../common/date-range-input.tsx";
import { asPerson, DirectoryPicker } from "../forms/directory-picker.tsx";
import classes from "./table.module.css";

interface FilterProps {
  field: ListField;
  label: string;
  test: FieldTest;
  /** The people whom the filters name. */
  people: Named[];
  tenant: string;
  onChange(test: FieldTest): void;
}

/** The inputs that narrow the list by one field. Any field can also be asked whether it is filled in. */
export function FieldFilter(props: FilterProps) {
  const t = useTranslations("table");
  const { field, label, test, onChange } = props;
  const modes = { value: t(`tests.${field.kind}`), filled: t("tests.filled"), empty: t("tests.empty") };
  const mode = test.empty === undefined ? "value" : test.empty ? "empty" : "filled";
  return (
    <>
      <Group gap={6} align="flex-end">
        <NativeSelect
          aria-label={t("test", { label })}
          value={mode}
          data={Object.entries(modes).map(([value, label]) => ({ value, label }))}
          onChange={({ target: { value } }) => onChange(value === "value" ? {} : { empty: value === "empty" })}
        />
        {mode === "value" && <ValueFilter {...props} />}
      </Group>
      {field.hasChangedKind && (
        <Text c="dimmed" fz={12} mt={4} maw={360}>
          {t("changedKind")}
        </Text>
      )}
    </>
  );
}

function ValueFilter(props: FilterProps) {
  const t = useTranslations();
  const { field, label, test, people, tenant, onChange } = props;
  const is = (values: string[]) => onChange(values.length ? { is: values } : {});
  switch (field.kind) {
    case "number":
      return <NumberRange {...props} />;
    case "date":
    case "days":
      return (
        <DayRange label={label} from={test.from} until={test.to} onChange={(from, to) => onChange({ from, to })} />
      );
    case "choice":
      return (
        <MultiSelect
          aria-label={label}
          miw={200}
          maw={360}
          searchable
          limit={100}
          data={field.options}
          value={test.is ?? []}
          onChange={is}
        />
      );
    case "yes-or-no":
      return (
        <NativeSelect
          aria-label={label}
          value={test.is?.[0] ?? ""}
          data={[
            { value: "", label: t("common.choose") },
            { value: "true", label: t("common.yes") },
            { value: "false", label: t("common.no") },
          ]}
          onChange={({ target: { value } }) => is(value ? [value] : [])}
        />
      );
    case "people":
      return (
        <DirectoryPicker
          aria-label={label}
          kinds={["person"]}
          tenant={tenant}
          value={people.filter(({ id }) => test.is?.includes(id)).map(asPerson)}
          onChange={(chosen) => is(chosen.map(({ id }) => id))}
        />
      );
    default:
      return <Contains {...props} />;
  }
}

interface DayRangeProps {
  label: string;
  from?: string;
  until?: string;
  as?: typeof DateRangeFilter;
  onChange(from: string | undefined, until: string | undefined): void;
}

/** Its group has the visible name, so the two inputs' own are for screen readers. */
export function DayRange({ label, from = "", until = "", as: Range = DateRangeFilter, onChange }: DayRangeProps) {
  const t = useTranslations("table");
  return (
    <Range
      labelProps={{ className: classes.unseen }}
      labels={{ from: t("from", { label }), until: t("until", { label }) }}
      value={{ from, until }}
      onChange={(days) => onChange(days.from || undefined, days.until || undefined)}
    />
  );
}

function Contains({ label, test, onChange }: FilterProps) {
  const report = useDebouncedCallback((text: string) => onChange({ contains: text.trim() || undefined }), 400);
  return (
    <TextInput
      aria-label={label}
      maxLength={200}
      defaultValue={test.contains ?? test.is?.join(", ")}
      onChange={({ target }) => report(target.value)}
    />
  );
}

function NumberRange({ field: { currencies }, label, test, onChange }: FilterProps) {
  const t = useTranslations("table");
  const locale = useLocale();
  const [typed, setTyped] = useState({ from: test.from ?? "", to: test.to ?? "" });
  const currency = test.currency ?? currencies[0];
  /** Undefined for an end that is left open, and null for one that cannot be read. */
  const digitsOf = (text: string) => {
    const read = text.trim() ? readTyped(text, { locale, currency, decimals: currency ? 2 : undefined }) : undefined;
    return read && ("digits" in read && read.digits.length <= 60 ? read.digits : null);
  };
  const rangeOf = (texts: typeof typed) => {
    const [from, to] = [digitsOf(texts.from), digitsOf(texts.to)];
    return { from, to, isBackwards: Boolean(from && to && new Decimal(from).gt(to)) };
  };
  const report = useDebouncedCallback((texts: typeof typed) => {
    const { from, to, isBackwards } = rangeOf(texts);
    if (from !== null && to !== null && !isBackwards) onChange({ ...test, from, to });
  }, 400);
  const range = rangeOf(typed);
  const end = (name: "from" | "to") => (
    <TextInput
      w={100}
      inputMode="decimal"
      aria-label={t(`bounds.${name}`, { label })}
      placeholder={t(`bounds.${name}Short`)}
      value={typed[name]}
      error={range[name] === null || (name === "to" && range.isBackwards)}
      onChange={({ target }) => {
        setTyped({ ...typed, [name]: target.value });
        report({ ...typed, [name]: target.value });
      }}
    />
  );
  const fault = range.from === null || range.to === null ? "unreadable" : range.isBackwards && "backwards";
  return (
    <>
      {end("from")}
      {end("to")}
      {currencies.length > 1 && (
        <NativeSelect
          aria-label={t("currency", { label })}
          value={test.currency ?? ""}
          data={[{ value: "", label: t("anyCurrency") }, ...currencies.map((value) => ({ value, label: value }))]}
          onChange={({ target }) => onChange({ ...test, currency: target.value || undefined })}
        />
      )}
      {fault && (
        <Text role="alert" c="var(--red)" fz={12} w="100%">
          {t(`bounds.${fault}`)}
        </Text>
      )}
    </>
  );
}
