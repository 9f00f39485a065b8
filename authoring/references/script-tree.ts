import { type AnyNode, type Identifier, parse } from "acorn";
import { fullAncestor } from "acorn-walk";
import { analyze } from "eslint-scope";

/** One use of a name in a script. */
export interface Use {
  node: Identifier;
  isRead: boolean;
  isWrite: boolean;
}

export type ScriptTree = NonNullable<ReturnType<typeof scriptTree>>;

/** A script's nodes, and which declaration each name means. Undefined if it does not parse. */
export function scriptTree(source: string) {
  const parents = new Map<AnyNode, AnyNode | undefined>();
  const program = parsed(source);
  if (!program) return undefined;
  fullAncestor(program, (node, _, ancestors) => parents.set(node as AnyNode, ancestors.at(-2) as AnyNode | undefined));
  // acorn's nodes are ESTree's, under types of its own.
  const options = { ecmaVersion: 2025, nodejsScope: true, ignoreEval: true, fallback: "iteration" } as const;
  const { scopes, globalScope } = analyze(program as never, options);
  const asUse = (reference: NonNullable<typeof globalScope>["through"][number]): Use => ({
    node: reference.identifier as unknown as Identifier,
    isRead: reference.isRead(),
    isWrite: reference.isWrite(),
  });
  const variables = scopes.flatMap((scope) => scope.variables);
  return {
    nodes: [...parents.keys()],
    parentOf: (node: AnyNode) => parents.get(node),
    /** Of names that it does not declare. */
    free: globalScope?.through.map(asUse) ?? [],
    declared: new Set(variables.map(({ name }) => name)),
    /** By the name where it is declared. */
    usesOf: new Map(
      variables.flatMap(({ identifiers, references }) => {
        const uses = references.map(asUse);
        return identifiers.map((name) => [name as unknown as AnyNode, uses] as const);
      }),
    ),
  };
}

function parsed(source: string) {
  try {
    return parse(source, { ecmaVersion: "latest", allowReturnOutsideFunction: true, ranges: true });
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** ECMAScript's globals and the sandbox's. A variable of such a name is not given to a script as a global. */
export const isScriptGlobal = (name: string) =>
  /^(Object|Function|Array|Number|BigInt|Boolean|String|Symbol|Date|RegExp|Math|JSON|Promise|Proxy|Reflect|Iterator|(Weak)?(Map|Set)|WeakRef|\w*(Error|Array|ArrayBuffer)|DataView|NaN|Infinity|undefined|globalThis|eval|(un)?escape|(en|de)codeURI(Component)?|parse(Int|Float)|is(NaN|Finite)|Decimal|execution|task)$/.test(
    name,
  );

export const isIdentifier = (name: string) => /^[\p{L}\p{N}_$]+$/u.test(name) && Boolean(parsed(`let ${name}`));
