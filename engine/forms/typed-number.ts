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
  /** It has the sign or the code of another currency. */
  | { otherCurrency: true }
  | { unreadable: true };

/** Both of the product's languages write a point before the decimals. Groups are of three, or as India has them. */
const grouped = /^(\d+|[1-9]\d{0,2}([, '’])\d{3}(\2\d{3})*|[1-9]\d?(,\d\d)+,\d{3})$/;
const groupedInChinese = /^[1-9]\d{0,3}(,\d{4})+$/;
const chineseUnits: Record<string, number> = { 万: 1e4, 亿: 1e8 };

const chineseNames: Record<string, string[]> = { CNY: ["RMB", "人民币", "元", "块"], USD: ["美元"], EUR: ["欧元"] };

/** As the pages print them in either language, the longest first. */
function signsOf(currency: string): string[] {
  const signs = ["en", "zh-CN"].flatMap((locale) =>
    (["symbol", "narrowSymbol"] as const).flatMap((currencyDisplay) =>
      new Intl.NumberFormat(locale, { style: "currency", currency, currencyDisplay })
        .formatToParts(1)
        .flatMap(({ type, value }) => (type === "currency" ? value.normalize("NFKC").toUpperCase() : [])),
    ),
  );
  return [currency, ...signs, ...(chineseNames[currency] ?? [])].sort((a, b) => b.length - a.length);
}

const knownSigns = new Map<string, string[]>();

/** `RMB 1,200元` has one at each end. */
function withoutSigns(text: string, currency: string): string {
  const signs = knownSigns.get(currency) ?? signsOf(currency);
  knownSigns.set(currency, signs);
  const [, minus = "", rest = ""] = /^([+-]?)\s*(.*)$/s.exec(text) ?? [];
  const start = rest.slice(signs.find((sign) => rest.startsWith(sign))?.length ?? 0);
  return minus + start.slice(0, start.length - (signs.find((sign) => start.endsWith(sign))?.length ?? 0)).trim();
}

export function readTyped(typed: string, { locale, currency, decimals }: Typing): TypedNumber {
  const isChinese = locale.startsWith("zh");
  // An input method for Chinese makes a full stop of the point.
  const plain = typed.normalize("NFKC").replace("。", ".").replace("−", "-").toUpperCase().trim();
  const text = currency ? withoutSigns(plain, currency) : plain;
  if (currency && /\p{Sc}|\b[A-Z]{3}\b|元/u.test(text) && /\d/.test(text)) return { otherCurrency: true };

  const [, minus = "", whole = "", fraction = "", unit] =
    /^(?:\+|(-))?([^.]*?)(?:\.(\d*))? ?([万亿])?$/.exec(text) ?? [];
  const isWhole = grouped.test(whole) || (isChinese && groupedInChinese.test(whole)) || (!whole && fraction);
  if (!isWhole) return { unreadable: true };

  const written = `${minus}${whole.replace(/\D/g, "") || 0}.${fraction || 0}`;
  const number = new Decimal(written).times(chineseUnits[unit ?? ""] ?? 1);
  const isInDoubt =
    !unit && decimals !== 3 && readsLikeThousands(written, { isAnyEnding: decimals !== undefined && decimals < 3 });
  return isInDoubt ? { either: [number.toString(), number.times(1000).toString()] } : { digits: number.toString() };
}
