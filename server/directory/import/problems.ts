import { directoryLimits } from "../../../common/directory-limits.ts";

const { departments, departmentDepth, groupsOfPerson } = directoryLimits;

/** The pages translate by code, and `value` is the part of the file that is meant. */
const messages = {
  "wrong-encoding": (value) =>
    `The file is not ${value} text. Choose the encoding that it was saved in, or save it as "CSV UTF-8".`,
  "open-quote": () => "A quotation mark is opened and never closed.",
  "no-header": () => `No row has a column named "Sign-in name" or "id".`,
  "repeated-column": (value) => `The column "${value}" means the same as an earlier one.`,
  "no-rows": () => "There is nobody under the header.",
  "extra-cell": (value) => `"${value}" is past the last column. Put quotation marks around a cell with a separator.`,
  "no-id": () => "The sign-in name is empty.",
  "bad-id": (value) =>
    `The sign-in name "${value}" is over 100 characters, or holds a comma, colon or control character.`,
  "rounded-id": (value) => `"${value}" is a number that the spreadsheet has rounded. Format the column as text.`,
  "repeated-id": (value) => `The same sign-in name is in row ${value}.`,
  "similar-id": (value) =>
    `The sign-in name differs from the existing "${value}" only in letter case, width or leading zeros.`,
  "taken-id": (value) => `The sign-in name "${value}" belongs to a service account or to another tenant.`,
  "bad-name": () => "A name of up to 200 characters is needed.",
  "bad-email": (value) => `"${value}" is not an email address.`,
  "bad-role": (value) => `"${value}" is not a role. Write admin, auditor or member.`,
  "bad-active": (value) => `"${value}" does not say whether they are active. Write yes or no.`,
  "bad-head": (value) => `"${value}" does not say whether they head their department. Write yes or no.`,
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
  /** As a spreadsheet numbers it. Null for a problem with the whole file. */
  row: number | null;
  code: ProblemCode;
  value: string;
  message: string;
}

export type Report = (code: ProblemCode, value?: string | number) => undefined;

const mostQuoted = 120;

export function problemAt(row: number | null, code: ProblemCode, given: string | number = ""): ImportProblem {
  const text = String(given);
  const value = text.length > mostQuoted ? `${text.slice(0, mostQuoted).toWellFormed()}…` : text;
  return { row, code, value, message: messages[code](value) };
}
