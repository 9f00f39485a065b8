import { Expression } from "../../expressions/expression.ts";
import { descendantsOf } from "../../expressions/syntax.ts";
import { tokenize } from "../../expressions/tokenizer.ts";
import { isSecret, type Template } from "../../model/component.ts";
import type { XmlElement } from "../../xml/document.ts";
import type { Reader } from "./reader.ts";

const secretPart = /^[$#]\{\s*secret\(\s*(['"])([\w.-]+)\1\s*\)\s*\}$/;

/** An expression in a component's settings. Empty text is a value too. */
export function readValue(reader: Reader, at: XmlElement, written: string): Expression {
  const isPlain = !/[$#]\{/.test(written);
  const expression = isPlain ? undefined : reader.expression(at, written);
  const names = descendantsOf(expression?.syntax ?? { kind: "literal", value: null }).flatMap((syntax) =>
    syntax.kind === "function" || syntax.kind === "method" ? syntax.name : [],
  );
  const refuse = (reason: string) => reader.error("invalid-expression", at, written, `In ${written}, ${reason}.`);
  if (names.includes("secret")) refuse(`a secret can only stand alone, as \${secret('name')}, in an HTTP request`);
  if (names.some((name) => /^(set|remove)\w*Variable/.test(name))) refuse("only an output can change a variable");
  if (!expression) return new Expression(written, { kind: "literal", value: written });
  if (expression.syntax.kind !== "template") return expression;
  // The reader trims, which suits a lone `${…}` and would take the last space from `Dear ${title} `.
  const [before = "", after = ""] = written.split(written.trim());
  const parts = [{ kind: "literal", value: before } as const, ...expression.syntax.parts];
  return new Expression(written, { kind: "template", parts: [...parts, { kind: "literal", value: after }] });
}

/** Splits text at each `${…}`. Only the expressions count against an expression's length. */
export function readTemplate(reader: Reader, at: XmlElement, written: string, { secrets = false } = {}): Template {
  const parts: Template = [];
  const opening = /\\?[$#]\{/g;
  let [position, text] = [0, ""];
  for (let match = opening.exec(written); match; match = opening.exec(written)) {
    text += written.slice(position, match.index);
    position = match.index + 1;
    if (match[0].startsWith("\\")) continue;
    const end = reader.check(at, "expression", () => tokenize(written, opening.lastIndex).end);
    if (end === undefined) return [];
    const source = written.slice(match.index, end);
    const secret = secrets ? secretPart.exec(source)?.[2] : undefined;
    parts.push(text, secret ? { secret } : readValue(reader, at, source));
    [position, opening.lastIndex, text] = [end, end, ""];
  }
  return [...parts, text + written.slice(position)].filter((part) => part !== "");
}

export const isExpression = (part: Template[number]): part is Expression => typeof part === "object" && !isSecret(part);
