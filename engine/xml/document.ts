import { decodeBuffer } from "encoding-sniffer";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { limits } from "../base/limits.ts";
import { messageOf } from "../base/refusal.ts";
import { excessIn } from "./excess.ts";

export interface XmlAttribute {
  uri: string;
  name: string;
  value: string;
}

/** An element with its namespaces resolved. `start` and `end` index the document's text, for edits in place. */
export interface XmlElement {
  uri: string;
  name: string;
  /** As written, prefix included. */
  tag: string;
  attributes: XmlAttribute[];
  /** The namespaces that it binds a prefix to. */
  declares: string[];
  children: XmlElement[];
  text: string;
  line: number;
  start: number;
  end: number;
}

export interface XmlDocument {
  text: string;
  root: XmlElement;
}

export class XmlError extends Error {
  readonly rule: "malformed-xml" | "truncated-xml" | "not-xml" | "wrong-encoding" | "too-large";
  readonly line: number;

  constructor(rule: XmlError["rule"], message: string, line: number) {
    super(message);
    this.rule = rule;
    this.line = line;
  }
}

type ParsedNode = Record<string, ParsedNode[]> & { ":@"?: Record<string, string>; "#text"?: string };

// Entities are decoded below, once, where the line is known. A DOCTYPE's own entities are never expanded.
const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  parseTagValue: false,
  trimValues: false,
  captureMetaData: true,
  processEntities: false,
  ignorePiTags: true,
  ignoreDeclaration: true,
  cdataPropName: "#cdata",
  maxNestedTags: limits.xmlDepth,
});
const position = XMLParser.getMetaDataSymbol() as symbol;

export interface XmlOptions {
  /** A file that was once accepted opens whatever the limits are now. */
  isStored?: boolean;
}

export function parseXml(bytes: Uint8Array, options?: XmlOptions): XmlDocument {
  return parseXmlText(decodeBuffer(Buffer.from(bytes), { defaultEncoding: "utf-8" }), options);
}

export function parseXmlText(decoded: string, { isStored = false }: XmlOptions = {}): XmlDocument {
  const text = decoded.replace(/\r\n?/g, "\n");
  const excess = !isStored && excessIn(text);
  if (excess) throw new XmlError("too-large", excess.message, lineCounter(text)(excess.at));
  checkWellFormed(text);
  let nodes: ParsedNode[];
  try {
    nodes = parser.parse(text);
  } catch (error) {
    throw new XmlError("malformed-xml", `The XML cannot be read: ${messageOf(error)}`, 1);
  }
  const prefixes = new Map([
    ["", ""],
    ["xml", "http://www.w3.org/XML/1998/namespace"],
  ]);
  const lineAt = lineCounter(text);
  const [root, second] = nodes.filter((node) => !("#text" in node)).map((node) => elementOf(node, prefixes, lineAt));
  if (!root) throw new XmlError("not-xml", "The file holds no XML element.", 1);
  if (second) throw new XmlError("malformed-xml", `<${second.tag}> comes after the end of the document.`, second.line);
  return { text, root };
}

function checkWellFormed(text: string): void {
  const lineAt = lineCounter(text);
  if (!text.trim()) throw new XmlError("not-xml", "The file is empty.", 1);
  if (!text.trimStart().startsWith("<"))
    throw new XmlError("not-xml", "The file is not XML, so it is not a BPMN model.", 1);
  const result = XMLValidator.validate(text);
  // The validator blames line 1 for a file that just stops, and the cut may also have split a character.
  const rootTag = /<([^\s?!>/]+)/.exec(text)?.[1] ?? "";
  const closing = text.indexOf(`</${rootTag}`);
  const isCut = closing < 0 ? result !== true : !text.includes(">", closing);
  if (rootTag.endsWith("definitions") && isCut) {
    const message = `The file ends before </${rootTag}>: it is truncated.`;
    throw new XmlError("truncated-xml", message, lineAt(text.trimEnd().length));
  }
  const undecodable = text.search(/[\uFFFD\0]/);
  if (undecodable >= 0) {
    const message =
      "Some bytes are not valid in the file's encoding. Save it as UTF-8, or declare its encoding on line 1.";
    throw new XmlError("wrong-encoding", message, lineAt(undecodable));
  }
  if (result === true) return;
  throw new XmlError("malformed-xml", `The XML is not well-formed: ${result.err.msg}`, result.err.line);
}

