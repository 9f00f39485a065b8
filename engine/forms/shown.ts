import { Day } from "../base/day.ts";
import { limits } from "../base/limits.ts";
import type { Named } from "../base/named.ts";
import type { Value } from "../base/value.ts";
import type { Attachment } from "./types/files.ts";

/** A value as pages, mail and exports show it. Numbers stay text, so that no digit is lost on the way. */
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

/** Of a longer list, only this many items are shown. */
export const mostShown = limits.lines;

export const notShownOf = (value: Value) => (Array.isArray(value) ? Math.max(0, value.length - mostShown) : 0);

export const shownDate = (date: Date): Shown => ({
  kind: "date",
  date: new Date(date),
  hasTime: !(date instanceof Day),
});
