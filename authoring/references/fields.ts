import { parseXmlText, splice, type XmlDocument } from "../../engine/xml/document.ts";
import { attribute } from "../../engine/xml/namespaces.ts";
import type { FormField } from "../cards/form.ts";
import { copiesAmong } from "./copies.ts";
import { keyOf, type Locals, type Path, refersTo } from "./reference.ts";
import { renamedInTranslations } from "./translations.ts";
import { type Placed, walk } from "./walk.ts";

// What follows in a file when a field, a column or an option is renamed or deleted. `key` names its process.

function found(document: XmlDocument, key?: string, copies?: Locals): Placed[] {
  const references: Placed[] = [];
  walk(document, (reference) => void references.push(reference), key, copies);
  return references;
}

const isOfPart = ({ path, words }: Placed) => path.length > (words ? 0 : 1);

/** A column or an option that is read through a copy of its field counts as that field's. */
export function referencesIn(document: XmlDocument, key?: string): Placed[] {
  const plain = found(document, key);
  const copies = copiesAmong(plain);
  if (!copies.size) return plain;
  const isThroughCopy = (each: Placed) => isOfPart(each) && /^(reads|looks-up)$/.test(each.role);
  return [...plain.filter((each) => !isThroughCopy(each)), ...found(document, key, copies).filter(isThroughCopy)];
}

function edited(xml: string, visit: Parameters<typeof walk>[1], key?: string): string {
  const document = parseXmlText(xml);
  const edits = walk(document, visit, key);
  return edits.length ? splice(document, edits) : xml;
}

/** What cannot be rewritten safely keeps the old name, and so stops the draft from being published. */
export function withRenamed(xml: string, path: Path, to: string, key?: string): string {
  const document = parseXmlText(xml);
  const copies = path.length > 1 ? copiesAmong(found(document, key)) : undefined;
  const edits = walk(document, (each) => (!each.words && refersTo(each, path) ? to : undefined), key, copies);
  return edits.length ? splice(document, [...edits, ...renamedInTranslations(document, path, to, key)]) : xml;
}

/** Takes these out of the settings that list them. Expressions and scripts stay as they are. */
export function withoutListings(xml: string, gone: Path[], key?: string): string {
  const keys = new Set(gone.map(keyOf));
  const isListing = ({ role, path }: Placed) => (role === "lists" || role === "asks") && keys.has(keyOf(path));
  return edited(xml, (reference) => (isListing(reference) ? "" : undefined), key);
}

/** Takes these off the form of the element `owner`. Another form may still ask for them. */
export function withDeleted(xml: string, gone: Path[], owner: string, key?: string): string {
  const [keys, elsewhere] = [new Set(gone.map(keyOf)), new Set<string>()];
  const undeclare = ({ role, path, at }: Placed) => {
    if (role !== "declares" || !keys.has(keyOf(path))) return undefined;
    return attribute(at, "id") === owner ? "" : void elsewhere.add(keyOf(path));
  };
  const undeclared = edited(xml, undeclare, key);
  return withoutListings(
    undeclared,
    gone.filter((path) => !elsewhere.has(keyOf(path))),
    key,
  );
}

const pathsIn = (fields: FormField[], parent: Path = []): Path[] =>
  fields.flatMap(({ name, options = [], columns = [] }) => [
    [...parent, name],
    ...options.map(({ value }) => [...parent, name, value]),
    ...pathsIn(columns, [...parent, name]),
  ]);

/** The fields, columns and options that a change took away. */
export function goneFrom(before: FormField[], after: FormField[]): Path[] {
  const left = new Set(pathsIn(after).map(keyOf));
  return pathsIn(before).filter((path) => !left.has(keyOf(path)));
}
