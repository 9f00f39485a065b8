import {
  IconAlignLeft,
  IconCalendar,
  IconCalendarWeek,
  IconCoin,
  IconDecimal,
  IconLetterCase,
  IconListCheck,
  IconNumber123,
  IconPaperclip,
  IconSum,
  IconTable,
  IconToggleLeft,
  IconUser,
  IconUsers,
} from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { newId } from "@/authoring/cards/design.ts";
import { type FormField, type FormFieldType, isNumeric } from "@/authoring/cards/form.ts";

export const typeIcons = {
  ...{ text: IconLetterCase, "long-text": IconAlignLeft, money: IconCoin, integer: IconNumber123, number: IconDecimal },
  ...{ choice: IconListCheck, boolean: IconToggleLeft, date: IconCalendar, "date-range": IconCalendarWeek },
  ...{ person: IconUser, people: IconUsers, files: IconPaperclip, lines: IconTable, total: IconSum },
} satisfies Record<FormFieldType, unknown>;

/** The columns that a total after these fields can add up. */
export const summableIn = (fields: FormField[]) =>
  fields.flatMap((lines) => (lines.columns ?? []).filter(isNumeric).map((column) => ({ lines, column })));

/** A new field works as it is, so that the preview shows it at once. */
export function useNewField() {
  const t = useTranslations("builder");
  return function newField(type: FormFieldType, earlier: FormField[]): FormField {
    const field = { name: newId(type), label: t(`form.types.${type}`), type, required: true };
    switch (type) {
      case "money": {
        const used = earlier.flatMap((each) => [each, ...(each.columns ?? [])]).find(({ currency }) => currency);
        return { ...field, currency: used?.currency ?? t("words.currency"), min: "0" };
      }
      case "choice":
        return {
          ...field,
          options: [1, 2].map((number) => ({ value: newId("option"), label: t("form.option", { number }) })),
        };
      case "lines":
        return { ...field, columns: [{ ...newField("text", []), label: t("words.item") }, newField("money", earlier)] };
      case "total": {
        const { lines, column } = summableIn(earlier).at(-1) ?? {};
        return { name: field.name, label: field.label, type, of: lines?.name ?? "", column: column?.name ?? "" };
      }
      default:
        return field;
    }
  };
}
