import type { Language } from "../base/language.ts";
import { remembered } from "../base/remembered.ts";
import type { Field } from "../forms/field.ts";
import type { ProcessModel } from "./graph.ts";
import { conditionPart, spellsCondition } from "./texts.ts";

/** Each text of a process, by its original. */
export type Glossary = Record<string, string>;

export type Translate = <Text extends string | null | undefined>(text: Text) => Text | string;

export const resubmissionName = "Revise and resubmit";

/** The names that the engine itself gives, and stores with tasks. */
const generated: Partial<Record<Language, Glossary>> = { "zh-CN": { [resubmissionName]: "修改并重新提交" } };

/** Gives a text of a process in a reader's language, or as it is written where it has no translation. */
export function translator(
  { translations }: Pick<ProcessModel, "translations">,
  language: Language | undefined,
): Translate {
  const glossaries = language ? [translations[language], generated[language]] : [];
  return (text) => (text && glossaries.find((each) => each && Object.hasOwn(each, text))?.[text]) || text;
}

/** A name that spells a condition keeps its signs, by which it is withheld from those who may not read the rule. */
export const branchName = (name: string, translate: Translate) =>
  spellsCondition(name) ? name.replace(conditionPart, translate) : translate(name);

const copies = remembered((_: ProcessModel) => new Map<Language, ProcessModel>());

/** The same graph with its names and labels translated. It is for reading: no command that is written runs on it. */
export function modelIn(model: ProcessModel, language: Language | undefined): ProcessModel {
  if (!language || !(model.translations[language] ?? generated[language])) return model;
  const known = copies(model);
  if (!known.has(language)) {
    const copy = model.translations[language] ? translated(model, translator(model, language)) : model;
    known.set(language, { ...copy, language });
  }
  return known.get(language) as ProcessModel;
}

function translated(original: ProcessModel, translate: Translate): ProcessModel {
  const { copy: model, parts } = copyOf(original);
  for (const element of [model, ...model.nodes.values()]) {
    element.original = element.name;
    element.name = translate(element.name);
    element.documentation = translate(element.documentation);
  }
  for (const flow of model.flows) {
    flow.original = flow.name;
    flow.name &&= branchName(flow.name, translate);
  }
  // Fields, their choices and their columns are held in many places, and each of them has a `label`.
  for (const part of parts as Partial<Field & { leadsTo: string }>[]) {
    if (typeof part.label !== "string") continue;
    for (const key of ["label", "hint", "leadsTo"] as const) if (part[key]) part[key] = translate(part[key]);
  }
  return model;
}

/** What a plugin or a rule was set up with, or a variable starts as. Such data may have a `label` of its own. */
const dataKeys = new Set(["rule", "data", "hostCode", "implementation", "translations"]);

const isPlain = (value: unknown): value is object =>
  typeof value === "object" &&
  value !== null &&
  [Object.prototype, Array.prototype, Map.prototype].includes(Object.getPrototypeOf(value));

/** Expressions and other instances of classes are shared. It does not recurse, since a long process is a long chain. */
function copyOf<Whole extends object>(whole: Whole): { copy: Whole; parts: object[] } {
  const made = new Map<object, object>();
  const copied = (value: unknown) => {
    if (!isPlain(value)) return value;
    if (!made.has(value)) made.set(value, value instanceof Map ? new Map() : Array.isArray(value) ? [] : {});
    return made.get(value);
  };
  const copy = copied(whole) as Whole;
  for (const [from, to] of made) {
    if (from instanceof Map) for (const [key, value] of from) (to as typeof from).set(copied(key), copied(value));
    else
      for (const [key, value] of Object.entries(from)) Reflect.set(to, key, dataKeys.has(key) ? value : copied(value));
  }
  return { copy, parts: [...made.values()] };
}
