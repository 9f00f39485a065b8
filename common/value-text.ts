import type { createFormatter } from "next-intl";
import type { Shown } from "../engine/forms/shown.ts";
import type { Translator } from "./translator.ts";

/** A value in one line, the same in the pages and in mail. */
export function valueText(
  t: Translator,
  format: ReturnType<typeof createFormatter>,
  locale: string,
): (value: Shown) => string {
  const list = (items: string[], more: number) =>
    [...items, ...(more ? [t("common.andMore", { count: more })] : [])].join(t("common.comma"));

  return function textOf(value): string {
    switch (value.kind) {
      case "empty":
        return "—";
      case "text":
        return value.text;
      case "file":
        return value.name || t("common.binary");
      case "files":
        return list(
          value.files.map(({ name }) => name),
          0,
        );
      case "lines":
        return t("forms.lineCount", { count: value.lines.length + value.more });
      case "date-range": {
        const range = format.dateTimeRange(value.start, value.end, {
          year: "numeric",
          month: "short",
          day: "numeric",
          timeZone: "UTC",
        });
        return t("forms.range", { range, days: t("forms.days", { count: value.days }) });
      }
      case "boolean":
        return t(value.value ? "common.yes" : "common.no");
      case "number":
        return numberText(value, locale);
      case "date":
        // A date with no time is stored as midnight in UTC, and is the same day everywhere.
        return format.dateTime(
          value.date,
          value.hasTime ? { dateStyle: "medium", timeStyle: "short" } : { dateStyle: "medium", timeZone: "UTC" },
        );
      case "people":
        return list(
          value.people.map(({ name }) => name),
          value.more,
        );
      case "list":
        return list(value.items.map(textOf), value.more);
      case "object":
        return list(
          value.fields.map((field) => `${field.label} ${textOf(field.value)}`),
          0,
        );
    }
  };
}

/** Intl formats a numeric string exactly, but shows at most 20 decimals. An approver never sees a rounded amount. */
function numberText({ digits, money, currency }: Extract<Shown, { kind: "number" }>, locale: string): string {
  if (/\.\d{21}|e/.test(digits)) return [digits, currency].filter(Boolean).join(" ");
  const style = currency ? ({ style: "currency", currency } as const) : { minimumFractionDigits: money ? 2 : 0 };
  return new Intl.NumberFormat(locale, { ...style, maximumFractionDigits: 20 }).format(digits as `${number}`);
}
