import { z } from "zod";
import { jsonFault, parseJson } from "../../../../engine/base/json.ts";
import { Refusal } from "../../../../engine/base/refusal.ts";
import { type Declared, type TypedValue, typed } from "../../../../engine/base/value.ts";
import { checkVariableCount } from "../../../../engine/host.ts";
import { values } from "../../../platform/input.ts";
import { parsed } from "../call.ts";
import { anyText, boolean, date, flag, identifier, integer, long, optional, text } from "../fields.ts";

const sentValue = z.object(
  {
    value: z.unknown().optional(),
    type: optional(text(100)),
    valueInfo: optional(values),
  },
  'must be an object like {"value": 1, "type": "Long"}',
);

const double = anyText
  .pipe(z.string().regex(/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i, "must be a number"))
  .transform(Number)
  .pipe(z.number("is too large for a Double"));

const serialized = z.string("must be a string that holds the serialized form");
const base64 = z.string("must be base64 text").regex(/^[\w+/\s-]*={0,2}$/, "must be base64 text");

const objectInfo = z.object({
  objectTypeName: text(),
  // Camunda refuses it too: a worker that reads such a value can be made to run anything.
  serializationDataFormat: identifier.refine(
    (format) => format !== "application/x-java-serialized-object",
    "Java serialization is not accepted; use application/json",
  ),
});

const fileInfo = z
  .object({
    filename: identifier,
    mimeType: optional(text(255)),
    /** The JavaScript client's spelling. */
    mimetype: optional(text(255)),
    encoding: optional(text(255)),
  })
  .transform(({ filename, mimetype, mimeType = mimetype, encoding }) => ({
    filename,
    ...(mimeType && { mimeType }),
    ...(encoding && { encoding }),
  }));

interface Sent {
  name: string;
  declared: Declared;
  as<Schema extends z.ZodType>(schema: Schema): z.output<Schema>;
}

/** The engine keeps it as text, and never looks inside. */
const opaque = ({ name, declared, as }: Sent, schema: z.ZodString) => ({ ...typed(name, as(schema)), declared });

function json({ name, declared, as }: Sent): TypedValue {
  const source = as(serialized);
  let document: unknown;
  try {
    document = parseJson(source);
  } catch (error) {
    throw new Refusal("invalid-input", `The variable "${name}" ${jsonFault(error)}.`);
  }
  // The text is what is stored, so it must pass as well as what it holds.
  typed(name, source);
  return { type: "Json", value: typed(name, document).value, declared, source };
}

const readers = new Map<string, (sent: Sent) => TypedValue>([
  ["Null", ({ as }) => ({ type: "Null", value: as(z.null()) })],
  ["String", ({ name, as }) => typed(name, as(anyText))],
  ["Boolean", ({ as }) => ({ type: "Boolean", value: as(boolean) })],
  ["Short", ({ declared, as }) => ({ type: "Integer", value: as(integer(-(2 ** 15), 2 ** 15 - 1)), declared })],
  ["Integer", ({ as }) => ({ type: "Integer", value: as(integer()) })],
  ["Long", ({ as }) => ({ type: "Long", value: as(long) })],
  ["Double", ({ as }) => ({ type: "Double", value: as(double) })],
  ["Date", ({ as }) => ({ type: "Date", value: as(date) })],
  ["Bytes", (sent) => opaque(sent, base64)],
  ["File", (sent) => opaque(sent, base64)],
  ["Xml", (sent) => opaque(sent, serialized)],
  ["Json", json],
  [
    "Object",
    (sent) =>
      sent.declared.info?.serializationDataFormat === "application/json" ? json(sent) : opaque(sent, serialized),
  ],
]);

/** Turns Camunda's `{value, type, valueInfo}` into a value that reads back as it was sent. */
export function readValue(name: string, sent: unknown): TypedValue {
  const label = `The variable "${parsed("A variable's name", identifier, name)}"`;
  const { value = null, type: given, valueInfo = {} } = parsed(label, sentValue, sent);
  const lifetime = parsed(`${label}.transient`, flag, valueInfo.transient) && { transient: true };
  if (!given) return { ...typed(name, value), ...lifetime };

  const type = given.charAt(0).toUpperCase() + given.slice(1);
  const read = readers.get(type);
  if (!read) throw new Refusal("invalid-input", `${label} has the unknown type "${given}".`);
  const isNull = value === null && type !== "Null";
  const infoSchema = type === "File" ? fileInfo : type === "Object" && (isNull ? objectInfo.partial() : objectInfo);
  const declared = { type, ...(infoSchema && { info: parsed(`${label}.valueInfo`, infoSchema, valueInfo) }) };
  if (isNull) return { type: "Null", value: null, declared, ...lifetime };
  return { ...read({ name, declared, as: (schema) => parsed(`${label} (${type})`, schema, value) }), ...lifetime };
}

/** A field that holds variables by name. */
export const variables = optional(values).transform((sent = {}) => {
  const entries = Object.entries(sent);
  checkVariableCount(entries.length);
  return new Map(entries.map(([name, value]) => [name, readValue(name, value)]));
});
