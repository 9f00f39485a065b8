import { Temporal } from "temporal-polyfill";
import { readTypedDate } from "../../../engine/forms/typed-date.ts";
import { readTyped } from "../../../engine/forms/typed-number.ts";
import { messages } from "../../../messages/index.ts";

// Turns what a person typed into terms, each of which a request must have. A page prints amounts and dates in other ways
// than they are stored, so a term looks for its stored spellings too.

export interface Term {
  /** As it was typed. */
  text: string;
  /** A regular expression, for a request's text without accents or capitals. */
  pattern: string;
  /** Whatever the pattern matches holds one of these, by which the index looks it up. */
  needles: string[];
  /** The request of this number has the term as well. */
  number?: string;
  /** So has one that was made in these times. */
  spans: { from: Date; until: Date }[];
  /** And one with this status, whose name the term is. */
  status?: string;
}

interface Reading {
  pattern: string;
  needles: string[];
  spans?: Term["spans"];
}

/** Each is a condition in a query. The longest are kept, which find the least. */
const mostTerms = 12;

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

const anyOf = (needles: string[]): Reading => ({ pattern: needles.map(escaped).join("|"), needles });

const statuses = new Map(
  Object.values(messages).flatMap((all) =>
    Object.entries(all.statuses).map(([status, name]) => [name.toLowerCase(), status] as const),
  ),
);

const month = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";
const dayInMonth = "\\d\\d?(?:st|nd|rd|th)?";
/** What has spaces in it and is still one term: a status, a quotation, a date or an amount. */
const phrase = [
  ...[...statuses.keys()].filter((name) => name.includes(" ")).map((name) => `${escaped(name)}(?!\\S)`),
  '["“][^"“”]+["”]',
  `(?:${month} ${dayInMonth}|${dayInMonth} (?:of )?${month})(?:,? \\d{4})?(?![^\\s,;)])`,
  `${month},? \\d{4}(?![^\\s,;)])`,
  "\\S*\\d{1,3}(?: \\d{3})+[.,]\\d\\d(?!\\S)",
].join("|");

