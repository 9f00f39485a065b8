import { Decimal } from "../../../engine/base/value.ts";
import { decimalsOf } from "../../../engine/forms/numbers.ts";
import type { Shown, ShownField } from "../../../engine/forms/shown.ts";
import type { Cell } from "../../platform/workbook.ts";
import type { Exporting } from "./sheet.ts";

const dayOf = (date: Date) => date.toISOString().slice(0, 10);

/** Money has at least its currency's decimals, and is never rounded to them. */
function digitsOf({ digits, currency }: Extract<Shown, { kind: "number" }>): string {
  if (!currency || digits.includes("e")) return digits;
  const amount = new Decimal(digits);
  return amount.toFixed(Math.max(amount.decimalPlaces(), decimalsOf(currency)));
}

export function valueCell(order: Exporting, value: Shown): Cell {
  if (value.kind === "number") return { digits: digitsOf(value), isMoney: value.money };
  return value.kind === "date" ? { moment: textOf(order, value) } : textOf(order, value);
}

export function textOf(order: Exporting, value: Shown): string {
  const { t, timeOf } = order;
  const list = (items: string[], more: number, between = "; ") =>
    [...items, ...(more ? [t("common.andMore", { count: more })] : [])].join(between);
  const parts = (fields: ShownField[]) =>
    fields
      .filter((field) => field.value.kind !== "empty")
      .map(({ label, value }) => t("inbox.label", { label }) + textOf(order, value))
      .join("; ");
  switch (value.kind) {
    case "empty":
      return "";
    case "text":
      return value.text;
    case "number":
      return digitsOf(value);
    case "boolean":
      return t(value.value ? "common.yes" : "common.no");
    case "date":
      return (value.hasTime && timeOf(value.date)?.moment) || dayOf(value.date);
    case "date-range":
      return t("forms.range", {
        range: `${dayOf(value.start)} – ${dayOf(value.end)}`,
        days: t("forms.days", { count: value.days }),
      });
    case "file":
      return value.name || t("common.binary");
    case "files":
      return value.files.map(({ name }) => name).join("; ");
    case "people":
      return list(
        value.people.map(({ name }) => name),
        value.more,
      );
    case "list":
      return list(
        value.items.map((item) => textOf(order, item)),
        value.more,
      );
    case "lines":
      return list(value.lines.map(parts), value.more, "\n");
    case "object":
      return parts(value.fields);
  }
}
