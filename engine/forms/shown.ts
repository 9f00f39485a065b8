import type { Named } from "../base/named.ts";
import type { Attachment } from "./files.ts";

/** A value as a page shows it. Numbers stay text, so that no digit is lost on the way. */
export type Shown =
  | { kind: "empty" }
  | { kind: "text"; text: string }
  | { kind: "number"; digits: string; money: boolean; currency?: string }
  | { kind: "file"; name?: string }
  | { kind: "files"; files: Attachment[] }
  | { kind: "date-range"; start: Date; end: Date; days: number }
  | { kind: "lines"; lines: ShownField[][]; more: number }
  | { kind: "boolean"; value: boolean }
  | { kind: "date"; date: Date; hasTime: boolean }
  | { kind: "people"; people: Named[]; more: number }
  | { kind: "list"; items: Shown[]; more: number }
  | { kind: "object"; fields: ShownField[] };

export interface ShownField {
  name: string;
  label: string;
  value: Shown;
}
