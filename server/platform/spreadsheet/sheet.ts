// What a CSV file and a workbook are both read into: rows of text, as a person sees them in the spreadsheet.

export interface Row {
  /** As the spreadsheet numbers it. */
  number: number;
  /** A CSV file's row can stop short of the others. */
  cells: string[];
}

export interface Sheet {
  /** Null for a CSV file. */
  name: string | null;
  isHidden: boolean;
  /** Without the empty ones. */
  rows: Row[];
}

export interface SheetLimits {
  /** Of one sheet, empty ones included. */
  rows: number;
  /** Of a workbook: each sheet's rows times its columns, up to its last value. */
  cells: number;
  unpackedBytes: number;
}

export type UnreadableReason =
  | "wrong-encoding"
  | "open-quote"
  | "old-workbook"
  | "locked-workbook"
  | "damaged-workbook"
  | "other-format"
  | "unpacks-too-large"
  | "too-many-cells"
  | "too-many-rows";

/** The feature that reads the file puts it into words. `value` is the part of the file, or the limit, that is meant. */
export class Unreadable extends Error {
  readonly reason: UnreadableReason;
  readonly value: string;
  readonly row: number | null;

  constructor(reason: UnreadableReason, value = "", row: number | null = null) {
    super(reason);
    this.reason = reason;
    this.value = value;
    this.row = row;
  }
}

/** Without what pasting leaves behind, and without the `'007` and `="007"` by which exports keep a number as text. */
export const cellText = (text: string) =>
  text
    .replace(/[\u200B\u200E\u200F\u202A-\u202E\u2060\uFEFF]/g, "")
    .trim()
    .replace(/^'(\d+)$|^="(.*)"$/, "$1$2")
    .toWellFormed()
    .normalize();

/** Stands in a cell whose formula was saved with no result. */
export const noResult = "#FORMULA!";

export const isFormulaError = (text: string) => /^#(N\/A|NV|NAME\?|DIV\/0!|[A-Z]{3,8}!)$/.test(text);

/** A is 0, and AA is 26. */
export const columnLetter = (index: number): string =>
  (index < 26 ? "" : columnLetter(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

/** Whether a cell is the title of a column that the reader knows. */
export type IsTitle = (cell: string) => boolean;

/** Titles and instructions can stand above the header, but not pages of them. */
export const mostRowsToHeader = 50;

const mostTitlesCompared = 1000;

/** The row with the most known titles or, if none has any, the first of the fullest. */
export function headerAmong(rows: Row[], isTitle: IsTitle): { header: Row; known: number } | undefined {
  const scored = rows.slice(0, mostRowsToHeader).map((header) => {
    const filled = header.cells.slice(0, mostTitlesCompared).filter(Boolean);
    return { header, known: new Set(filled.filter(isTitle)).size, filled: filled.length };
  });
  return scored.sort((a, b) => b.known - a.known || (a.known ? 0 : b.filled - a.filled))[0];
}
