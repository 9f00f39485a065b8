import { directoryLimits } from "../../../common/directory-limits.ts";

const { departments, departmentDepth, groupsOfPerson, importColumns } = directoryLimits;

/** The pages translate by code, and `value` is the part of the file that is meant. */
const messages = {
  "wrong-encoding": (value) =>
    `The file is not ${value} text. Choose the encoding that it was saved in, or save it as "CSV UTF-8".`,
  "open-quote": () => "A quotation mark is opened and never closed.",
  "old-workbook": () => "This is a workbook in Excel's old .xls format. Open it, and save it as .xlsx.",
  "locked-workbook": () => "This workbook is locked with a password. Open it, and save a copy with none.",
  "damaged-workbook": () => "This workbook is damaged or incomplete. Open it, and save it again as .xlsx.",
  "other-format": () => "This is neither an .xlsx workbook nor a CSV file. Open it, and save it as one of them.",
  "unpacks-too-large": (value) => `The workbook unpacks to over ${value} MB. Copy the people into a new one.`,
  "too-many-cells": (value) =>
    `The workbook has too many cells: it reaches to ${value}. Copy the people into a new one.`,
  "too-many-columns": () => `A file can have at most ${importColumns} columns.`,
  "several-sheets": (value) => `More than one sheet may list people. Choose one of: ${value}.`,
  "no-such-sheet": (value) => `There is no sheet "${value}" with anything in it.`,
  "no-header": () =>
    "No row has a title for sign-in names, staff numbers or email addresses. Add one, or say which column has them.",
  "no-such-column": (value) => `There is no column "${value}".`,
  "unmatched-column": (value) =>
    `The column "${value}" looks as if it matters, and is not read. Say what it holds, or leave it out.`,
  "repeated-column": (value) => `The column "${value}" means the same as an earlier one. Leave one of them out.`,
  "formula-error": (value) =>
    `A formula has failed, or was saved with no result (${value}). Mend it, and save the file again.`,
  "no-rows": () => "There is nobody under the header.",
  "extra-cell": (value) => `"${value}" is past the last column. Put quotation marks around a cell with a separator.`,
  "no-id": () => "The sign-in name is empty.",
  "bad-id": (value) =>
    `The sign-in name "${value}" is over 100 characters, or holds a comma, colon or control character.`,
  "rounded-id": (value) => `"${value}" is a number that the spreadsheet has rounded. Format the column as text.`,
  "formatted-id": (value) => `The sign-in name "${value}" looks like a date or an amount. Format the column as text.`,
  "shared-email": (value) => `Several people here have the address "${value}". Add a column of sign-in names.`,
  "repeated-id": (value) => `The same sign-in name is in row ${value}.`,
  "similar-id": (value) =>
    `The sign-in name differs from the existing "${value}" only in letter case, width or leading zeros.`,
  "taken-id": (value) => `The sign-in name "${value}" belongs to a service account or to another tenant.`,
  "no-name-column": () => "New people need a name, and no column has names.",
  "half-name": (value) =>
    `"${value}" has only half of each name. Say which column has the other half, or read it as the whole name.`,
  "bad-name": () => "A name of up to 200 characters is needed.",
  "bad-email": (value) => `"${value}" is not an email address.`,
  "bad-role": (value) => `"${value}" is not a role. Write admin, auditor or member.`,
  "bad-active": (value) => `"${value}" does not say whether they are active. Say what it means, or write yes or no.`,
  "bad-date": (value) => `"${value}" is not a date that can be read in only one way. Write it like 2030-01-31.`,
  "bad-head": (value) => `"${value}" is neither yes nor no, nor one person who could head the department.`,
  "unknown-manager": (value) => `The manager "${value}" is neither in the directory nor in the file.`,
  "ambiguous-manager": (value) => `Several people are called "${value}". Write the manager's sign-in name.`,
  "deactivated-manager": (value) => `The manager "${value}" is deactivated.`,
  "manager-loop": (value) => `Through "${value}", they would be their own manager.`,
  "bad-department": (value) =>
    `The department "${value}" has a name of over 100 characters, or over ${departmentDepth} levels.`,
  "ambiguous-department": (value) => `Several departments are called "${value}". Write the whole path, with slashes.`,
  "too-many-departments": () => `There can be at most ${departments} departments.`,
  "unfit-head": () => "A department's head must be active, and be in a department.",
  "repeated-head": (value) => `Row ${value} already heads this department.`,
  "bad-group": (value) => `The group "${value}" is over 100 characters, or holds a colon.`,
  "ambiguous-group": (value) => `Several groups are called "${value}". Write the group's id.`,
  "too-many-groups": () => `A person can be in at most ${groupsOfPerson} groups.`,
  "last-admin": () => "No admin who can sign in would be left.",
} satisfies Record<string, (value: string) => string>;

export type ProblemCode = keyof typeof messages;

export interface ImportProblem {
  /** The first of `rows`. Null for a problem with the whole file. */
  row: number | null;
  /** All that have it, as a spreadsheet numbers them. */
  rows: number[];
  code: ProblemCode;
  value: string;
  message: string;
}

export type Report = (code: ProblemCode, value?: string | number) => undefined;

const mostQuoted = 120;

export const quoted = (text: string) =>
  text.length > mostQuoted ? `${text.slice(0, mostQuoted).toWellFormed()}…` : text;

export function problemAt(row: number | null, code: ProblemCode, given: string | number = ""): ImportProblem {
  const value = quoted(String(given));
  return { row, rows: row === null ? [] : [row], code, value, message: messages[code](value) };
}

/** In the order of their first rows, with those that say the same as one. */
export function toldOnce(problems: ImportProblem[]): ImportProblem[] {
  const told = new Map<string, ImportProblem>();
  for (const problem of problems.toSorted((a, b) => (a.row ?? 0) - (b.row ?? 0))) {
    const first = told.get(problem.message);
    if (first) first.rows.push(...problem.rows);
    else told.set(problem.message, { ...problem, rows: [...problem.rows] });
  }
  return [...told.values()];
}
