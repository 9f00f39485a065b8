import { escapeXml } from "../../../engine/xml/document.ts";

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

export const json = (tag: string, value: unknown) => element(tag, {}, JSON.stringify(value));

export const extensions = (...children: Child[]) =>
  children.some(Boolean) && element("extensionElements", {}, children);

/** For a place where the engine would evaluate `${…}`. */
export const literal = (text: string) => text.replace(/[$#]\{/g, "\\$&");

export function documentOf(root: Markup): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n${written(root, "")}\n`;
}

function written({ tag, attributes, content }: Markup, indent: string): string {
  const pairs = Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined || value === "" ? [] : ` ${name}="${storable(escapeXml(String(value)))}"`,
  );
  const opening = `${indent}<${tag}${pairs.join("")}`;
  if (!content.length) return `${opening} />`;
  if (typeof content === "string") return `${opening}>${storable(content.replace(/[&<>]/g, escapeXml))}</${tag}>`;
  return [`${opening}>`, ...content.map((each) => written(each, `${indent}  `)), `${indent}</${tag}>`].join("\n");
}

/** What XML cannot hold becomes a space, since leaving it out could join `$` and `{`. A raw U+FFFD means a bad encoding. */
const storable = (text: string) =>
  text
    .toWellFormed()
    .replace(/[^\t\n\u0020-\uFFFD\u{10000}-\u{10FFFF}]/gu, " ")
    .replaceAll("\uFFFD", "&#65533;");
