import { stringify } from "csv-stringify/sync";
import { log } from "../../platform/log.ts";
import { type Cell, fitsSpreadsheet, fittedToCell, mostInCell, type Numeral } from "../../platform/workbook.ts";

// A spreadsheet guesses what each cell of a CSV file is. An apostrophe goes ahead of whatever it would run or alter.

const startsFormula = /^[\s\p{C}]*[=+\-@＝＋－＠]|^[\t\r\n']/u;
const isConstant = /^\s*(true|false|#\S+)\s*$/i;
/** The letters that dates, times, amounts and exponents can hold. */
const numericWords =
  /jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t(ember)?)?|oct(ober)?|nov(ember)?|dec(ember)?|[ap]m?|[etz]|[年月日时分秒上下午]/giu;
const looksNumeric = (text: string) => /\p{Nd}/u.test(text) && !/\p{L}/u.test(text.replace(numericWords, ""));

/** Where Excel splits at semicolons it ignores our quotes, so a cell begins after each semicolon and line break. */
const innerFormula = /(?<=[;\r\n])(?=[ \t"]{0,20}(?:[=@]|[+-][^;\r\n]*[(|!]))/g;

function textCell(given: string): string {
  // Excel spills a longer text into cells of its own, where it could be a formula.
  const text = fittedToCell(given.slice(0, mostInCell + 1).replace(innerFormula, "'"));
  return startsFormula.test(text) || isConstant.test(text) || looksNumeric(text) ? `'${text}` : text;
}

/** A spreadsheet shows a whole number of 12 or more digits as 1.23457E+11. Money stays a number, so that it can be summed. */
const numberCell = ({ digits, isMoney }: Numeral) =>
  fitsSpreadsheet(digits) && (isMoney || !/^-?\d{12}/.test(digits)) ? digits : `'${digits}`;

function written(cell: Cell): string | number | null {
  if (cell === null || typeof cell === "number") return cell;
  if (typeof cell === "string") return textCell(cell);
  return "moment" in cell ? cell.moment : numberCell(cell);
}

/** Text with a semicolon or a tab is quoted too, for programs that also split there. */
const csvLines = (rows: Cell[][]): string =>
  stringify(
    rows.map((row) => row.map(written)),
    { record_delimiter: "windows", quote_record_delimiter: true, quoted_match: /[;\t]/ },
  );

/** Without it, Excel reads the file in the system's own encoding. */
const byteOrderMark = "\uFEFF";

/** Each batch is read when the last has been taken. A fault midway breaks the download off, so no part passes for the whole. */
export function csvDownload(name: string, batches: AsyncGenerator<Cell[][]>): Response {
  const body = new ReadableStream<string>({
    start: (stream) => stream.enqueue(byteOrderMark),
    async pull(stream) {
      try {
        // A pull that adds nothing is never followed by another.
        let batch = await batches.next();
        while (!batch.done && !batch.value.length) batch = await batches.next();
        if (batch.done) stream.close();
        else stream.enqueue(csvLines(batch.value));
      } catch (err) {
        log.warn({ err, name }, "An export was broken off");
        throw err;
      }
    },
    cancel: async () => void (await batches.return(undefined)),
  });
  return new Response(body.pipeThrough(new TextEncoderStream()), {
    headers: {
      "content-type": "text/csv; charset=utf-8",
      "content-disposition": `attachment; filename="${name}.csv"`,
      "cache-control": "no-store",
    },
  });
}
