import { z } from "zod";
import type { DeclaredDescriptor } from "../descriptor.ts";
import { Problem } from "../problem.ts";
import { initial, words } from "../settings.ts";
import { readText } from "./text.ts";

const option = z.strictObject({ value: words, label: words });

export const choice: DeclaredDescriptor = {
  settings: { initial, options: z.array(option).min(1).max(1000) },
  isColumn: true,
  hasOnlyOptions: true,
  tests: ["is", "is-not"],
  read(given, field) {
    const value = readText(typeof given === "boolean" ? String(given) : given, field);
    const values = field.options?.map((each) => each.value);
    if (!values || values.some((each) => each === value)) return value;
    return new Problem("not-option", "must be one of", values.join(", "));
  },
};
