import { escapeXml } from "./document.ts";

/** An element to write. Text is escaped when it is written, and only then. */
export interface Markup {
  tag: string;
  attributes: Record<string, string | number | boolean | undefined>;
  content: string | Markup[];
}

type Child = Markup | false | "" | undefined;

export function element(tag: string, attributes: Markup["attributes"] = {}, content: string | Child[] = []): Markup {
  return { tag, attributes, content: typeof content === "string" ? content : content.flatMap((each) => each || []) };
}

export const extensionElements = (...children: Child[]) =>
  children.some(Boolean) && element("extensionElements", {}, children);

/** A whole file, indented. */
export function documentOf(root: Markup): string {
  return `<?xml version="1.0" encoding="UTF-8"?>${written(root, "\n", "  ")}\n`;
}

/** On one line, so that putting it into a file moves no other element's line. */
export const inline = (markup: Markup) => written(markup, "", "");

/** Without those that are empty. */
export const attributesOf = ({ attributes }: Markup) =>
  Object.entries(attributes).flatMap(([name, value = ""]) => (value === "" ? [] : [[name, String(value)] as const]));

function written(markup: Markup, margin: string, indent: string): string {
  const { tag, content } = markup;
  const pairs = attributesOf(markup).map(([name, value]) => ` ${name}="${storable(escapeXml(value))}"`);
  const opening = `${margin}<${tag}${pairs.join("")}`;
  if (!content.length) return `${opening} />`;
  if (typeof content === "string") return `${opening}>${storable(content.replace(/[&<>]/g, escapeXml))}</${tag}>`;
  return `${opening}>${content.map((each) => written(each, margin + indent, indent)).join("")}${margin}</${tag}>`;
}

/** What XML cannot hold becomes a space, since leaving it out could join `$` and `{`. A raw U+FFFD means a bad encoding. */
const storable = (text: string) =>
  text
    .toWellFormed()
    .replace(/[^\t\n\u0020-\uFFFD\u{10000}-\u{10FFFF}]/gu, " ")
    .replaceAll("\uFFFD", "&#65533;");
