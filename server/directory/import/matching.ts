import { folded } from "../../../common/department-tree.ts";
import { type Column, joinedColumns } from "../../../common/import-columns.ts";
import { columnLetter, type Row } from "../../platform/spreadsheet/sheet.ts";
import { hintOf, meaningOf } from "./columns.ts";
import { type ImportProblem, problemAt } from "./problems.ts";
import { isNothing, statusOf } from "./words.ts";

// Decides what each of a file's columns is read as.

export interface FileColumn {
  index: number;
  letter: string;
  title: string;
  /** Null if it is not read. */
  field: Column | null;
  /** It is not read, but looks like this, which the file otherwise lacks. The admin must say. */
  mayBe: Column | null;
  /** Its first values. */
  values: string[];
}

/** By a column's letter or title. */
export type Choices = [string, Column | "none"][];

const mostSampled = 200;

export function columnsUnder(header: Row, body: Row[]): FileColumn[] {
  const sample = body.slice(0, mostSampled);
  return header.cells.flatMap((title, index) => {
    const values = sample.flatMap(({ cells }) => cells[index] || []);
    return title || values.length
      ? { index, letter: columnLetter(index), title, field: null, mayBe: null, values }
      : [];
  });
}

export const labelOf = ({ title, letter }: FileColumn) => title || `(${letter})`;

/** Sets each column's `field`: the admin's choice, or else by its title. */
export function match(columns: FileColumn[], choices: Choices, headerRow: number): ImportProblem[] {
  const problems: ImportProblem[] = [];
  const chosen = new Map<FileColumn, Column | "none">();
  for (const [name, field] of choices) {
    const column =
      columns.find(({ letter }) => letter === name) ?? columns.find(({ title }) => folded(title) === folded(name));
    if (column) chosen.set(column, field);
    else problems.push(problemAt(null, "no-such-column", name));
  }

  const claims = columns.flatMap((column) => {
    const field = chosen.get(column);
    const meaning = field ? field !== "none" && { column: field, rank: -1, level: undefined } : meaningOf(column.title);
    return meaning ? { ...meaning, by: column, isAdded: Boolean(field) && joinedColumns.includes(meaning.column) } : [];
  });
  for (const { column, by, isAdded } of claims) if (isAdded) by.field = column;
  const rivals = claims.filter(({ isAdded }) => !isAdded).sort((a, b) => a.rank - b.rank);
  for (const claim of rivals) {
    const best = rivals.find(({ column }) => column === claim.column) ?? claim;
    if (claim === best || (claim.level && best.level && claim.level !== best.level)) claim.by.field = claim.column;
    else if (claim.rank === best.rank) problems.push(problemAt(headerRow, "repeated-column", claim.by.title));
  }
  // Beside a column of names, 中文名 is the name in the other language.
  const chinese = rivals.find(({ column, by }) => column === "name" && !by.field && by.title.includes("中文"));
  if (chinese && !columns.some(({ field }) => field === "otherName")) chinese.by.field = "otherName";

  for (const column of columns.filter((each) => !each.field && !chosen.has(each))) {
    column.mayBe = lackedLike(column, columns);
    if (column.mayBe) problems.push(problemAt(null, "unmatched-column", labelOf(column)));
  }
  return problems;
}

/** A file that has one of these does not lack the column. */
const standIns: Partial<Record<Column, Column[]>> = { name: ["firstName"], active: ["leftOn"], leftOn: ["active"] };

function lackedLike(column: FileColumn, columns: FileColumn[]): Column | null {
  const values = column.values.filter((value) => !isNothing(value));
  if (!values.length) return null;
  const hint = hintOf(column.title);
  const field = hint === undefined ? likeByValues(values, columns) : hint;
  if (!field) return null;
  const enough = [field, ...(standIns[field] ?? [])];
  return columns.some((other) => other.field && enough.includes(other.field)) ? null : field;
}

/** For a title in another language, or none. */
function likeByValues(values: string[], columns: FileColumn[]): Column | undefined {
  const most = (is: (value: string) => boolean) => values.filter(is).length * 2 > values.length;
  const naming = columns.filter(({ field }) => field === "id" || field === "name" || field === "email");
  // A copy of one of those columns names each person once, and so everyone.
  const namesOthers = naming.some((other) => {
    const people = new Set(other.values);
    return most((value) => people.has(value) && !/^\d\d?$/.test(value)) && new Set(values).size < people.size;
  });
  if (namesOthers) return "manager";
  if (most((value) => /^[^\s@]+@[^\s@]+$/.test(value))) return "email";
  return most((value) => statusOf(value) !== undefined) && values.some((value) => statusOf(value) === false)
    ? "active"
    : undefined;
}
