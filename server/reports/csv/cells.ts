import { stringify } from "csv-stringify/sync";

// A spreadsheet guesses what each cell of a CSV file is. An apostrophe goes ahead of whatever it would run or alter.

/** A number, as exact text. Money stays a number for as long as a spreadsheet can hold it, so that it can be summed. */
export type Numeral = { digits: string; isMoney?: boolean };
/** A day or a time that is meant to be read as one. */
export type Moment = { moment: string };
export type Cell = string | number | null | Numeral | Moment;

/** Excel's cells hold 32,767, and it spills the rest into cells of their own, where it could be a formula. */
const mostCharacters = 32_000;

const startsFormula = /^[\s\p{C}]*[=+\-@＝＋－＠]|^[\t\r\n']/u;
const isConstant = /^\s*(true|false|#\S+)\s*$/i;
/** The letters that dates, times, amounts and exponents can hold. */
const numericWords =
  /jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t(ember)?)?|oct(ober)?|nov(ember)?|dec(ember)?|[ap]m?|[etz]|[年月日时分秒上下午]/giu;
const looksNumeric = (text: string) => /\p{Nd}/u.test(text) && !/\p{L}/u.test(text.replace(numericWords, ""));

/** Where Excel splits at semicolons it ignores our quotes, so a cell begins after each semicolon and line break. */
const innerFormula = /(?<=[;\r\n])(?=[ \t"]{0,20}(?:[=@]|[+-][^;\r\n]*[(|!]))/g;

function textCell(given: string): string {
  const whole = given.slice(0, mostCharacters + 1).replace(innerFormula, "'");
  const text = whole.length > mostCharacters ? `${whole.slice(0, mostCharacters).toWellFormed()}…` : whole;
  return startsFormula.test(text) || isConstant.test(text) || looksNumeric(text) ? `'${text}` : text;
}

/** A spreadsheet keeps 15 digits, and shows a whole number of 12 or more as 1.23457E+11. */
function numberCell({ digits, isMoney }: Numeral): string {
  const [, whole, fraction = ""] = /^-?(\d+)(?:\.(\d+))?$/.exec(digits) ?? [];
  const fits = whole !== undefined && (whole + fraction.replace(/0+$/, "")).length <= 15;
  return fits && (isMoney || whole.length < 12) ? digits : `'${digits}`;
}

function written(cell: Cell): string | number | null {
  if (cell === null || typeof cell === "number") return cell;
  if (typeof cell === "string") return textCell(cell);
  return "moment" in cell ? cell.moment : numberCell(cell);
}

/** Text with a semicolon or a tab is quoted too, for programs that also split there. */
export const csvLines = (rows: Cell[][]): string =>
  stringify(
    rows.map((row) => row.map(written)),
    { record_delimiter: "windows", quote_record_delimiter: true, quoted_match: /[;\t]/ },
  );
