import { createRequire } from "node:module";
import readExcelFile from "read-excel-file/node";

const { unzipSync, strFromU8 } = createRequire(createRequire(import.meta.url).resolve("write-excel-file/node"))(
  "fflate",
);

/** The rows of each sheet, by its name. */
export async function sheetsOf(bytes) {
  const sheets = await readExcelFile(Buffer.from(bytes), { trim: false });
  return Object.fromEntries(sheets.map(({ sheet, data }) => [sheet, data]));
}

/** The XML of each file in the workbook. */
export const partsOf = (bytes) =>
  Object.fromEntries(Object.entries(unzipSync(new Uint8Array(bytes))).map(([name, part]) => [name, strFromU8(part)]));
