import { z } from "zod";
import { isStorableText } from "../base/value.ts";
import type { XmlElement } from "../xml/document.ts";
import { attribute, child, extensions, namespaces, vendorChildren } from "../xml/namespaces.ts";
import { extensionsIn, jsonIn } from "./extensions/codec.ts";
import { formCodec } from "./extensions/form.ts";
import { showCodec } from "./extensions/show.ts";
import type { Translation } from "./extensions/translations.ts";

// The texts of a process that people read, and which translation each has. They are found in the XML and not in the
// model, so that the designer can list those of a draft that does not compile yet.

export interface Text {
  /** Its place, made of ids and keys, which rewording leaves alone. */
  at: string;
  text: string;
  kind: "name" | "description" | "step" | "instructions" | "branch" | "label" | "hint" | "choice" | "column";
}

/** The builder names a branch "Amount ≥ 5000" if nobody else does, and other files' flows are often named alike. */
export const spellsCondition = (flowName: string) => /[<>=≤≥≠∋∌＜＞＝]|[$#]\{/.test(flowName);

/** What stands between the signs of such a name. Each is translated by itself. */
export const conditionPart = /[^<>=≤≥≠∋∌＜＞＝&|\s]([^<>=≤≥≠∋∌＜＞＝&|]*[^<>=≤≥≠∋∌＜＞＝&|\s])?/g;

const words = z.string().optional().catch(undefined);
const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).catch([]);
const cell = z.object({
  name: words,
  label: words,
  hint: words,
  options: listOf(z.object({ value: words, label: words })),
});
const field = cell.extend({ columns: listOf(cell) });
const labelled = z.object({ fields: listOf(field), variables: listOf(field) }).catch({ fields: [], variables: [] });

type Labelled = z.output<typeof cell> & { columns?: Labelled[] };

function peersFieldsIn(owner: XmlElement): Labelled[] {
  const camundas = extensions(owner, "formData").flatMap((data) => vendorChildren(data, "formField"));
  return [...extensions(owner, "formProperty"), ...camundas].map((each) => ({
    name: attribute(each, "id"),
    label: attribute(each, "label") ?? attribute(each, "name"),
    options: vendorChildren(each, "value").map((option) => ({
      value: attribute(option, "id"),
      label: attribute(option, "name"),
    })),
  }));
}

function fieldsIn(owner: XmlElement): Labelled[] {
  const ours = [formCodec, showCodec].flatMap((codec) => extensionsIn(owner, codec));
  const declared = ours.map((each) => labelled.parse(jsonIn(each)));
  return [...declared.flatMap(({ fields, variables }) => [...fields, ...variables]), ...peersFieldsIn(owner)];
}

/** In the file's order. A text that an expression fills in is left out, since it is never shown as it is written. */
export function textsIn(process: XmlElement): Text[] {
  const texts: Text[] = [];
  const add = (kind: Text["kind"], at: string, written = "") => {
    const text = written.trim();
    if (text && !/(?<!\\)[$#]\{/.test(text) && isStorableText(text))
      texts.push({ at, text: text.replace(/\\([$#]\{)/g, "$1"), kind });
  };
  const addField = (owner: string, { name, label, hint, options, columns = [] }: Labelled, kind: Text["kind"]) => {
    const at = `${owner}/${name}`;
    add(kind, at, label);
    add("hint", `${at}#hint`, hint);
    for (const option of options) add("choice", `${at}=${option.value}`, option.label);
    for (const column of columns) addField(at, column, "column");
  };
  const addBranch = (id: string, name = "") => {
    if (!spellsCondition(name)) return add("branch", id, name);
    const parts = /[$#]\{/.test(name) ? [] : (name.match(conditionPart) ?? []);
    // When a condition changes it is about something else, so its parts keep no place.
    for (const part of parts.filter((each) => /\p{L}/u.test(each))) add("branch", `${id}=${part}`, part);
  };
  const addWithin = (container: XmlElement) => {
    for (const each of container.children.filter(({ uri }) => uri === namespaces.bpmn)) {
      const [id, name] = [attribute(each, "id") ?? "", attribute(each, "name")];
      if (each.name === "sequenceFlow") addBranch(id, name);
      else if (/task$|Event$|Gateway$|subProcess$|^(transaction|callActivity|lane)$/i.test(each.name))
        add("step", id, name);
      if (each.name === "userTask") add("instructions", `${id}#about`, child(each, "documentation")?.text);
      for (const own of fieldsIn(each)) addField(id, own, "label");
      addWithin(each);
    }
  };
  add("name", "#name", attribute(process, "name"));
  add("description", "#about", child(process, "documentation")?.text);
  addWithin(process);
  for (const variable of fieldsIn(process)) addField("#shown", variable, "label");
  return texts;
}

/** What a text's place becomes when the field, column or option at `path` is renamed. */
export function placeAfterRename(at: string, path: string[], to: string): string {
  const owner = /^[^/=]+\//.exec(at)?.[0];
  if (!owner) return at;
  const parent = path.slice(0, -1).join("/");
  if (at === `${owner}${parent}=${path.at(-1)}`) return `${owner}${parent}=${to}`;
  const field = owner + path.join("/");
  const rest = at.slice(field.length);
  return at.startsWith(field) && /^($|[/#=])/.test(rest) ? owner + path.with(-1, to).join("/") + rest : at;
}

/** One wording, however many places it stands in. */
export interface Wording extends Omit<Text, "at"> {
  at: string[];
  translation?: string;
  /** What the text said when it was translated, if it has been reworded since. */
  was?: string;
}

/** An entry for the very text counts first, and then one that was made for its place. */
export function wordingsOf(texts: Text[], entries: Translation[] = []): Wording[] {
  const given = entries.filter(({ text }) => text.trim());
  const byText = new Map(given.map((entry) => [entry.of, entry]));
  const byPlace = new Map(given.flatMap((entry) => (entry.at ?? []).map((at) => [at, entry] as const)));
  const wordings = new Map<string, Wording>();
  for (const { at, text, kind } of texts) {
    const wording = wordings.get(text) ?? { text, kind, at: [], translation: byText.get(text)?.text };
    const former = wording.translation === undefined ? byPlace.get(at) : undefined;
    if (former) Object.assign(wording, { translation: former.text, was: former.of });
    wording.at.push(at);
    wordings.set(text, wording);
  }
  return [...wordings.values()];
}
