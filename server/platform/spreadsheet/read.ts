import type { Encoding } from "../../../common/encodings.ts";
import { readCsv } from "./csv.ts";
import { type IsTitle, type Sheet, type SheetLimits, Unreadable } from "./sheet.ts";
import { readXlsx } from "./xlsx.ts";

export interface Reading {
  /** Of a CSV file. */
  encoding: Encoding;
  limits: SheetLimits;
  isTitle: IsTitle;
}

/** A CSV file or an .xlsx workbook, told apart by their first bytes since a file's name often lies. Throws `Unreadable`. */
export async function readSpreadsheet(file: Uint8Array, { encoding, limits, isTitle }: Reading): Promise<Sheet[]> {
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.byteLength);
  const start = bytes.toString("latin1", 0, 100);
  if (start.startsWith("PK\x03\x04")) return readXlsx(bytes, limits);
  // Office's older container holds an .xls, or an .xlsx that is encrypted with a password.
  if (start.startsWith("\xD0\xCF\x11\xE0"))
    throw new Unreadable(bytes.includes("EncryptedPackage", 0, "utf16le") ? "locked-workbook" : "old-workbook");
  // Some systems export a web page under the name .xls.
  if (/^(\xEF\xBB\xBF)?\s*(%PDF-|<(\?xml|!doctype|html|table))/i.test(start)) throw new Unreadable("other-format");
  return [{ name: null, isHidden: false, rows: await readCsv(bytes, encoding, limits.rows, isTitle) }];
}
