import { finished } from "node:stream/promises";
import { CsvError, parse } from "csv-parse";
import { decodeBuffer } from "encoding-sniffer";
import { directoryLimits } from "../../../common/directory-limits.ts";
import type { Encoding } from "../../../common/encodings.ts";
import { Refusal } from "../../../engine/base/refusal.ts";
import { nextTurn, paced } from "../../platform/pacing.ts";
import { type Column, columnOf } from "./columns.ts";
import { type ImportProblem, problemAt } from "./problems.ts";

export interface SheetRow {
  row: number;
  /** A column that the file does not have, or that this row stops short of, is absent. */
  cells: Partial<Record<Column, string>>;
}

export interface Sheet {
  rows: SheetRow[];
  ignoredColumns: string[];
  problems: ImportProblem[];
}

const { importPeople, importRows } = directoryLimits;

const tooLong = () =>
  new Refusal("too-large", `A file can have at most ${importPeople} people, in ${importRows} rows.`, {
    people: importPeople,
  });

const unreadable = (problem: ImportProblem): Sheet => ({ rows: [], ignoredColumns: [], problems: [problem] });

/** Other calls get a turn after each piece. */
const pieceBytes = 4096;

export async function readSheet(bytes: Uint8Array, encoding: Encoding): Promise<Sheet> {
  const text = decodeBuffer(Buffer.from(bytes), { userEncoding: encoding });
  if (/[\0\uFFFD]/.test(text)) return unreadable(problemAt(null, "wrong-encoding", encoding.toUpperCase()));
  const records: { row: number; values: string[] }[] = [];
  let lastRow = 0;
  try {
    const parser = parse({
      // The header's own separator. csv-parse's `delimiter_auto` throws on any character outside ASCII.
      delimiter: /[,;\t]/.exec(text)?.[0],
      record_delimiter: ["\r\n", "\n", "\r"],
      ltrim: true,
      relax_column_count: true,
      relax_quotes: true,
      on_record(record, { records: row }) {
        if (row > importRows) throw tooLong();
        lastRow = row;
        const values = record.map((value) => value.trim().normalize());
        if (values.some(Boolean)) records.push({ row, values });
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
    await Promise.all([finished(parser.resume()), feed(Buffer.from(text))]);
  } catch (error) {
    if (error instanceof CsvError) return unreadable(problemAt(lastRow + 1, "open-quote"));
    throw error;
  }
  return underHeader(records);
}

async function underHeader(records: { row: number; values: string[] }[]): Promise<Sheet> {
  // A title may stand above the header row.
  const header = records.find(({ values }) => values.some((title) => columnOf(title) === "id"));
  if (!header) return unreadable(problemAt(null, "no-header"));
  const columns = header.values.map(columnOf);
  const repeated = columns.findIndex((column, index) => column && columns.indexOf(column) < index);
  if (repeated >= 0) return unreadable(problemAt(header.row, "repeated-column", header.values[repeated]));
  const body = records.filter(({ row }) => row > header.row);
  if (!body.length) return unreadable(problemAt(null, "no-rows"));
  if (body.length > importPeople) throw tooLong();

  return {
    rows: await paced(body, ({ row, values }) => ({
      row,
      cells: Object.fromEntries(values.flatMap((value, index) => (columns[index] ? [[columns[index], value]] : []))),
    })),
    ignoredColumns: header.values.filter((title, index) => title && !columns[index]),
    problems: body.flatMap(({ row, values }) => {
      const extra = values.slice(columns.length).find(Boolean);
      return extra ? problemAt(row, "extra-cell", extra) : [];
    }),
  };
}
