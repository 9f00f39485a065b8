import { ExpressionError, type Literal } from "./syntax.ts";

type Word = { kind: "literal"; text: string; value: Literal } | { kind: "name" | "symbol"; text: string };

/** `start` indexes the source. */
export type Lexeme = Word & { start: number };

const lexeme =
  /\s*(?:(?<number>(?:\d+\.\d*|\.\d+|\d+)(?:[eE][+-]?\d+)?)|(?<string>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|(?<name>[\p{L}_$][\p{L}\p{N}\p{M}_$]*)|(?<symbol>&&|\|\||[=!<>]=|[-+*/%<>!?:.,()[\]}]))/suy;

const constants = new Map<string, Literal>([
  ["true", true],
  ["false", false],
  ["null", null],
]);

/** Reads from just after a `${` to its `}`, which it includes. */
export function tokenize(source: string, start: number): { lexemes: Lexeme[]; end: number } {
  const lexemes: Lexeme[] = [];
  let end = start;
  while (lexemes.at(-1)?.text !== "}") {
    lexeme.lastIndex = end;
    const groups = lexeme.exec(source)?.groups;
    if (!groups) throw new ExpressionError(whyUnreadable(source.slice(end).trim()));
    end = lexeme.lastIndex;
    const word = classify(groups);
    lexemes.push(Object.assign(word, { start: end - word.text.length }));
  }
  return { lexemes, end };
}

function classify({ number, string, name, symbol = "" }: Record<string, string | undefined>): Word {
  if (number) return { kind: "literal", text: number, value: /^\d+$/.test(number) ? BigInt(number) : Number(number) };
  if (string) return { kind: "literal", text: string, value: string.slice(1, -1).replace(/\\(['"\\])/g, "$1") };
  if (!name) return { kind: "symbol", text: symbol };
  const value = constants.get(name);
  return value === undefined ? { kind: "name", text: name } : { kind: "literal", text: name, value };
}

function whyUnreadable([character]: string): string {
  if (character === undefined) return 'the closing "}" is missing';
  if (character === "'" || character === '"') return "a quotation is not closed";
  if (character === "=") return 'a single "=" does not compare; write "=="';
  return `"${character}" is not expected`;
}
