export type Literal = null | boolean | string | number | bigint;

export type BinaryOperator =
  "or" | "and" | "eq" | "ne" | "lt" | "gt" | "le" | "ge" | "add" | "sub" | "mul" | "div" | "mod";
export type UnaryOperator = "not" | "negate" | "empty";

/** A JUEL expression as a tree. */
export type Syntax =
  | { kind: "literal"; value: Literal }
  | { kind: "name"; name: string }
  | { kind: "member"; target: Syntax; key: Syntax }
  | { kind: "method"; target: Syntax; name: string; args: Syntax[] }
  | { kind: "function"; name: string; args: Syntax[] }
  | { kind: "unary"; operator: UnaryOperator; operand: Syntax }
  | { kind: "binary"; operator: BinaryOperator; left: Syntax; right: Syntax }
  | { kind: "choice"; test: Syntax; ifTrue: Syntax; ifFalse: Syntax }
  | { kind: "template"; parts: Syntax[] };

export function childrenOf(syntax: Syntax): Syntax[] {
  switch (syntax.kind) {
    case "member":
      return [syntax.target, syntax.key];
    case "method":
      return [syntax.target, ...syntax.args];
    case "function":
      return syntax.args;
    case "unary":
      return [syntax.operand];
    case "binary":
      return [syntax.left, syntax.right];
    case "choice":
      return [syntax.test, syntax.ifTrue, syntax.ifFalse];
    case "template":
      return syntax.parts;
    default:
      return [];
  }
}

/** A copy with `change` applied to each child. */
export function withChildren(syntax: Syntax, change: (child: Syntax) => Syntax): Syntax {
  switch (syntax.kind) {
    case "member":
      return { ...syntax, target: change(syntax.target), key: change(syntax.key) };
    case "method":
      return { ...syntax, target: change(syntax.target), args: syntax.args.map(change) };
    case "function":
      return { ...syntax, args: syntax.args.map(change) };
    case "unary":
      return { ...syntax, operand: change(syntax.operand) };
    case "binary":
      return { ...syntax, left: change(syntax.left), right: change(syntax.right) };
    case "choice":
      return { ...syntax, test: change(syntax.test), ifTrue: change(syntax.ifTrue), ifFalse: change(syntax.ifFalse) };
    case "template":
      return { ...syntax, parts: syntax.parts.map(change) };
    default:
      return syntax;
  }
}

export function descendantsOf(syntax: Syntax): Syntax[] {
  const found: Syntax[] = [];
  // Into one list: a long sum is as deep as it is long, and a list for each level would be quadratic.
  const visit = (part: Syntax) => {
    found.push(part);
    childrenOf(part).forEach(visit);
  };
  visit(syntax);
  return found;
}

/** An expression that cannot be read or evaluated. The caller adds which element it belongs to. */
export class ExpressionError extends Error {}

export class UnknownVariable extends ExpressionError {
  readonly variable: string;

  constructor(variable: string) {
    super(`the variable "${variable}" is not set`);
    this.variable = variable;
  }
}
