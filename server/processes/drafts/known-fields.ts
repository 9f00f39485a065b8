import { z } from "zod";
import { referencesIn } from "../../../authoring/references/fields.ts";
import { keyOf } from "../../../authoring/references/reference.ts";
import type { Placed } from "../../../authoring/references/walk.ts";
import { isStorableText } from "../../../engine/base/value.ts";
import { parseXmlText, type XmlDocument } from "../../../engine/xml/document.ts";
import { attribute } from "../../../engine/xml/namespaces.ts";
import type { Draft } from "./find.ts";

// A variable that nothing sets may still come from a program, so the checks only warn of one. A draft remembers the
// fields that it has had, which tells a deleted field from such a variable.

const knownSchema = z.array(z.object({ owner: z.string(), path: z.array(z.string()), label: z.string() }));
export type KnownField = z.output<typeof knownSchema>[number];

/** Besides those that the file has now. The oldest go first. */
const mostRemembered = 1000;

export const placeOf = ({ owner, path }: KnownField) => keyOf([owner, ...path]);

/** Those of our own forms, which the editors change. */
export const declaredAmong = (references: Placed[]): KnownField[] =>
  references.flatMap(({ role, within, at, path }) =>
    role === "declares" && within && [within.label, ...path].every(isStorableText)
      ? { owner: attribute(at, "id") ?? "", path, label: within.label }
      : [],
  );

export const declaredIn = (document: XmlDocument, key?: string) => declaredAmong(referencesIn(document, key));

export const knownTo = ({ knownFields, xml, process }: Draft): KnownField[] =>
  knownFields ? knownSchema.parse(knownFields) : declaredIn(parseXmlText(xml), process?.key);

export function remembering(known: KnownField[], declared: KnownField[]): KnownField[] {
  const present = new Set(declared.map(placeOf));
  const gone = new Map(known.filter((each) => !present.has(placeOf(each))).map((each) => [placeOf(each), each]));
  return [...[...gone.values()].slice(-mostRemembered), ...declared];
}
