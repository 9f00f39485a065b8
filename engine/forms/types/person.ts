import { limits } from "../../base/limits.ts";
import type { Value } from "../../base/value.ts";
import type { DeclaredDescriptor } from "../descriptor.ts";
import { missing, Problem } from "../problem.ts";
import { initial } from "../settings.ts";
import { mostShown, notShownOf } from "../shown.ts";
import { readText } from "./text.ts";

/** An integration may have set a list where one person is declared, or the reverse. */
const idsIn = (value: Value) => (value ? [value].flat().slice(0, mostShown).map(String) : []);

export const person: DeclaredDescriptor = {
  settings: { initial },
  isColumn: true,
  holdsPeople: "one",
  tests: ["equals", "differs"],
  read(given, field) {
    const id = readText(given, { ...field, maxLength: String(limits.idLength) });
    return id instanceof Problem ? id : id.trim() || missing;
  },
  people: idsIn,
  show: (value, _, showing) => ({ kind: "people", people: idsIn(value).map(showing.person), more: notShownOf(value) }),
};
