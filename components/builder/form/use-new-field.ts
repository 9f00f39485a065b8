import { useTranslations } from "next-intl";
import { newId } from "@/authoring/cards/design.ts";
import { type FormField, isNumeric } from "@/authoring/cards/form.ts";
import { computedType, type DeclaredType, typeOf } from "@/engine/forms/types/index.ts";

/** The columns that a total after these fields can add up. */
export const summableIn = (fields: FormField[]) =>
  fields.flatMap((lines) => (lines.columns ?? []).filter(isNumeric).map((column) => ({ lines, column })));

/** A new field has every setting that its type cannot do without, so that the preview shows it at once. */
export function useNewField() {
  const t = useTranslations("builder");
  return function newField(type: DeclaredType, earlier: FormField[], all = earlier): FormField {
    const { settings, hasColumns, suggested } = typeOf({ type });
    const needs = (setting: string) => settings[setting]?.safeParse(undefined).success === false;
    const field: FormField = { name: newId(type), label: t(`form.types.${type}`), type };
    if (!computedType(type)) field.required = true;
    if (needs("currency")) {
      const used = all.flatMap((each) => [each, ...(each.columns ?? [])]).find(({ currency }) => currency);
      field.currency = used?.currency ?? t("words.currency");
    }
    if (needs("options"))
      field.options = [1, 2].map((number) => ({ value: newId("option"), label: t("form.option", { number }) }));
    if (needs("column")) {
      const { lines, column } = summableIn(earlier).at(-1) ?? {};
      field.of = lines?.name ?? "";
      field.column = column?.name ?? "";
    }
    if (hasColumns) field.columns = [{ ...newField("text", []), label: t("words.item") }, newField("money", [], all)];
    return { ...field, ...suggested };
  };
}