function wordsOf(search: string): string[] {
  const text = search
    .replace(/\s+/g, " ")
    // A range of days, as pages print it, is its two ends.
    .replace(new RegExp(`(${month}) (\\d\\d?) ?– ?(\\d\\d?), (\\d{4})`), "$1 $2, $4 $1 $3, $4")
    .replace(/(\d+年\d+月)(\d+日) ?[至–] ?(\d+日)/, "$1$2 $1$3")
    .replace(/(?<=[\d日])[至–~](?=\d)|(?<=\p{Script=Han})[:,、(]/gu, " ")
    .replace(/(?<=[\d日])\((?=\d+ ?天)/, " ")
    .replace(/(?<=\d) (?=[年月日天元万])|(?<=\d[年月]) (?=\d\d? ?[月日])/g, "");
  const words = text.match(new RegExp(`${phrase}|\\S+`, "g")) ?? [];
  const bare = words.map((word) => word.replace(/^["“(]+|["”),:;…]+$/g, "")).filter((word) => /[^–·→]/.test(word));
  return bare.length ? bare : words;
}

const currency = /^(?:[a-z]{0,3}\p{Sc}|cny|rmb|usd|eur)|(?:\p{Sc}|元|块|天|cny|rmb|usd|eur)$/gu;

function amountsNamed(text: string): string[] {
  // Chinese has all of English's ways of writing one, and more.
  const read = readTyped(text, { locale: "zh-CN" });
  if ("digits" in read) return [read.digits];
  return "either" in read ? read.either : [];
}

function amountsIn(word: string): Reading[] {
  const bare = word.replace(/^-/, "").replace(currency, "");
  if (/^\d+$/.test(word)) return [anyOf([word.replace(/\B(?=(\d{3})+$)/g, ",")])];
  // Much of Europe swaps the comma and the point.
  const spellings = [bare, bare.replace(/[.,]/g, (sign) => (sign === "." ? "," : "."))];
  const [amounts] = spellings.map(amountsNamed).filter(({ length }) => length);
  if (!amounts) return /^\d[\d,]+$/.test(bare) ? [anyOf([bare.replaceAll(",", "")])] : [];
  const hasDecimals = /[.,。]\d\d?$/.test(bare);
  return amounts.map((digits) => {
    const zeros = digits.includes(".") ? "0*" : "(\\.0+)?";
    // Without decimals it is the start of an amount, as 1,200 is of 1,200.50. It is never a part of a date.
    const end = hasDecimals ? `${zeros}(?![.-]?[0-9])` : "([0-9]{3})*(?!-?[0-9])";
    return { pattern: `(^|[^0-9.-]|(^|[^0-9])-)${escaped(digits)}${end}`, needles: [digits] };
  });
}

function daysNamed(text: string): string[] {
  const read = readTypedDate(text);
  if ("mistake" in read) return [];
  return ("day" in read ? [read.day] : read.either).filter((day) => day < "3000");
}

function spanOf(day: string, length: Temporal.DurationLike, zone: string) {
  const from = Temporal.PlainDate.from(day).toZonedDateTime(zone);
  return { from: new Date(from.epochMilliseconds), until: new Date(from.add(length).epochMilliseconds) };
}

/** A moment is stored in UTC, where some hours of a reader's day are of the day before or after. */
function hoursBeside(day: string, { from, until }: Term["spans"][number]): string[] {
  const hours = [];
  for (let time = +from; time < +until; time += 3_600_000) hours.push(new Date(time).toISOString().slice(0, 13));
  return hours.filter((hour) => !hour.startsWith(day)).map((hour) => hour.toLowerCase());
}

function datesIn(word: string, now: Date, zone: string): Reading[] {
  const days = daysNamed(word);
  if (days.length)
    return days.map((day) => {
      const span = spanOf(day, { days: 1 }, zone);
      return { ...anyOf([day, ...hoursBeside(day, span)]), spans: [span] };
    });
  // With a point or nothing between them, two numbers are an amount.
  if (!/[a-z月/-]/.test(word)) return [];
  const [first] = /\d{4}/.test(word) ? daysNamed(word.replace(/^(\d\d?)\/(\d{4})$/, "$2/$1").concat(" 1")) : [];
  const [named] = /^[a-z]+\.?,? \d{4}$/.test(word) ? daysNamed(`1 ${word}`) : [];
  const start = named ?? first;
  if (start) return [{ ...anyOf([start.slice(0, 8)]), spans: [spanOf(start, { months: 1 }, zone)] }];
  // With no year it is that day of any year, in a value, and of the last or this one for when a request was made.
  const inYear = (year: number) => daysNamed(word.includes("月") ? `${year}年${word}` : `${word} ${year}`);
  const spans = [-1, 0]
    .flatMap((ago) => inYear(now.getUTCFullYear() + ago))
    .map((day) => spanOf(day, { days: 1 }, zone));
  const leapYear = 2000;
  const needles = inYear(leapYear).map((day) => day.slice(4));
  return needles.length ? [{ ...anyOf(needles), spans }] : [];
}

/** `search` has no accents or capitals. `zone` is the reader's. */
export function termsOf(search: string, now: Date, zone: string): Term[] {
  const words = [...new Set(wordsOf(search))].sort((a, b) => b.length - a.length).slice(0, mostTerms);
  return words.map((text) => {
    const readings = [anyOf([text]), ...amountsIn(text), ...datesIn(text, now, zone)];
    return {
      text,
      pattern: [...new Set(readings.map(({ pattern }) => pattern))].join("|"),
      needles: [...new Set(readings.flatMap(({ needles }) => needles))],
      number: /^(?:#|no\.)?(\d{1,18})$/.exec(text)?.[1],
      status: statuses.get(text),
      spans: readings.flatMap(({ spans = [] }) => spans),
    };
  });
}
