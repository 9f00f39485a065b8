import type { ComponentType } from "react";
import type { Json } from "@/engine/base/json.ts";
import type { Field } from "@/engine/forms/field.ts";
import type { Choice } from "../directory-picker.tsx";

export interface InputProps<Entry> {
  field: Field;
  entry: Entry;
  onChange(entry: Entry): void;
  tenant: string;
  error: string | undefined;
}

/** How a field type is filled in. `Entry` is what the input holds meanwhile. */
export interface FieldInput<Entry> {
  Input: ComponentType<InputProps<Entry>>;
  /** The value may have any shape: it can come from an integration, or from a draft of an older form. */
  entryOf(value: Json, field: Field, person: (id: string) => Choice): Entry;
  /** What is sent. Without it, the entry itself is. */
  sentOf?(entry: Entry): Json;
  /** Among the cells of a line: `wide` takes the spare room, `medium` a row on a phone, and `row` a row anywhere. */
  width?: "medium" | "wide" | "row";
}

/** What every one of Mantine's inputs is told about its field. */
export const captionsOf = ({ field, error }: { field: Field; error: string | undefined }) => ({
  label: field.label,
  description: field.hint,
  withAsterisk: field.required,
  error,
});

export const partsOf = (value: Json): Record<string, Json> =>
  typeof value === "object" && value && !Array.isArray(value) ? value : {};

export const textOf = (value: Json = null) => (typeof value === "object" ? "" : String(value));

export function itemsOf(value: Json): Json[] {
  if (value === null || value === "") return [];
  return Array.isArray(value) ? value : [value];
}
