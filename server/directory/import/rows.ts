import type { Column } from "../../../common/import-columns.ts";
import { isFormulaError, type Row } from "../../platform/spreadsheet/sheet.ts";
import { meaningOf, plainWord } from "./columns.ts";
import type { FileColumn } from "./matching.ts";
import type { Report } from "./problems.ts";
import { isFiller, isLabel, isNothing, mayBeLabel } from "./words.ts";

export interface PersonRow {
  row: number;
  /** A column that the file does not have, or that this row stops short of, is absent. */
  cells: Partial<Record<Column, string>>;
  /** What else the file may call them where it names a manager: a staff number beside their account, or "Last, First". */
  aliases: string[];
}

/** Programs that hold a column as numbers write 1001 as 1001.0. */
export const withoutFraction = (id: string) => id.replace(/^(\d+)[.,]00?$/, "$1");

const isEastAsian = (name: string) => /^[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]+$/u.test(name);

function fullName({ name, firstName, lastName = "" }: PersonRow["cells"]): string | undefined {
  // Beside a surname and no first name, "Name" is the first name.
  const isWhole = name && (firstName !== undefined || name.includes(lastName));
  const given = firstName ?? name;
  if (isWhole || (!given && !lastName)) return name;
  return isEastAsian(lastName + (given ?? "")) ? lastName + (given ?? "") : [given, lastName].filter(Boolean).join(" ");
}

/** Whether a row is a total, a note, or a heading such as a department's name above its people. */
function isNobody(values: string[], cells: PersonRow["cells"], hasNames: boolean): boolean {
  const { id = "", name, email } = cells;
  const filled = values.filter((value) => value && !isFiller(value) && !isFormulaError(value));
  if (!Object.values(cells).some(Boolean) && filled.length <= 1) return true;
  if (email?.includes("@")) return false;
  const isNameless = !name || isLabel(name) || /^\d/.test(name);
  // Where a file has no names, "count" may be somebody's id.
  if (mayBeLabel(id)) return hasNames ? isNameless : !/^[a-z\d._-]+$/.test(id);
  if (!id) return (isNameless || mayBeLabel(name)) && filled.some(mayBeLabel);
  // The count can stand in the column of ids.
  if (/^\d+$/.test(id)) return isNameless && (isLabel(name ?? "") || mayBeLabel(filled[0] ?? ""));
  return hasNames && filled.length === 1 && /[\s:：\p{sc=Han}]/u.test(id);
}

const separators: Partial<Record<Column, string>> = { department: "/", groups: ";" };

/** The function that it gives answers with nothing for a row that is no person's. */
export function rowReader(header: Row, columns: FileColumn[], isKeyedByEmail: boolean) {
  const levelOf = ({ title }: FileColumn) => meaningOf(title)?.level ?? 10;
  const read = columns.filter(({ field }) => field).sort((a, b) => levelOf(a) - levelOf(b));
  const otherIds = columns.filter(({ field, title }) => !field && meaningOf(title)?.column === "id");
  const hasNames = read.some(({ field }) => field === "name" || field === "lastName");
  const key = read.find(({ field }) => field === (isKeyedByEmail ? "email" : "id"));

  return ({ number, cells: values }: Row, report: Report): PersonRow | undefined => {
    const cells: PersonRow["cells"] = {};
    const errors: string[] = [];
    for (const { index, field } of read) {
      const value = values[index];
      if (!field || value === undefined) continue;
      if (isFormulaError(value)) errors.push(value);
      const couldBeName = ["id", "name", "firstName", "lastName"].includes(field);
      const text = (couldBeName ? isFiller(value) : isNothing(value)) ? "" : value;
      if (!isFormulaError(value)) cells[field] = [cells[field], text].filter(Boolean).join(separators[field]);
    }
    const name = fullName(cells);
    const id = withoutFraction((isKeyedByEmail ? cells.email : cells.id) ?? "");

    const isHeaderAgain = key?.title && plainWord(id) === plainWord(key.title);
    if (isHeaderAgain || isNobody(values, { ...cells, id, name }, hasNames)) return undefined;

    for (const error of new Set(errors)) report("formula-error", error);
    const extra = values.slice(header.cells.length).find((value) => value && !isFiller(value));
    if (extra) report("extra-cell", extra);
    const { firstName, lastName, manager } = cells;
    const reversed = firstName && lastName ? [`${lastName}, ${firstName}`, `${lastName} ${firstName}`] : [];
    return {
      row: number,
      cells: { ...cells, id, name, manager: manager && withoutFraction(manager) },
      aliases: [...otherIds.flatMap(({ index }) => withoutFraction(values[index] ?? "") || []), ...reversed],
    };
  };
}
