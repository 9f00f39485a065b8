import { encode } from "../../../../engine/base/stored-value.ts";
import type { Declared, TypedValue, Value } from "../../../../engine/base/value.ts";
import { writeDate } from "../dates.ts";

/** With `deserialize`, an Object is shown as JSON instead of as the text of that JSON. */
export function writeValue(variable: TypedValue, deserialize: boolean) {
  const { type, info } = variable.declared ?? implied(variable);
  const valueInfo = { ...info, transient: variable.transient };
  return { type, value: type === "File" ? null : shown(variable, deserialize && type === "Object"), valueInfo };
}

export function writeValues(variables: Map<string, TypedValue>, deserialize: boolean) {
  return Object.fromEntries([...variables].map(([name, variable]) => [name, writeValue(variable, deserialize)]));
}

function shown(variable: TypedValue, deserialize: boolean): Value {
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
