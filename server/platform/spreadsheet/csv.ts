import { finished } from "node:stream/promises";
import { CsvError, type Options, parse } from "csv-parse";
import { parse as parseAll } from "csv-parse/sync";
import { decodeBuffer } from "encoding-sniffer";
import type { Encoding } from "../../../common/encodings.ts";
import { nextTurn, paced } from "../pacing.ts";
import { cellText, headerAmong, type IsTitle, mostRowsToHeader, type Row, Unreadable } from "./sheet.ts";

const separators = [",", ";", "\t", "|", "，", "；"];

const lenient: Options = {
  record_delimiter: ["\r\n", "\n", "\r"],
  ltrim: true,
  relax_column_count: true,
  relax_quotes: true,
};

/** Other calls get a turn after each piece. */
const pieceBytes = 4096;

/**
 * The one under which the header has the most known titles, or else the most rows have several cells. csv-parse's
 * `delimiter_auto` throws on any character outside ASCII.
 */
async function separatorOf(text: string, isTitle: IsTitle): Promise<string | undefined> {
  const start = text.slice(0, 4 * pieceBytes);
  const scored = await paced(
    separators.filter((separator) => start.includes(separator)),
    (delimiter) => {
      const options = {
        ...lenient,
        delimiter,
        to: mostRowsToHeader,
        skip_empty_lines: true,
        skip_records_with_error: true,
      };
      const rows = parseAll(start, options).map((cells, number) => ({ number, cells }));
      const split = rows.filter(({ cells }) => cells.length > 1).length;
      return { delimiter, known: headerAmong(rows, isTitle)?.known ?? 0, split };
    },
  );
  return scored.sort((a, b) => b.known - a.known || b.split - a.split)[0]?.delimiter;
}

export async function readCsv(bytes: Buffer, encoding: Encoding, mostRows: number, isTitle: IsTitle): Promise<Row[]> {
  const text = decodeBuffer(bytes, { userEncoding: encoding });
  if (/[\0\uFFFD]/.test(text)) throw new Unreadable("wrong-encoding", encoding.toUpperCase());
  const rows: Row[] = [];
  let lastRow = 0;
  const parser = parse({
    ...lenient,
    delimiter: await separatorOf(text, isTitle),
    on_record(record, { records: number }) {
      if (number > mostRows) throw new Unreadable("too-many-rows");
      lastRow = number;
      const cells = record.map((cell) => cell && cellText(cell));
      if (cells.some(Boolean)) rows.push({ number, cells });
      return null;
    },
  });
  const feed = async (utf8: Buffer) => {
    for (let start = 0; start < utf8.length && !parser.errored; start += pieceBytes) {
      parser.write(utf8.subarray(start, start + pieceBytes));
      await nextTurn();
    }
    parser.end();
  };
  await Promise.all([finished(parser.resume()), feed(Buffer.from(text))]).catch((error) => {
    throw error instanceof CsvError ? new Unreadable("open-quote", "", lastRow + 1) : error;
  });
  return rows;
}
