import { limits } from "../../base/limits.ts";
import { isMap, type Value, type ValueMap } from "../../base/value.ts";
import type { DeclaredDescriptor } from "../descriptor.ts";
import type { Field } from "../field.ts";
import { notList, tooMany } from "../problem.ts";
import { countUpTo } from "../settings.ts";
import { mostShown, notShownOf } from "../shown.ts";

const cellsOf = (line: ValueMap, { columns = [] }: Field) =>
  columns.map((column): [Field, Value] => [column, line[column.name] ?? null]);

export const lines: DeclaredDescriptor = {
  settings: { max: countUpTo(limits.lines) },
  limit: { setting: "max", counts: "lines", most: limits.lines },
  isColumn: false,
  hasColumns: true,
  isLong: true,
  tests: [],
  // `checkForm` goes on to read each line as a form of its own.
  read(given, { max }) {
    const most = Number(max ?? limits.lines);
    if (!Array.isArray(given)) return notList;
    return given.length > most ? tooMany(most) : given;
  },
  parts(value, field, most) {
    if (!Array.isArray(value)) return [];
    return value.slice(0, most).flatMap((line) => (isMap(line) ? cellsOf(line, field) : []));
  },
  show(value, field, { part }) {
    if (!Array.isArray(value) || !value.every(isMap)) return undefined;
    const shown = value.slice(0, mostShown).map((line) => cellsOf(line, field).map((cell) => part(...cell)));
    return { kind: "lines", lines: shown, more: notShownOf(value) };
  },
};
