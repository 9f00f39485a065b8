import { readsLikeThousands } from "../base/padded-numbers.ts";
import { Decimal } from "../base/value.ts";

// A number as a person types or pastes it into a page. The API reads only digits and a point.

export interface Typing {
  locale: string;
  /** Its sign or code may stand beside the number. */
  currency?: string;
  /** How many the number can have, where that is fixed. */
  decimals?: number;
}

export type TypedNumber =
  /** As the API takes it. */
  | { digits: string }
  /** It could be either of these. */
  | { either: [string, string] }
  | { unreadable: true };

/** Both of the product's languages write a point before the decimals. They differ in how they group and abbreviate. */
const grouped = /^(\d+|[1-9]\d{0,2}([, '’])\d{3}(\2\d{3})*)$/;
const groupedInChinese = /^[1-9]\d{0,3}(,\d{4})+$/;
const chineseUnits: Record<string, number> = { 万: 1e4, 亿: 1e8 };

function signsOf(currency: string, locale: string): string[] {
  const signs = (["symbol", "narrowSymbol"] as const).flatMap((currencyDisplay) =>
    new Intl.NumberFormat(locale, { style: "currency", currency, currencyDisplay })
      .formatToParts(1)
      .flatMap(({ type, value }) => (type === "currency" ? value.normalize("NFKC") : [])),
  );
  return [currency, ...signs, ...(currency === "CNY" ? ["元"] : [])];
}

export function readTyped(typed: string, { locale, currency, decimals }: Typing): TypedNumber {
  const isChinese = locale.startsWith("zh");
  // An input method for Chinese makes a full stop of the point.
  let text = typed.normalize("NFKC").replace("。", ".").replace("−", "-").toUpperCase().trim();
  const sign =
    currency &&
    signsOf(currency, locale).find((each) => text.replace(/^-/, "").startsWith(each) || text.endsWith(each));
  if (sign) text = text.replace(sign, "").trim();

  const [, minus = "", whole = "", fraction = "", unit] =
    /^(?:\+|(-))?([^.]*?)(?:\.(\d*))? ?([万亿])?$/.exec(text) ?? [];
  const isWhole = grouped.test(whole) || (isChinese && groupedInChinese.test(whole)) || (!whole && fraction);
  if (!isWhole || (unit && !isChinese)) return { unreadable: true };

  const written = `${minus}${whole.replace(/\D/g, "") || 0}.${fraction || 0}`;
  const number = new Decimal(written).times(chineseUnits[unit ?? ""] ?? 1);
  const isInDoubt =
    !unit && decimals !== 3 && readsLikeThousands(written, { isAnyEnding: decimals !== undefined && decimals < 3 });
  return isInDoubt ? { either: [number.toString(), number.times(1000).toString()] } : { digits: number.toString() };
}