/** Elements are met in document order, so lines are counted in one pass. */
function lineCounter(text: string): (index: number) => number {
  let line = 1;
  let counted = 0;
  return (index) => {
    for (; counted < index; counted++) if (text[counted] === "\n") line++;
    return line;
  };
}

/** `prefixes` is one map for the whole file. An element changes it for its children, and then puts it back. */
function elementOf(
  node: ParsedNode,
  prefixes: Map<string, string | undefined>,
  lineAt: (index: number) => number,
): XmlElement {
  const tag = Object.keys(node).find((key) => key !== ":@") ?? "";
  const { startIndex: start, endIndex: end } = Reflect.get(node, position) ?? { startIndex: 0, endIndex: 0 };
  const line = lineAt(start);
  const written = Object.entries(node[":@"] ?? {}).map(([name, raw]) => ({
    name,
    value: decodeEntities(raw.replace(/[\n\t]/g, " "), line),
  }));
  const isDeclaration = ({ name }: { name: string }) => name === "xmlns" || name.startsWith("xmlns:");
  const declared = written
    .filter(isDeclaration)
    .map(({ name, value }) => [name.slice("xmlns:".length), value] as const);
  const outer = declared.map(([prefix]) => [prefix, prefixes.get(prefix)] as const);
  for (const [prefix, uri] of declared) prefixes.set(prefix, uri);

  const resolve = (qualified: string) => {
    const colon = qualified.indexOf(":");
    const prefix = qualified.slice(0, Math.max(colon, 0));
    const uri = prefixes.get(prefix);
    if (uri !== undefined) return { uri, name: qualified.slice(colon + 1) };
    throw new XmlError("malformed-xml", `The prefix of "${qualified}" has no xmlns:${prefix} declaration.`, line);
  };
  const attributes = written
    .filter((attribute) => !isDeclaration(attribute))
    .map(({ name: qualified, value }) => {
      const { uri, name } = qualified.includes(":") ? resolve(qualified) : { uri: "", name: qualified };
      return { uri, name, value };
    });

  const { uri, name } = resolve(tag);
  const element: XmlElement = {
    uri,
    name,
    tag,
    attributes,
    declares: declared.map(([, uri]) => uri),
    children: [],
    text: "",
    line,
    start,
    end,
  };
  for (const child of node[tag] ?? []) {
    if (child["#text"] !== undefined) element.text += decodeEntities(child["#text"], line);
    else if (child["#cdata"]) element.text += child["#cdata"][0]?.["#text"] ?? "";
    else element.children.push(elementOf(child, prefixes, lineAt));
  }
  for (const [prefix, uri] of outer) prefixes.set(prefix, uri);
  return element;
}

const namedEntities = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" }));

function decodeEntities(raw: string, line: number): string {
  return raw.replace(/&(#?\w+);/g, (entity, name: string) => {
    const named = namedEntities.get(name);
    if (named) return named;
    const code = name.startsWith("#") ? Number(`0${name.slice(1)}`) : 0;
    if (code > 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff)) return String.fromCodePoint(code);
    throw new XmlError(
      "malformed-xml",
      `${entity} is not one of XML's own entities; write the character itself.`,
      line,
    );
  });
}

export function escapeXml(text: string): string {
  return text.replace(/[&<>"\n\t]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function descendants(element: XmlElement): XmlElement[] {
  const found: XmlElement[] = [];
  const visit = (child: XmlElement) => {
    found.push(child);
    child.children.forEach(visit);
  };
  element.children.forEach(visit);
  return found;
}

export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Applies edits that do not overlap and leaves every other character as its author wrote it. The result is UTF-8. */
export function splice(document: XmlDocument, edits: Splice[]): string {
  let result = "";
  let copied = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += document.text.slice(copied, start) + text;
    copied = end;
  }
  return (result + document.text.slice(copied)).replace(/^(<\?xml[^>]*encoding\s*=\s*["'])[^"']*/, "$1UTF-8");
}
