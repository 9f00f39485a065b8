import { Expression } from "../expressions/expression.ts";
import { listenersAt } from "./expressions-of.ts";
import { componentOf, type FlowNode, type Listener, type ProcessModel } from "./graph.ts";
import { type Read, readsIn, type Use } from "./reads.ts";

// The variables that scripts look up by name. Unset, such a variable is null and the script goes on, where a bare name fails.

const textOrComment = /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`)|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const lookUp = /\b(?:execution|task)\.(?<verb>get|has)Variable\(\s*(["'`])(?<name>[^"'`$\n]+)\2\s*\)/g;
const lookUpOrWord = new RegExp(`${lookUp.source}|(?<![\\p{L}\\d_$.'"])(?<word>[\\p{L}_$][\\p{L}\\d_$]*)`, "gu");
const keptAs = /(?<alias>[\p{L}_$][\p{L}\d_$]*) *= *$/u;

/** How much of the text on either side tells what a value is taken for. */
const near = 80;

/** What follows a value, and what precedes it. The first that fits counts. */
const signs: [Use, RegExp, RegExp][] = [
  ["presence", /^\s*(\?\?|[!=]==?\s*(null|undefined)\b)/, /\btypeof\s+$/],
  ["boolean", /^\s*([!=]==?\s*(true|false)\b|\?(?!\.))/, /(?<![!=])!\s*$/],
  ["number", /^\s*([-<>*/%]|[!=]==?\s*-?\d|\.(multiply|divide|subtract|toFixed)\()/, /([-<*/%]|(?<!=)>|[<>]=)\s*$/],
];

function takenFor(before: string, after: string): Use {
  const [use] = signs.find(([, follows, precedes]) => follows.test(after) || precedes.test(before)) ?? [];
  const isTest = /(\bif\s*\(|&&|\|\|)\s*$/.test(before) && /^\s*(\)|&&|\|\|)/.test(after);
  return use ?? (isTest ? "boolean" : "any");
}

/** Each look-up, and each use of a script's own variable that holds one. */
function lookUpsIn(source: string): { name: string; use: Use }[] {
  const code = source.replace(textOrComment, (_, text = "") => text);
  const aliases = new Map<string | undefined, string>();
  return [...code.matchAll(lookUpOrWord)].flatMap(({ 0: text, index, groups = {} }) => {
    const name = groups.name ?? aliases.get(groups.word);
    if (!name) return [];
    if (groups.verb === "has") return { name, use: "presence" };
    const before = code.slice(Math.max(0, index - near), index);
    const after = code.slice(index + text.length, index + text.length + near);
    const alias = /^ *([;,\r\n]|$)/.test(after) && keptAs.exec(before)?.groups?.alias;
    if (alias) aliases.set(alias, name);
    return { name, use: takenFor(before, after) };
  });
}

function readsBy(source: string, node: FlowNode | undefined, locals: string[] = []): Read[] {
  if (!source.includes("Variable(")) return [];
  return lookUpsIn(source).flatMap(({ name, use }) => {
    const expression = new Expression(name, { kind: "name", name });
    return readsIn({ expression, role: "other", node, locals }).map((read) => ({ ...read, use, isLenient: true }));
  });
}

const readsByListeners = (listeners: Listener[], node?: FlowNode) =>
  listeners.flatMap((listener) => (listener.kind === "script" ? readsBy(listener.source, node) : []));

export function scriptReadsOf(model: ProcessModel): Read[] {
  const atNodes = [...model.nodes.values()].flatMap((node) => {
    const component = componentOf(node);
    const inputs = component?.inputs.map(({ name }) => name);
    const own = component?.type === "script" ? readsBy(component.source, node, inputs) : [];
    return [...own, ...readsByListeners(listenersAt(node), node)];
  });
  return [...readsByListeners(model.executionListeners), ...atNodes];
}
