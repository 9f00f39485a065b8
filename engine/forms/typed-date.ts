import { dayNamed } from "../base/day.ts";

// A date as a person types or pastes it into a page. The API reads only 2026-01-05.

export type TypedDate =
  /** As the API takes it. */
  | { day: string }
  /** With the month first, and with the day first. */
  | { either: [string, string] }
  | { mistake: "no-year" | "no-such-day" | "unreadable" };

const months = "january february march april may june july august september october november december".split(" ");
const weekday = /\(?(\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?|(星期|周)[一二三四五六日天])\)?/;
/** A spreadsheet's cell brings it along. */
const midnight = /[ t]0?0:00(:00)?$/;
const chineseDigits = "〇一二三四五六七八九";

/** 二〇二六 is read digit by digit, and 二十五 by its tens. */
const withArabicDigits = (text: string) =>
  text
    .replace(/[〇零一二三四五六七八九]/g, (digit) => String(Math.max(0, chineseDigits.indexOf(digit))))
    .replace(/(\d?)十(\d?)/g, (_, tens, ones) => `${tens || 1}${ones || 0}`);

function partsOf(typed: string): string[] {
  const text = typed.normalize("NFKC").toLowerCase().replace(weekday, "").trim().replace(midnight, "");
  return withArabicDigits(text)
    .replace(/^(\d\d)\s*年/, "20$1年")
    .replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3")
    .replace(/(\d)(st|nd|rd|th)\b( of\b)?/, "$1")
    .split(/[\s\p{Pd}−/.。,、年月日号]+/u)
    .filter(Boolean);
}

const isYear = (part: string) => /^[1-9]\d{3}$/.test(part);
const isSmall = (part: string) => /^\d\d?$/.test(part);
const monthNamed = (part: string) => (part.length < 3 ? 0 : months.findIndex((name) => name.startsWith(part)) + 1);

export function readTypedDate(typed: string): TypedDate {
  const parts = partsOf(typed);
  const year = parts.find(isYear);
  const rest = year ? parts.toSpliced(parts.indexOf(year), 1) : parts;
  if (!rest.every((part) => isSmall(part) || monthNamed(part))) return { mistake: "unreadable" };
  // In January, "12/28" may be last week or next winter.
  if (!year) return { mistake: rest.length === 2 || rest.length === 3 ? "no-year" : "unreadable" };
  const [first, second] = rest;
  if (!first || !second || rest.length > 2 || parts[1] === year) return { mistake: "unreadable" };

  const dayOf = (month: string, day: string) =>
    dayNamed([year, String(monthNamed(month) || month).padStart(2, "0"), day.padStart(2, "0")].join("-"))?.text;
  // After a year, the month always comes first. Before one, it depends on the country.
  const isInOrder = parts[0] === year && isSmall(second);
  const [monthFirst, dayFirst] = [dayOf(first, second), isInOrder ? undefined : dayOf(second, first)];
  if (monthFirst && dayFirst && monthFirst !== dayFirst) return { either: [monthFirst, dayFirst] };
  const day = monthFirst ?? dayFirst;
  return day ? { day } : { mistake: "no-such-day" };
}
