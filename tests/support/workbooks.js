import { createRequire } from "node:module";
import readExcelFile from "read-excel-file/node";
import writeExcelFile from "write-excel-file/node";

const { unzipSync, zipSync, strFromU8 } = createRequire(
  createRequire(import.meta.url).resolve("write-excel-file/node"),
)("fflate");

/** The rows of each sheet, by its name. */
export async function sheetsOf(bytes) {
  const sheets = await readExcelFile(Buffer.from(bytes), { trim: false });
  return Object.fromEntries(sheets.map(({ sheet, data }) => [sheet, data]));
}

/** The XML of each file in the workbook. */
export const partsOf = (bytes) =>
  Object.fromEntries(Object.entries(unzipSync(new Uint8Array(bytes))).map(([name, part]) => [name, strFromU8(part)]));

/** An archive of these texts, by their paths. */
export const zipped = (parts, level = 6) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, Buffer.from(text)])), { level }),
  );

/** From the rows of each sheet, by its name. As when it is typed in, a text that is a plain number becomes one. */
export function workbookOf(sheets) {
  const typed = (cell) => (/^[1-9]\d*(\.\d+)?$/.test(cell) ? Number(cell) : cell || null);
  const all = Object.entries(sheets).map(([sheet, rows]) => ({
    sheet,
    data: rows.map((row) => row.map(typed)),
    dateFormat: "yyyy/m/d",
  }));
  return writeExcelFile(all).toBuffer();
}
