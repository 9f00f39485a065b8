import { Day } from "../../../../engine/base/day.ts";
import { encode } from "../../../../engine/base/stored-value.ts";
import type { Declared, TypedValue, Value } from "../../../../engine/base/value.ts";
import type { Context } from "../../../platform/context.ts";
import { writeDate, writeDay } from "../dates.ts";

export interface Writing {
  /** Whether an Object is shown as JSON instead of as the text of that JSON. */
  deserialize: boolean;
  timeZone: string;
}

export const writingFor = ({ settings }: Context, deserialize = false): Writing => ({
  deserialize,
  timeZone: settings.timeZone,
});

export function writeValue(variable: TypedValue, { deserialize, timeZone }: Writing) {
  const { type, info } = variable.declared ?? implied(variable);
  const valueInfo = { ...info, transient: variable.transient };
  return {
    type,
    value: type === "File" ? null : shown(variable, deserialize && type === "Object", timeZone),
    valueInfo,
  };
}

export function writeValues(variables: Map<string, TypedValue>, writing: Writing) {
  return Object.fromEntries([...variables].map(([name, variable]) => [name, writeValue(variable, writing)]));
}

function shown(variable: TypedValue, deserialize: boolean, timeZone: string): Value {
  if (variable.value instanceof Day) return writeDay(variable.value, timeZone);
  if (variable.type === "Date") return writeDate(variable.value);
  const isSerialized = variable.type === "Json" || variable.type === "Decimal";
  return isSerialized && !deserialize ? encode(variable).text : variable.value;
}

/** Camunda has no type for decimals, lists and maps, so they are Objects of the Java classes that hold them exactly. */
function implied({ type, value }: TypedValue): Declared {
  if (type !== "Json" && type !== "Decimal") return { type };
  const collection = Array.isArray(value) ? "java.util.ArrayList" : "java.util.LinkedHashMap";
  const objectTypeName = type === "Decimal" ? "java.math.BigDecimal" : collection;
  return { type: "Object", info: { objectTypeName, serializationDataFormat: "application/json" } };
}
