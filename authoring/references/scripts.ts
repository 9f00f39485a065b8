import type { AnyNode, AssignmentProperty, CallExpression, MemberExpression, Pattern, Property } from "acorn";
import { grouped } from "../../engine/base/grouped.ts";
import { scriptLimits } from "../../engine/model/scripts.ts";
import {
  allVariables,
  type Holding,
  type Locals,
  type Mention,
  type Path,
  quotedLike,
  type Reference,
  rewritten,
  unlessTooDeep,
  unparsed,
  type Visit,
} from "./reference.ts";
import { isIdentifier, isScriptGlobal, type ScriptTree, scriptTree, type Use } from "./script-tree.ts";

/** Walks JavaScript. */
export function inScript(source: string, locals: Locals, visit: Visit): string {
  const read = () => {
    const tree = source.length <= scriptLimits.sourceLength ? scriptTree(source) : undefined;
    return tree && new ScriptReader(source, tree, locals).read();
  };
  const mentions = unlessTooDeep(read, undefined) ?? [unparsed(source)];
  return rewritten(source, mentions, locals, (reference) => visit({ ...reference, isInScript: true }));
}

/** A list's methods that call back, with the parameters that are given a line. */
const iterators: [RegExp, number[]][] = [
  [/^(map|flatMap|forEach|filter|some|every|find(Last)?(Index)?)$/, [0]],
  [/^reduce(Right)?$/, [1]],
  [/^(sort|toSorted)$/, [0, 1]],
];
const givesLines = /^(filter|slice|concat|sort|toSorted|reverse|toReversed|toString|valueOf)$/;
const givesLine = /^(find|findLast|at|pop|shift)$/;
/** They test a value or print it, and read none of its parts. */
const endsHere = /^(Unary|Update)Expression$|^TemplateLiteral$|^(Expression|If|While|DoWhile|For)Statement$/;

function textOf(node: AnyNode | null | undefined): string | undefined {
  if (node?.type === "TemplateLiteral" && !node.expressions.length) return node.quasis[0]?.value.cooked ?? undefined;
  return node?.type === "Literal" && typeof node.value === "string" ? node.value : undefined;
}

type Keyed = MemberExpression | Property | AssignmentProperty;

const keyNode = (node: Keyed) => (node.type === "Property" ? node.key : node.property);

function nameOf(node: Keyed): string | undefined {
  const key = keyNode(node);
  return key.type === "Identifier" && !node.computed ? key.name : textOf(key);
}

/** Follows each variable's value through a script, to the columns that it reads and the options that it tests for. */
class ScriptReader {
  readonly #source: string;
  readonly #tree: ScriptTree;
  readonly #locals: Locals;
  readonly #mentions: Mention[] = [];
  readonly #noted = new Set<AnyNode>();
  /** A value is followed into a script's own variable only once, since that variable can be assigned to itself. */
  readonly #bound = new Set<AnyNode>();
  /** Values that went where they cannot be followed. `isKey` where one picks a member of an object. */
  readonly #lost: { path: Path; isKey?: boolean }[] = [];

  constructor(source: string, tree: ScriptTree, locals: Locals) {
    this.#source = source;
    this.#tree = tree;
    this.#locals = locals;
  }

