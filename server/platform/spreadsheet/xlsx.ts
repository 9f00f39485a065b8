import { once } from "node:events";
import { createRequire } from "node:module";
import { type MessagePort, Worker } from "node:worker_threads";
import type readExcelFile from "read-excel-file/universal";
import { Lines } from "../../../engine/host.ts";
import { paced } from "../pacing.ts";
import { cellText, type Row, type Sheet, type SheetLimits, Unreadable } from "./sheet.ts";
import { type SheetSurvey, surveyOf } from "./xlsx-survey.ts";

/** A sheet's rows from the first, each as JSON, so that the node's thread can take them in a few at a time. */
type Values = { name: string; rows: string[] };

/** Sent to its thread as source text, so it can use nothing from outside itself. */
async function serve(port: MessagePort, read: typeof readExcelFile, bytes: ArrayBuffer): Promise<void> {
  const textOf = (value: unknown) => {
    if (value instanceof Date) {
      const rounded = new Date(Math.round(value.getTime() / 1000) * 1000);
      return rounded.toJSON()?.slice(0, -5).replace("T", " ").replace(" 00:00:00", "") ?? "#NUM!";
    }
    if (typeof value !== "number") return typeof value === "boolean" ? String(value).toUpperCase() : (value ?? "");
    // A spreadsheet keeps 15 digits. A longer number is written so that nobody takes it for exact.
    const kept = Number(value.toPrecision(15));
    return Math.abs(kept) < 1e15 ? String(kept) : kept.toExponential().toUpperCase();
  };
  const sheets = await read(bytes);
  // A sheet that is a chart has no data.
  const values = sheets.map(({ sheet, data = [] }) => ({
    name: sheet,
    rows: data.map((row) => JSON.stringify(row.map(textOf))),
  }));
  port.postMessage(values satisfies Values[]);
}

/** The library reads a workbook in one go, for seconds. On the node's own thread, every vote would wait for it. */
async function valuesOf(bytes: Buffer): Promise<Values[]> {
  const library = createRequire(import.meta.url).resolve("read-excel-file/universal");
  const program = `const { parentPort, workerData: { library, bytes } } = require("node:worker_threads");
    (${serve})(parentPort, require(library), bytes);`;
  const thread = new Worker(program, {
    eval: true,
    workerData: { library, bytes: Uint8Array.from(bytes).buffer },
    env: {},
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 448 },
  });
  try {
    return (await once(thread, "message"))[0];
  } finally {
    await thread.terminate();
  }
}

/** One at a time, so that the limits bound the node's memory too. */
const readers = new Lines(1, 120_000);

export function readXlsx(bytes: Buffer, limits: SheetLimits): Promise<Sheet[]> {
  return readers.inTurn("workbook", async () => {
    const refuse = (error: NodeJS.ErrnoException): never => {
      if (error instanceof Unreadable) throw error;
      if (error.code !== "ERR_WORKER_OUT_OF_MEMORY") throw new Unreadable("damaged-workbook");
      throw new Unreadable("unpacks-too-large", String(limits.unpackedBytes / 2 ** 20));
    };
    const surveys = await surveyOf(bytes, limits).catch(refuse);
    const sheets: Sheet[] = [];
    for (const [index, { name, rows }] of (await valuesOf(bytes).catch(refuse)).entries()) {
      const survey = surveys[index];
      if (survey) sheets.push({ name, isHidden: survey.isHidden, rows: await asShown(rows, survey, limits) });
    }
    return sheets;
  });
}

async function asShown(values: string[], { errors, padded, merges }: SheetSurvey, limits: SheetLimits): Promise<Row[]> {
  const grid = await paced(values, (row) => ({
    cells: (JSON.parse(row) as string[]).map((cell) => cell && cellText(cell)),
  }));
  const put = (row: number, column: number, text: string) => {
    while (grid.length <= row) grid.push({ cells: [] });
    const cells = grid[row]?.cells ?? [];
    while (cells.length < column) cells.push("");
    cells[column] = text;
  };
  await paced(errors, ({ row, column, text }) => void put(row, column, text));
  await paced(padded, ({ row, column, prefix, digits }) => {
    const text = grid[row]?.cells[column] ?? "";
    if (/^\d+$/.test(text)) put(row, column, prefix + text.padStart(digits, "0"));
  });
  const isFilled = await paced(grid, ({ cells }) => cells.some(Boolean));

  // A value that is merged downwards holds for each of its rows. Merged sideways it is one value, such as a title.
  let room = limits.cells;
  await paced(merges, ([from, to]) => {
    const text = grid[from.row]?.cells[from.column];
    if (!text) return;
    const last = Math.min(to.row, grid.length - 1);
    room -= Math.max(0, last - from.row);
    // Only ranges that overlap can cover more cells than there are.
    if (room < 0) throw new Unreadable("damaged-workbook");
    for (let row = from.row + 1; row <= last; row++) put(row, from.column, text);
  });
  return paced(grid.entries(), ([index, { cells }]) => (isFilled[index] ? { number: index + 1, cells } : undefined));
}
