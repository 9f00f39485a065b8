import { once } from "node:events";
import { createRequire } from "node:module";
import { type MessagePort, Worker } from "node:worker_threads";
import type writeExcelFile from "write-excel-file/node";
import type { Cell as LibraryCell } from "write-excel-file/node";
import { Refusal } from "../../engine/base/refusal.ts";
import { Lines } from "../../engine/host.ts";
import { paced } from "./pacing.ts";

/** A number, as exact text. It has as many decimals in the sheet as it has here. */
export type Numeral = { digits: string; isMoney?: boolean };
/** A day like 2030-01-31, or a time like 2030-01-31 09:00:00 on the reader's clock. */
export type Moment = { moment: string };
/** A string is always text, whatever it looks like. */
export type Cell = string | number | null | Numeral | Moment;

/** More rows for the sheet of that name. A sheet's first row is its header. */
export interface SheetRows {
  sheet: string;
  rows: Cell[][];
}

/** The library holds a whole workbook at once, which at these limits takes about 400 MB. Listed in docs/operations.md. */
export const workbookLimits = { cells: 750_000, characters: 20_000_000 };

/** For a caller that can tell the size before it reads the rows. */
export function requireRoomFor({ cells = 0, characters = 0 }): void {
  if (cells <= workbookLimits.cells && characters <= workbookLimits.characters) return;
  const [most, mostText] = [workbookLimits.cells, workbookLimits.characters].map((limit) => limit.toLocaleString("en"));
  const message = `A workbook holds up to ${most} cells and ${mostText} characters. Choose fewer rows or columns.`;
  throw new Refusal("workbook-too-large", message, { most, mostText });
}

/** A spreadsheet keeps 15 digits, and rounds the rest away. */
export function fitsSpreadsheet(digits: string): boolean {
  const [, whole, fraction = ""] = /^-?(\d+)(?:\.(\d+))?$/.exec(digits) ?? [];
  return whole !== undefined && (whole + fraction.replace(/0+$/, "")).length <= 15;
}

/** Excel's cells hold 32,767. */
export const mostInCell = 32_000;

export const fittedToCell = (text: string) =>
  text.length > mostInCell ? `${text.slice(0, mostInCell).toWellFormed()}…` : text;

function textCell(given: string): LibraryCell {
  // The format spells a character as _x0041_, so text that looks like that has its first sign spelt so.
  const text = fittedToCell(given.toWellFormed()).replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_");
  // The library keeps texts as the keys of a plain object. It drops the NUL when it writes them.
  if (text in Object.prototype) return `\0${text}`;
  // Marked as text, it stays text when someone edits the cell. Excel shows a longer one that is so marked as ####.
  return text.length <= 255 && /^\P{L}/u.test(text) ? { value: text, format: "@" } : text;
}

function numberCell({ digits, isMoney }: Numeral): LibraryCell {
  if (!fitsSpreadsheet(digits)) return { value: digits, format: "@", align: "right" };
  const decimals = (/\.\d+/.exec(digits)?.[0] ?? "").replace(/\d/g, "0");
  return { value: Number(digits), format: `${isMoney ? "#,##0" : "0"}${decimals}` };
}

function momentCell({ moment }: Moment): LibraryCell {
  const [day = "", time] = moment.split(" ");
  // A cell has no zone, and the library writes a date as it reads in UTC.
  const value = new Date(`${day}T${time ?? "00:00"}Z`);
  // Spreadsheets disagree about the days before March 1900.
  if (Number.isNaN(value.getTime()) || day < "1900-03-01") return textCell(moment);
  return { value, format: time ? "yyyy-mm-dd hh:mm:ss" : "yyyy-mm-dd" };
}

function written(cell: Cell): LibraryCell {
  if (cell === null || typeof cell === "number") return cell;
  if (typeof cell === "string") return textCell(cell);
  return "moment" in cell ? momentCell(cell) : numberCell(cell);
}

/** In characters, of which a Chinese one is as wide as two. */
function widthOf(cell: Cell): number {
  const text = cell !== null && typeof cell === "object" ? ("moment" in cell ? cell.moment : cell.digits) : cell;
  const start = String(text ?? "").slice(0, 50);
  return Math.min(start.replace(/\P{ASCII}/gu, "..").length * 1.1 + 3, 50);
}