  read(): Mention[] {
    const { free, nodes } = this.#tree;
    for (const [name, uses] of grouped(free, ({ node }) => node.name)) this.#global(name, uses);
    for (const node of nodes) {
      if (node.type === "CallExpression") this.#lookUp(node);
      if (node.type === "ThisExpression") this.#lost.push({ path: [] });
      if (node.type === "VariableDeclarator") this.#redeclared(node.id, node.end);
    }
    const unnoted = (of: (node: AnyNode) => string | undefined) =>
      nodes.flatMap((node) => (this.#noted.has(node) ? [] : (of(node) ?? [])));
    const inPatterns = nodes
      .flatMap((node) => (node.type === "ObjectPattern" ? node.properties : []))
      .flatMap((each) => (each.type === "Property" && !this.#noted.has(each) ? (nameOf(each) ?? []) : []));
    const members = unnoted((node) => (node.type === "MemberExpression" ? nameOf(node) : textOf(node)));
    const words = new Set([...members, ...inPatterns]);
    const keys = new Set(unnoted((node) => (node.type === "Property" ? nameOf(node) : textOf(node))));
    for (const { path, isKey } of this.#lost)
      this.#mentions.push({ path, role: "looks-up", words: isKey ? keys : words });
    return this.#mentions;
  }

  #global(name: string, uses: Use[]): void {
    if (name === "eval" || name === "Function")
      this.#mentions.push(unparsed(this.#tree.nodes.flatMap((node) => textOf(node) ?? []).join(" ")));
    if (name === "globalThis") for (const { node } of uses) this.#follow(node, allVariables);
    if (isScriptGlobal(name)) return;
    const isTested = uses.some(({ node }) => Reflect.get(this.#tree.parentOf(node) ?? {}, "operator") === "typeof");
    const read = isTested ? "looks-up" : "reads";
    const role = uses[0]?.isRead ? read : "sets";
    const isAssigned = uses.some(({ isWrite }) => isWrite);
    for (const { node } of uses) {
      if (this.#locals.has(name)) this.#follow(node, this.#locals.get(name));
      else
        this.#follow(
          node,
          this.#note(node, [name], role, (to) => this.#globalNamed(to, node, isAssigned)),
        );
    }
  }

  /** Where the new name is the script's own, or JavaScript's, the variable is looked up instead. */
  #globalNamed(to: string, node: AnyNode, isAssigned: boolean): string | undefined {
    const { declared, free, parentOf } = this.#tree;
    const isTaken = declared.has(to) || free.some((use) => use.isWrite && use.node.name === to);
    const isPlain = !isTaken && isIdentifier(to) && !isScriptGlobal(to);
    if (!isPlain && (isAssigned || declared.has("execution"))) return undefined;
    const text = isPlain ? to : `execution.getVariable(${JSON.stringify(to)})`;
    const parent = parentOf(node);
    // The walk passes over a pattern's properties, so an assignment such as `({ amount } = other)` is left.
    if (parent?.type === "ObjectPattern" || (parent?.type === "AssignmentPattern" && parent.left === node)) return;
    const isShorthand = parent?.type === "Property" && parent.shorthand;
    return isShorthand ? `${this.#source.slice(node.start, node.end)}: ${text}` : text;
  }

  /** `var amount = amount || 0` reads the variable, under a name that is also the script's own. */
  #redeclared(id: Pattern, end: number): void {
    const declaration = this.#tree.parentOf(this.#tree.parentOf(id) ?? id);
    if (id.type !== "Identifier" || declaration?.type !== "VariableDeclaration" || declaration.kind !== "var") return;
    const isReadFirst = this.#tree.usesOf.get(id)?.some(({ node, isRead }) => isRead && node.start < end);
    if (isReadFirst && this.#tree.parentOf(declaration)?.type === "Program" && !this.#locals.has(id.name))
      this.#mentions.push({ path: [id.name], role: "looks-up" });
  }

  #lookUp(call: CallExpression): void {
    const method = call.callee.type === "MemberExpression" ? (nameOf(call.callee) ?? "") : "";
    const [first] = call.arguments;
    if (method === "getVariables") this.#follow(call, allVariables);
    if (method === "setVariables" && first?.type === "ObjectExpression")
      for (const each of first.properties) if (each.type === "Property") this.#part(each, allVariables, "sets");
    const [, verb] = /^(get|has|set|remove)(?:Transient)?Variable(?:Local)?$/.exec(method) ?? [];
    if (!verb || !first) return;
    const name = textOf(first);
    if (name === undefined) this.#lost.push({ path: [] });
    else if (this.#locals.has(name)) this.#follow(call, this.#locals.get(name));
    else this.#follow(call, this.#note(first, [name], verb === "set" ? "sets" : "looks-up"));
  }

  #note(node: AnyNode, path: Path, role: Reference["role"], spell?: (to: string) => string | undefined): Holding {
    const { start, end } = node;
    this.#noted.add(node);
    this.#mentions.push({ path, role, written: { start, end, spell: spell ?? quotedLike(this.#source[start] ?? "") } });
    return { path };
  }

  /** A column of a line, as a member or in a pattern. */
  #part(node: Keyed, { path }: Holding, role: Reference["role"]): Holding | undefined {
    const [key, name] = [keyNode(node), nameOf(node)];
    if (name === undefined) return void this.#lost.push({ path });
    if (!path.length && this.#locals.has(name)) return this.#locals.get(name);
    this.#noted.add(node);
    const spell = (to: string) => (node.type === "Property" && node.shorthand ? `${to}: ${name}` : to);
    return this.#note(key, [...path, name], role, key.type === "Identifier" ? spell : undefined);
  }

  #option(value: Holding, other: AnyNode | null | undefined): void {
    const text = textOf(other);
    if (other && text !== undefined && !value.isLine) this.#note(other, [...value.path, text], "looks-up");
  }

  /** Looks at what is done with a node that gives this value. */
  #follow(node: AnyNode, value: Holding | undefined): void {
    const parent = this.#tree.parentOf(node);
    if (!value || !parent || endsHere.test(parent.type)) return;
    if (parent.type === "MemberExpression") this.#member(parent, node, value);
    else if (parent.type === "BinaryExpression") {
      if (/^[!=]==?$/.test(parent.operator)) this.#option(value, parent.left === node ? parent.right : parent.left);
    } else if (parent.type === "SwitchStatement") for (const { test } of parent.cases) this.#option(value, test);
    else if (parent.type === "VariableDeclarator") this.#bind(parent.id, value);
    else if (parent.type === "ForOfStatement" && parent.left.type === "VariableDeclaration")
      this.#bind(parent.left.declarations[0]?.id, { ...value, isLine: true });
    else if (/^(Chain|Logical|Conditional)Expression$/.test(parent.type)) this.#follow(parent, value);
    else if (!this.#isSoughtInList(parent, value)) this.#lost.push(value);
  }

  /** `["a", "b"].includes(kind)` */
  #isSoughtInList(call: AnyNode, value: Holding): boolean {
    if (call.type !== "CallExpression" || call.callee.type !== "MemberExpression") return false;
    const { object } = call.callee;
    if (object.type !== "ArrayExpression" || !/^(includes|indexOf)$/.test(nameOf(call.callee) ?? "")) return false;
    for (const item of object.elements) this.#option(value, item);
    return true;
  }

  #member(member: MemberExpression, node: AnyNode, value: Holding): void {
    const [name, call] = [nameOf(member), this.#tree.parentOf(member)];
    const line = { ...value, isLine: true };
    if (member.object !== node) this.#lost.push({ ...value, isKey: true });
    else if (value.isLine) this.#follow(member, this.#part(member, value, "looks-up"));
    else if (name === undefined) this.#follow(member, line);
    else if (call?.type === "CallExpression" && call.callee === member) {
      const [first] = call.arguments;
      const [, places = []] = iterators.find(([names]) => names.test(name)) ?? [];
      if (first && "params" in first) for (const place of places) this.#bind(first.params[place], line);
      else if (first && places.length) this.#lost.push(value);
      if (/^(includes|equals)$/.test(name)) this.#option(value, first);
      else if (givesLines.test(name)) this.#follow(call, value);
      else if (givesLine.test(name)) this.#follow(call, line);
      else if (!places.length) this.#lost.push(value);
    }
  }

  #bind(pattern: Pattern | undefined, value: Holding | undefined): void {
    if (!pattern || !value || this.#bound.has(pattern)) return;
    this.#bound.add(pattern);
    const uses = this.#tree.usesOf.get(pattern);
    if (pattern.type === "AssignmentPattern") this.#bind(pattern.left, value);
    else if (pattern.type === "ObjectPattern" && value.isLine) {
      for (const each of pattern.properties) {
        if (each.type === "RestElement") this.#bind(each.argument, value);
        else this.#bind(each.value, this.#part(each, value, "looks-up"));
      }
    } else if (uses?.every(({ node, isWrite }) => !isWrite || node === pattern)) {
      for (const { node, isRead } of uses) if (isRead) this.#follow(node, value);
    } else this.#lost.push(value);
  }
}
