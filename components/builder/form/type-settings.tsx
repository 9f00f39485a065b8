import { Checkbox, MultiSelect, NativeSelect, TextInput } from "@mantine/core";
import { useLocale, useTranslations } from "next-intl";
import { newId } from "@/authoring/cards/design.ts";
import { type FormField, hasSetting, isNumeric, ownSettings } from "@/authoring/cards/form.ts";
import type { Messages } from "@/messages/index.ts";
import { RowList } from "../../logic-flows/row-list.tsx";
import type { PartProps } from "./field-settings.tsx";
import { summableIn } from "./use-new-field.ts";

/** The inputs for the settings that the field's type declares, apart from its limits and its initial value. */
export function TypeSettings(props: PartProps) {
  const has = (setting: string) => hasSetting(props.field, setting);
  return (
    <>
      {has("options") && <Options {...props} />}
      {has("column") && <Summed {...props} />}
      {has("currency") && <Currency {...props} />}
      {has("product") && <Product {...props} />}
      {ownSettings.filter(has).map((setting) => (
        <TextSetting key={setting} setting={setting} {...props} />
      ))}
    </>
  );
}

function TextSetting({ setting, field, set, isFaulty }: PartProps & { setting: string }) {
  const t = useTranslations("compare.field");
  const key = setting as keyof FormField;
  return (
    <TextInput
      label={t(setting as keyof Messages["compare"]["field"])}
      error={isFaulty(key)}
      value={String(field[key] ?? "")}
      onChange={(event) => set({ [key]: event.target.value || undefined })}
    />
  );
}

function Options({ field, set, isFaulty }: PartProps) {
  const t = useTranslations("builder.form");
  return (
    <RowList
      label={t("options")}
      add={t("addOption")}
      error={isFaulty("options") ? t("faults.options") : undefined}
      blank={{ value: newId("option"), label: "" }}
      rows={field.options}
      onChange={(options) => set({ options })}
    >
      {(option, row) => (
        <TextInput
          {...row.labelled(t("label"))}
          maxLength={500}
          value={option.label}
          onChange={(event) => row.set({ label: event.target.value })}
        />
      )}
    </RowList>
  );
}

function Summed({ field, earlier, set }: PartProps) {
  const t = useTranslations();
  const options = summableIn(earlier).map(({ lines, column }) => ({
    value: `${lines.name}.${column.name}`,
    label: `${lines.label} › ${column.label}`,
  }));
  const value = `${field.of}.${field.column}`;
  const isKnown = options.some((option) => option.value === value);
  return (
    <NativeSelect
      label={t("builder.form.sumOf")}
      error={!isKnown && t("builder.form.faults.column")}
      data={isKnown ? options : [{ value, label: t("common.choose") }, ...options]}
      value={value}
      onChange={(event) => {
        const [of, column] = event.target.value.split(".");
        set({ of, column });
      }}
    />
  );
}

function Currency({ field: { currency = "" }, set }: PartProps) {
  const t = useTranslations("builder.form");
  const names = new Intl.DisplayNames(useLocale(), { type: "currency" });
  const known = Intl.supportedValuesOf("currency").map((code) => ({
    value: code,
    label: `${code} · ${names.of(code)}`,
  }));
  return (
    <NativeSelect
      label={t("currency")}
      data={known.some(({ value }) => value === currency) ? known : [currency, ...known]}
      value={currency}
      onChange={(event) => set({ currency: event.target.value })}
    />
  );
}

function Product({ field: { product }, earlier, set, isFaulty }: PartProps) {
  const t = useTranslations("builder.form");
  const factors = earlier.filter(isNumeric).map(({ name, label }) => ({ value: name, label }));
  if (factors.length < 2 && !product) return null;
  const suggested = factors.slice(-2).map(({ value }) => value);
  return (
    <>
      <Checkbox
        label={t("isProduct")}
        checked={Boolean(product)}
        onChange={(event) => set({ product: event.target.checked ? suggested : undefined, initial: undefined })}
      />
      {product && (
        <MultiSelect
          aria-label={t("factors")}
          error={isFaulty("product") && t("faults.product")}
          maxValues={3}
          data={factors}
          value={product}
          onChange={(chosen) => set({ product: chosen })}
        />
      )}
    </>
  );
}
