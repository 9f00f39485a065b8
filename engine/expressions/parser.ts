import { limits } from "../base/limits.ts";
import { type BinaryOperator, ExpressionError, type Syntax, type UnaryOperator } from "./syntax.ts";
import { type Lexeme, tokenize } from "./tokenizer.ts";

const operators = <T>(spellings: Record<string, T>) => new Map(Object.entries(spellings));

/** Loosest first. */
const binaryLevels = [
  operators<BinaryOperator>({ "||": "or", or: "or" }),
  operators<BinaryOperator>({ "&&": "and", and: "and" }),
  operators<BinaryOperator>({ "==": "eq", eq: "eq", "!=": "ne", ne: "ne" }),
  operators<BinaryOperator>({ "<": "lt", lt: "lt", ">": "gt", gt: "gt", "<=": "le", le: "le", ">=": "ge", ge: "ge" }),
  operators<BinaryOperator>({ "+": "add", "-": "sub" }),
  operators<BinaryOperator>({ "*": "mul", "/": "div", div: "div", "%": "mod", mod: "mod" }),
];
const unaryOperators = operators<UnaryOperator>({ "!": "not", not: "not", "-": "negate", empty: "empty" });

/** Reads text with `${...}` or `#{...}` in it. A lone expression keeps its type; any mixture is text. */
export function parse(source: string): Syntax {
  if (source.length > limits.expressionLength) {
    throw new ExpressionError(`it is longer than ${limits.expressionLength} characters`);
  }
  const parts: Syntax[] = [];
  const opening = /\\?[$#]\{/g;
  let position = 0;
  for (let match = opening.exec(source); match; match = opening.exec(source)) {
    if (match.index > position) parts.push({ kind: "literal", value: source.slice(position, match.index) });
    if (match[0].startsWith("\\")) {
      position = match.index + 1;
      continue;
    }
    const { lexemes, end } = tokenize(source, opening.lastIndex);
    parts.push(parseLexemes(lexemes));
    position = opening.lastIndex = end;
  }
  if (position < source.length || !parts.length) parts.push({ kind: "literal", value: source.slice(position) });
  return parts.length === 1 && parts[0] ? parts[0] : { kind: "template", parts };
}

/** Reads one expression. `sources` is told the lexeme of each name and literal, for edits in place. */
export function parseLexemes(lexemes: Lexeme[], sources?: Map<Syntax, Lexeme>): Syntax {
  if (lexemes.length > limits.expressionSymbols) {
    throw new ExpressionError(`it has more than ${limits.expressionSymbols} names, values and signs`);
  }
  return new Parser(lexemes, sources).whole();
}

class Parser {
  readonly #lexemes: Lexeme[];
  readonly #sources?: Map<Syntax, Lexeme>;
  #position = 0;
  #depth = 0;
  /** In `a ? b:c(1)` the colon belongs to the choice, so a prefixed function there needs a later colon. */
  #awaitsColon = false;

  constructor(lexemes: Lexeme[], sources?: Map<Syntax, Lexeme>) {
    this.#lexemes = lexemes;
    this.#sources = sources;
  }

  whole(): Syntax {
    return this.#enclosed("}");
  }

  #enclosed(closing: string): Syntax {
    const syntax = this.#choice(false);
    this.#expect(closing);
    return syntax;
  }

  #choice(awaitsColon: boolean): Syntax {
    const outer = this.#awaitsColon;
    this.#awaitsColon = awaitsColon;
    const syntax = this.#nested((): Syntax => {
      const test = this.#binary(0);
      if (!this.#accept("?")) return test;
      const ifTrue = this.#choice(true);
      this.#expect(":");
      return { kind: "choice", test, ifTrue, ifFalse: this.#choice(awaitsColon) };
    });
    this.#awaitsColon = outer;
    return syntax;
  }

  #binary(level: number): Syntax {
    const spellings = binaryLevels[level];
    if (!spellings) return this.#unary();
    let left = this.#binary(level + 1);
    for (let operator = spellings.get(this.#peek()); operator; operator = spellings.get(this.#peek())) {
      this.#position++;
      left = { kind: "binary", operator, left, right: this.#binary(level + 1) };
    }
    return left;
  }

  #unary(): Syntax {
    const operator = unaryOperators.get(this.#peek());
    if (!operator) return this.#members(this.#primary());
    this.#position++;
    return { kind: "unary", operator, operand: this.#nested(() => this.#unary()) };
  }

  #members(first: Syntax): Syntax {
    let target = first;
    for (;;) {
      if (this.#accept("[")) target = { kind: "member", target, key: this.#enclosed("]") };
      else if (this.#accept(".")) {
        const name = this.#name();
        target = this.#accept("(")
          ? { kind: "method", target, name, args: this.#arguments() }
          : { kind: "member", target, key: this.#leaf({ kind: "literal", value: name }) };
      } else return target;
    }
  }

  #primary(): Syntax {
    const next = this.#lexemes[this.#position];
    if (next?.kind === "literal") {
      this.#position++;
      return this.#leaf({ kind: "literal", value: next.value });
    }
    if (this.#accept("(")) return this.#enclosed(")");
    let name = this.#name();
    if (this.#startsPrefixedCall()) {
      this.#position++;
      name = `${name}:${this.#name()}`;
    }
    return this.#accept("(") ? { kind: "function", name, args: this.#arguments() } : this.#leaf({ kind: "name", name });
  }

  /** For what the last lexeme was read as. */
  #leaf(syntax: Syntax): Syntax {
    this.#sources?.set(syntax, this.#lexemes[this.#position - 1] as Lexeme);
    return syntax;
  }

  #startsPrefixedCall(): boolean {
    if (this.#peek() !== ":" || this.#lexemes[this.#position + 1]?.kind !== "name" || this.#peek(2) !== "(")
      return false;
    return !this.#awaitsColon || this.#lexemes.slice(this.#position + 1).some(({ text }) => text === ":");
  }

  #arguments(): Syntax[] {
    if (this.#accept(")")) return [];
    const args = [this.#choice(false)];
    while (this.#accept(",")) args.push(this.#choice(false));
    this.#expect(")");
    return args;
  }

  #nested(read: () => Syntax): Syntax {
    if (++this.#depth > limits.expressionDepth) {
      throw new ExpressionError(`it is nested more than ${limits.expressionDepth} deep`);
    }
    const syntax = read();
    this.#depth--;
    return syntax;
  }

  #name(): string {
    const next = this.#lexemes[this.#position++];
    if (next?.kind !== "name") throw new ExpressionError(`a value or name is expected before "${next?.text}"`);
    return next.text;
  }

  #peek(ahead = 0): string {
    return this.#lexemes[this.#position + ahead]?.text ?? "";
  }

  #accept(symbol: string): boolean {
    if (this.#peek() !== symbol) return false;
    this.#position++;
    return true;
  }

  #expect(symbol: string): void {
    if (!this.#accept(symbol)) throw new ExpressionError(`"${symbol}" is expected before "${this.#peek()}"`);
  }
}
