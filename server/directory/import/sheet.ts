import { directoryLimits } from "../../../common/directory-limits.ts";
import type { Encoding } from "../../../common/encodings.ts";
import { Refusal } from "../../../engine/base/refusal.ts";
import { paced } from "../../platform/pacing.ts";
import { readSpreadsheet } from "../../platform/spreadsheet/read.ts";
import { headerAmong, type Row, type Sheet, Unreadable } from "../../platform/spreadsheet/sheet.ts";
import { meaningOf } from "./columns.ts";
import { type Choices, columnsUnder, type FileColumn, labelOf, match } from "./matching.ts";
import { type ImportProblem, problemAt, quoted } from "./problems.ts";
import { type PersonRow, rowReader } from "./rows.ts";

/** How a file was read, for the admin to check and correct. */
export interface Layout {
  /** Those of a workbook that have rows, and the one that was read. */
  sheets: string[];
  sheet: string | null;
  columns: FileColumn[];
  /** No column has sign-in names, so each address is one. */
  isKeyedByEmail: boolean;
  /** Totals, notes and headings. */
  skippedRows: { row: number; text: string }[];
}

export interface PeopleSheet extends Layout {
  rows: PersonRow[];
  problems: ImportProblem[];
}

export interface SheetOptions {
  encoding: Encoding;
  sheet?: string;
  columns: Choices;
}

const { importPeople, importRows, importCells, importColumns, importUnpackedBytes } = directoryLimits;
const limits = { rows: importRows, cells: importCells, unpackedBytes: importUnpackedBytes };

const tooLong = () =>
  new Refusal("too-large", `A file can have at most ${importPeople} people, in ${importRows} rows.`, {
    people: importPeople,
  });

const isTitle = (cell: string) => meaningOf(cell) !== undefined;

const nothing = { sheets: [], sheet: null, columns: [], isKeyedByEmail: false, skippedRows: [], rows: [] };

export async function readPeopleSheet(bytes: Uint8Array, options: SheetOptions): Promise<PeopleSheet> {
  let all: Sheet[];
  try {
    all = await readSpreadsheet(bytes, { encoding: options.encoding, limits, isTitle });
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    if (error.reason === "too-many-rows") throw tooLong();
    return { ...nothing, problems: [problemAt(error.row, error.reason, error.value)] };
  }

  const tables = await paced(all, (sheet) => {
    const found = headerAmong(sheet.rows, isTitle);
    return found && { ...sheet, ...found };
  });
  const sheets = tables.flatMap(({ name }) => name ?? []);
  // A cover or instructions often come first, and a hidden sheet is nobody's first choice.
  const ranked = tables.toSorted((a, b) => Number(a.isHidden) - Number(b.isHidden) || fitOf(b) - fitOf(a));
  const table = options.sheet && sheets.length ? tables.find(({ name }) => name === options.sheet) : ranked[0];
  if (!table)
    return {
      ...nothing,
      sheets,
      problems: [problemAt(null, sheets.length ? "no-such-sheet" : "no-header", options.sheet)],
    };

  const read = await underHeader(table.rows, table.header, options.columns);
  const rival = ranked.find((other) => other !== table && !other.isHidden && fitOf(other) === fitOf(table));
  if (rival && !options.sheet) read.problems.unshift(problemAt(null, "several-sheets", sheets.join(", ")));
  return { ...nothing, ...read, sheets, sheet: table.name };
}

/** 2 for a list of people, 1 for a table that may be one, and 0 for anything else. */
function fitOf({ header, rows }: { header: Row; rows: Row[] }): number {
  if (header === rows.at(-1)) return 0;
  const has = (...wanted: string[]) => header.cells.some((title) => wanted.includes(meaningOf(title)?.column ?? ""));
  return Number(has("id", "email")) + Number(has("name", "lastName"));
}

/** A header of two rows has headings such as 组织信息 above some of its titles, which stand in its second row. */
function withSecondRow(header: Row, rows: Row[]): Row {
  const at = rows.indexOf(header);
  for (const [upper, lower] of [rows.slice(at, at + 2), rows.slice(Math.max(0, at - 1), at + 1)]) {
    if (!upper || lower?.number !== upper.number + 1) continue;
    const keepsKey = upper.cells.some((title, index) => meaningOf(title)?.column === "id" && !lower.cells[index]);
    // Under a title, a word such as 在职 is a person's value.
    const addsTitle = lower.cells.some((cell, index) => isTitle(cell) && !isTitle(upper.cells[index] ?? ""));
    if (!keepsKey || !addsTitle || lower.cells.some((cell) => cell.includes("@"))) continue;
    const width = Math.max(upper.cells.length, lower.cells.length);
    return {
      ...lower,
      cells: Array.from({ length: width }, (_, index) => lower.cells[index] || upper.cells[index] || ""),
    };
  }
  return header;
}

async function underHeader(
  all: Row[],
  found: Row,
  choices: Choices,
): Promise<Partial<PeopleSheet> & Pick<PeopleSheet, "problems">> {
  const width = found.cells.findLastIndex(Boolean) + 1;
  if (width > importColumns) return { problems: [problemAt(null, "too-many-columns")] };
  const header = withSecondRow(found, all);
  const body = all.filter(({ number }) => number > header.number);
  const columns = columnsUnder({ ...header, cells: header.cells.slice(0, importColumns) }, body);
  // A first person must not be taken for the header, and so be left out.
  if (!header.cells.some(isTitle) && header.cells.some((title) => /\S@\S|^\D{0,3}\d{3,}$/.test(title)))
    return { problems: [problemAt(null, "no-header")] };

  const problems = match(columns, choices, header.number);
  const has = (field: string) => columns.some((column) => column.field === field);
  const isKeyedByEmail = !has("id") && has("email");
  if (!has("id") && !isKeyedByEmail) return { columns, problems: [problemAt(null, "no-header")] };

  const [half, otherHalf] = columns.filter(({ field }) => field === "firstName" || field === "lastName");
  if (half && !otherHalf && !has("name")) problems.push(problemAt(null, "half-name", labelOf(half)));

  const read = rowReader(header, columns, isKeyedByEmail);
  const rows: PersonRow[] = [];
  const skippedRows: Layout["skippedRows"] = [];
  await paced(body, (row) => {
    const person = read(row, (code, value) => void problems.push(problemAt(row.number, code, value)));
    if (person) rows.push(person);
    else skippedRows.push({ row: row.number, text: quoted(row.cells.filter(Boolean).join(" ")) });
    if (rows.length > importPeople) throw tooLong();
  });
  if (!rows.length) problems.push(problemAt(null, "no-rows"));
  return { columns, isKeyedByEmail, skippedRows, rows, problems };
}
