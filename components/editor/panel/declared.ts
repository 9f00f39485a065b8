import { contentsOf, isA, type Part, partOf, partsOf } from "../canvas/moddle.ts";
import { service } from "../canvas/modeler.ts";
import { settingOf, type Writer } from "../canvas/writer.ts";

// A message, a signal, an error or an escalation is declared once in the file, and events refer to it.

export type Declared = "message" | "signal" | "error" | "escalation";

const types = { message: "Message", signal: "Signal", error: "Error", escalation: "Escalation" };
const propertyOf = (kind: Declared) => (kind === "message" || kind === "signal" ? "name" : `${kind}Code`);

/** Flowable lets an event carry the name itself. */
const ownSetting = (holder: Part, kind: Declared) =>
  [`${kind}Expression`, `${kind}Name`, `${kind}Code`].find((name) => settingOf(holder, name));

const allOf = ({ file }: Writer, kind: Declared) =>
  partsOf(file.definitions, "rootElements").filter((each) => isA(each, types[kind]));

export const declaredNames = (writer: Writer, kind: Declared) => [
  ...new Set(allOf(writer, kind).flatMap((each) => each.get(propertyOf(kind)) || [])),
];

export function nameIn(holder: Part, kind: Declared): string {
  const own = ownSetting(holder, kind);
  const declared = partOf(holder, `${kind}Ref`);
  // A reference to nothing is the code itself.
  return (own ? settingOf(holder, own) : declared?.$parent ? declared.get(propertyOf(kind)) : declared?.id) ?? "";
}

/** Other events keep the declaration that they have. */
export function setName(writer: Writer, holder: Part, kind: Declared, name: string) {
  const own = ownSetting(holder, kind);
  if (own) return writer.setSettings(holder, { [own]: name });
  const { definitions } = writer.file;
  const [ref, property] = [`${kind}Ref`, propertyOf(kind)];
  const old = partOf(holder, ref);
  const isOnlyUse =
    old?.$parent && !contentsOf(definitions).some((each) => each !== holder && partOf(each, ref) === old);
  const existing = allOf(writer, kind).find((each) => each.get(property) === name);
  if (old && isOnlyUse && name && !existing) return writer.update(old, { [property]: name });

  const id = service(writer.modeler, "moddle").ids.nextPrefixed(`${types[kind]}_`);
  const next = name ? (existing ?? writer.create(types[kind], { id, [property]: name })) : undefined;
  const kept = partsOf(definitions, "rootElements").filter((each) => each !== old || !isOnlyUse);
  writer.update(definitions, { rootElements: [...new Set([...kept, next ?? []].flat())] });
  writer.update(holder, { [ref]: next });
}
