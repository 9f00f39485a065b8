import { parseXmlText, splice, type XmlDocument } from "../../engine/xml/document.ts";
import { attribute } from "../../engine/xml/namespaces.ts";
import type { FormField } from "../cards/form.ts";
import { keyOf, type Path, refersTo } from "./reference.ts";
import { type Placed, walk } from "./walk.ts";

// What follows in a file when a field, a column or an option is renamed or deleted. `key` names its process.

export function referencesIn(document: XmlDocument, key?: string): Placed[] {
  const found: Placed[] = [];
  walk(document, (reference) => void found.push(reference), key);
  return found;
}

function edited(xml: string, visit: Parameters<typeof walk>[1], key?: string): string {
  const document = parseXmlText(xml);
  const edits = walk(document, visit, key);
  return edits.length ? splice(document, edits) : xml;
}

/** What cannot be rewritten safely keeps the old name, and so stops the draft from being published. */
export const withRenamed = (xml: string, path: Path, to: string, key?: string) =>
  edited(xml, (reference) => (!reference.words && refersTo(reference, path) ? to : undefined), key);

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
