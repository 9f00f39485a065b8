import { descendants, type XmlElement } from "../../xml/document.ts";
import { children, extensions } from "../../xml/namespaces.ts";

/** The attributes that say what a task's or a script's work is, as against when it runs. */
const ofWork = /^(decisionRef.*|mapDecisionResult|rule.*|exclude|resource|operationRef|scriptFormat|resultVariable.*)$/;

/** What these elements say, whatever their prefixes, their attributes' order and their indentation. */
export function wordsOf(elements: XmlElement[]): string[] {
  return elements.flatMap((element) =>
    [element, ...descendants(element)].flatMap((each) => [each.name, ...attributesOf(each), ...linesOf(each.text)]),
  );
}

const linesOf = (text: string) => text.split("\n").flatMap((line) => line.trim() || []);

function attributesOf({ attributes }: XmlElement, names = /./): string[] {
  const chosen = attributes.filter(({ name }) => names.test(name));
  return chosen.sort((a, b) => (a.name < b.name ? -1 : 1)).flatMap(({ name, value }) => [name, value.trim()]);
}

/** All that a file says of a task's work, besides the name of its class or bean. */
export function originalOfTask(task: XmlElement): string[] {
  const parts = [...children(task, "script"), ...extensions(task, "field"), ...extensions(task, "connector")];
  return [...attributesOf(task, ofWork), ...wordsOf(parts)];
}

export const originalOfScript = (script: XmlElement, text: string) => [
  ...attributesOf(script, ofWork),
  ...linesOf(text),
];
