import { takesName } from "../../engine/expressions/functions.ts";
import { parseLexemes } from "../../engine/expressions/parser.ts";
import { childrenOf, ExpressionError, type Syntax } from "../../engine/expressions/syntax.ts";
import { type Lexeme, tokenize } from "../../engine/expressions/tokenizer.ts";
import { builtInNames } from "../../engine/expressions/variable-reads.ts";
import {
  allVariables,
  type Holding,
  type Locals,
  type Mention,
  quotedLike,
  type Reference,
  rewritten,
  unparsed,
  type Visit,
} from "./reference.ts";

/** Walks text with `${…}` in it. */
export const inTemplate = (text: string, locals: Locals, visit: Visit) =>
  rewritten(text, readTemplate(text, locals).mentions, locals, visit);

/** What the text gives, if it is one expression that only passes a value on. */
export const heldBy = (text: string, locals: Locals) => readTemplate(text.trim(), locals).holding;

function readTemplate(text: string, locals: Locals): { mentions: Mention[]; holding?: Holding } {
  const mentions: Mention[] = [];
  let holding: Holding | undefined;
  const opening = /\\?[$#]\{/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    if (match[0].startsWith("\\")) continue;
    let end = text.length;
    try {
      const tokens = tokenize(text, opening.lastIndex);
      end = tokens.end;
      const sources = new Map<Syntax, Lexeme>();
      const held = follow(parseLexemes(withGapsFilled(tokens.lexemes), sources), { sources, locals, mentions });
      if (match.index === 0 && end === text.length) holding = held;
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      mentions.push(unparsed(text.slice(match.index, end)));
    }
    opening.lastIndex = end;
  }
  return { mentions, holding };
}

/** A card writes `?` for what is not chosen yet. */
const withGapsFilled = (lexemes: Lexeme[]) =>
  lexemes.map((lexeme, index): Lexeme => {
    const before = lexemes[index - 1];
    const wantsValue = !before || (before.kind === "symbol" ? !/^[)\]]$/.test(before.text) : before.text === "empty");
    return lexeme.text === "?" && wantsValue ? { ...lexeme, kind: "literal", value: null } : lexeme;
  });

interface Reading {
  sources: Map<Syntax, Lexeme>;
  locals: Locals;
  mentions: Mention[];
}

const textOf = (syntax: Syntax | undefined) =>
  syntax?.kind === "literal" && typeof syntax.value === "string" ? syntax.value : undefined;

/** Notes the expression's mentions, and gives what it holds. */
function follow(whole: Syntax, { sources, locals, mentions }: Reading): Holding | undefined {
  const noted = new Set<Syntax>();
  let isLost = false;

  function note(leaf: Syntax, path: string[], role: Reference["role"]): Holding {
    const { kind, start = 0, text = "" } = sources.get(leaf) ?? {};
    const spell = kind === "name" ? String : quotedLike(text);
    noted.add(leaf);
    mentions.push({ path, role, written: { start, end: start + text.length, spell } });
    return { path };
  }

  function variable(leaf: Syntax, name: string, role: Reference["role"]): Holding | undefined {
    if (locals.has(name)) return locals.get(name);
    return builtInNames.has(name) ? undefined : note(leaf, [name], role);
  }

  function lookUp(key: Syntax | undefined, role: Reference["role"]): Holding | undefined {
    const name = textOf(key);
    if (key && name !== undefined) return variable(key, name, role);
    isLost = true;
    return void (key && held(key));
  }

  function memberOf(target: Holding | undefined, key: Syntax): Holding | undefined {
    if (target === allVariables) return lookUp(key, "looks-up");
    const name = textOf(key);
    if (name !== undefined) return target?.isLine ? note(key, [...target.path, name], "looks-up") : undefined;
    held(key);
    return target && !target.isLine ? { ...target, isLine: true } : undefined;
  }

  function compare(value: Holding | undefined, other: Syntax | undefined): void {
    if (value && !value.isLine && other?.kind === "literal" && /^(string|bigint)$/.test(typeof other.value))
      note(other, [...value.path, String(other.value)], "looks-up");
  }

  function called({ target, name, args }: Extract<Syntax, { kind: "method" }>): Holding | undefined {
    const owner = held(target);
    const [first, ...rest] = args;
    const [, verb] = /^(get|has|set|remove)(?:Transient)?Variable(?:Local)?$/.exec(name) ?? [];
    if (name === "getVariables") return allVariables;
    if (verb || (first && /^(get|getOrDefault|containsKey|prop)$/.test(name))) {
      rest.forEach(held);
      return verb ? lookUp(first, verb === "set" ? "sets" : "looks-up") : first && memberOf(owner, first);
    }
    const [given] = args.map(held);
    if (name === "toString") return owner;
    if (!/^(equals|equalsIgnoreCase|contains)$/.test(name)) return undefined;
    compare(owner, first);
    for (const each of target.kind === "function" ? target.args : [target]) compare(given, each);
  }

  function held(syntax: Syntax): Holding | undefined {
    if (syntax.kind === "name") return variable(syntax, syntax.name, "reads");
    if (syntax.kind === "member") return memberOf(held(syntax.target), syntax.key);
    if (syntax.kind === "method") return called(syntax);
    if (syntax.kind === "function" && takesName(syntax.name)) {
      const [first, ...rest] = syntax.args;
      const value = first?.kind === "name" ? variable(first, first.name, "looks-up") : lookUp(first, "looks-up");
      for (const each of rest) if (!held(each)) compare(value, each);
      return /:get/.test(syntax.name) ? value : undefined;
    }
    const [first, second] = childrenOf(syntax).map(held);
    if (syntax.kind === "binary" && (syntax.operator === "eq" || syntax.operator === "ne")) {
      compare(first, syntax.right);
      compare(second, syntax.left);
    }
    return syntax.kind === "function" && /^(S|JSON)$/.test(syntax.name) ? first : undefined;
  }

  const holding = held(whole);
  const texts = [...sources.keys()].flatMap((leaf) => (noted.has(leaf) ? [] : (textOf(leaf) ?? [])));
  if (isLost) mentions.push({ path: [], role: "looks-up", words: new Set(texts) });
  return holding;
}