/** Excel takes 31 characters, none of a few signs, and no two names that differ only in case. */
function sheetName(wanted: string, others: string[]): string {
  const name = wanted.replace(/[[\]/\\:*?'\p{C}]+/gu, " ").trim() || "1";
  const isTaken = (each: string) => ["history", ...others].some((other) => other.toLowerCase() === each.toLowerCase());
  for (let count = 1; ; count++) {
    const ending = count > 1 ? ` (${count})` : "";
    const candidate = name.slice(0, 31 - ending.length).toWellFormed() + ending;
    if (!isTaken(candidate)) return candidate;
  }
}

interface Layout {
  sheet: string;
  columns: { width: number }[];
}

type Message = { index: number; rows: LibraryCell[][] } | { layouts: Layout[] };

/** Sent to its thread as source text, so it can use nothing from outside itself. */
function serve(port: MessagePort, write: typeof writeExcelFile): void {
  const sheets: LibraryCell[][][] = [];
  port.on("message", async (message: Message) => {
    if ("rows" in message) {
      const rows = sheets[message.index] ?? [];
      sheets[message.index] = rows;
      for (const row of message.rows) rows.push(row);
      return;
    }
    const all = message.layouts.map((layout, index) => ({ ...layout, data: sheets[index] ?? [], stickyRowsCount: 1 }));
    port.postMessage(await write(all).toBuffer());
  });
}

/** The library writes a workbook in one go, for seconds. On the node's own thread, every vote would wait for it. */
function startThread(): Worker {
  const library = createRequire(import.meta.url).resolve("write-excel-file/node");
  const program = `const { parentPort, workerData } = require("node:worker_threads");
    (${serve})(parentPort, require(workerData));`;
  const resourceLimits = { maxOldGenerationSizeMb: 448 };
  return new Worker(program, { eval: true, workerData: library, env: {}, execArgv: [], resourceLimits });
}

type Batches = AsyncIterable<SheetRows> | Iterable<SheetRows>;

async function sendTo(thread: Worker, batches: Batches): Promise<void> {
  const layouts = new Map<string, Layout>();
  const size = { cells: 0, characters: 0 };
  for await (const { sheet, rows } of batches) {
    const isNew = !layouts.has(sheet);
    const names = [...layouts.values()].map((layout) => layout.sheet);
    const layout = layouts.get(sheet) ?? { sheet: sheetName(sheet, names), columns: [] };
    layouts.set(sheet, layout);
    const converted = await paced(rows.entries(), ([position, row]) => {
      for (const [column, cell] of row.entries()) {
        if (cell === null) continue;
        size.cells++;
        size.characters += typeof cell === "string" ? Math.min(cell.length, mostInCell) : 0;
        layout.columns[column] = { width: Math.max(layout.columns[column]?.width ?? 0, widthOf(cell)) };
      }
      requireRoomFor(size);
      const cells = row.map(written);
      return [isNew && position === 0 ? cells.map(bold) : cells];
    });
    thread.postMessage({ index: [...layouts.keys()].indexOf(sheet), rows: converted } satisfies Message);
  }
  const whole = [...layouts.values()].map(({ sheet, columns }) => ({
    sheet,
    columns: Array.from(columns, (column) => column ?? { width: 10 }),
  }));
  thread.postMessage({ layouts: whole } satisfies Message);
}

const bold = (cell: LibraryCell) =>
  ({ ...(typeof cell === "object" ? cell : { value: cell }), fontWeight: "bold" }) as LibraryCell;

/** One at a time, so that the limits bound the node's memory too. */
const writers = new Lines(1, 120_000);

/** The bytes of an .xlsx file. No cell of it is a formula. */
export function writeWorkbook(batches: Batches): Promise<Uint8Array<ArrayBuffer>> {
  return writers.inTurn("workbook", async () => {
    const thread = startThread();
    try {
      const [[bytes]] = await Promise.all([once(thread, "message"), sendTo(thread, batches)]);
      return bytes;
    } finally {
      await thread.terminate();
    }
  });
}

export const workbookType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

/** `name` must be plain ASCII. The file is whole before any of it is sent, so a refusal is never half a download. */
export async function workbookDownload(name: string, batches: Batches): Promise<Response> {
  return new Response(await writeWorkbook(batches), {
    headers: {
      "content-type": workbookType,
      "content-disposition": `attachment; filename="${name}.xlsx"`,
      "cache-control": "no-store",
    },
  });
}
