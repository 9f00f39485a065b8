import jexl from "jexl";
import { dayIfMidnight } from "../base/day.ts";
import { limits } from "../base/limits.ts";
import { comparable } from "./calendar.ts";
import { functions, takesName } from "./functions.ts";
import { callMethod, member } from "./members.ts";
import { looksUp } from "./methods.ts";
import { joinText, type Operand, sizeOfOperand, toBoolean, toText } from "./operand.ts";
import { operators } from "./operators.ts";
import { parse } from "./parser.ts";
import { ExpressionError, type Literal, type Syntax, UnknownVariable } from "./syntax.ts";

/** What an expression can see. */
export interface Environment {
  resolve(name: string): Operand | undefined;
  verdictOf(step: string): "accepted" | "rejected" | null;
  /** The rest is there only inside a request. */
  moment?: { now: Date; timeZone: string };
  isDateColumn?(name: string): boolean;
  requester?: string | null;
  manager?: string | null;
  /** An open task that this command has seen. */
  task?(id: string): Operand;
  /** A plugin's function. Undefined if there is none of that name. */
  call?(name: string, args: Operand[]): Operand | undefined;
  /** Hears the size of what is about to be worked through, and throws if that is too much by now. */
  spend?(size: number): void;
}

/** One evaluation. jexl turns an error thrown in an argument into a plain one, so the original is kept here. */
interface Frame {
  environment: Environment;
  failure?: unknown;
}

const evaluator = new jexl.Jexl();

function define<Args extends unknown[]>(name: string, run: (environment: Environment, ...args: Args) => Operand) {
  evaluator.addFunction(name, (frame: Frame, ...args: Args) => {
    try {
      return run(frame.environment, ...args);
    } catch (error) {
      frame.failure ??= error;
      throw error;
    }
  });
}

/** For what takes time by the size of its operands, or can make something larger than they are. */
function measured(environment: Environment, operands: Operand[], run: () => Operand): Operand {
  environment.spend?.(operands.reduce<number>((sum, operand) => sum + sizeOfOperand(operand), 0));
  const result = run();
  if (sizeOfOperand(result) <= limits.madeVariableSize) return result;
  throw new ExpressionError(`a result would have more than ${limits.madeVariableSize} characters`);
}

for (const [name, operate] of Object.entries(operators)) {
  define(name, (environment, left: Operand, right: Operand) => {
    const isQuick = name === "empty" || left === null || right === null;
    const run = () => operate(...comparable(left, right, environment.moment?.timeZone));
    return isQuick ? run() : measured(environment, [left, right], run);
  });
}
define("truth", (environment, operand: Operand) => measured(environment, [operand], () => toBoolean(operand)));
define("text", (environment, ...parts: Operand[]) => {
  // A part at a time, so that the first which is too long stops it.
  const join = () => parts.reduce<string>((text, part) => joinText([text, toText(part)]), "");
  return measured(environment, parts, join);
});
define("member", ({ isDateColumn, spend }, target: Operand, key: Operand) => {
  spend?.(sizeOfOperand(key));
  const value = member(target, key);
  // Inside lines, a form's date is stored as text.
  const isDay =
    typeof value === "string" && /^\d{4}-\d\d-\d\dT00:00:00\.000Z$/.test(value) && isDateColumn?.(toText(key));
  return isDay ? dayIfMidnight(new Date(value)) : value;
});
define("method", (environment, target: Operand, name: string, ...args: Operand[]) =>
  measured(environment, looksUp(name) ? args : [target, ...args], () =>
    callMethod(target, name, args, environment.moment?.timeZone),
  ),
);
define("variable", (environment, name: string) => {
  const operand = environment.resolve(name);
  if (operand === undefined) throw new UnknownVariable(name);
  return operand;
});
define("invoke", (environment, name: string, ...args: Operand[]) =>
  measured(environment, args, () => {
    const run = functions.get(name);
    const result = run ? run(environment, ...args) : environment.call?.(name, args);
    if (result === undefined) throw new ExpressionError(`there is no function "${name}"`);
    return result;
  }),
);

/**
 * A JUEL expression, evaluated by jexl. jexl's own precedence and coercions differ from JUEL's, so it gets only calls
 * to the functions above, with every name and literal passed as a constant: no text from a model reaches its parser.
 */
export class Expression {
  readonly source: string;
  readonly syntax: Syntax;
  readonly #constants: Record<string, Literal> = {};
  #count = 0;
  #compiled?: ReturnType<typeof evaluator.compile>;

  /** `syntax` is given where bindings have replaced parts of what was written. */
  constructor(source: string, syntax = parse(source)) {
    this.source = source;
    this.syntax = syntax;
  }

  /** The text, when there is nothing to evaluate. */
  get fixedText(): string | undefined {
    return this.syntax.kind === "literal" && typeof this.syntax.value === "string" ? this.syntax.value : undefined;
  }

  /** `fixedText`, also for a text with an escaped `\${` in it. */
  get plainText(): string | undefined {
    const parts = this.syntax.kind === "template" ? this.syntax.parts : [this.syntax];
    const texts = parts.map((part) => (part.kind === "literal" ? part.value : undefined));
    return texts.every((text) => typeof text === "string") ? texts.join("") : undefined;
  }

  evaluate(environment: Environment): Operand {
    if (this.syntax.kind === "literal") return this.syntax.value;
    this.#compiled ??= evaluator.compile(this.#translate(this.syntax));
    const frame: Frame = { environment };
    try {
      const result: Operand = this.#compiled.evalSync({ ...this.#constants, frame });
      // Whoever asked goes on to copy it.
      environment.spend?.(sizeOfOperand(result));
      return result;
    } catch (error) {
      throw frame.failure ?? error;
    }
  }

  #constant(value: Literal): string {
    const name = `c${this.#count++}`;
    this.#constants[name] = value;
    return name;
  }

  #translate(syntax: Syntax): string {
    const call = (name: string, ...args: (Syntax | string)[]) =>
      `${name}(frame,${args.map((arg) => (typeof arg === "string" ? this.#constant(arg) : this.#translate(arg)))})`;
    switch (syntax.kind) {
      case "literal":
        return this.#constant(syntax.value);
      case "name":
        return call("variable", syntax.name);
      case "member":
        return call("member", syntax.target, syntax.key);
      case "method":
        return call("method", syntax.target, syntax.name, ...syntax.args);
      case "function": {
        const [first, ...rest] = syntax.args;
        const args = takesName(syntax.name) && first?.kind === "name" ? [first.name, ...rest] : syntax.args;
        return call("invoke", syntax.name, ...args);
      }
      case "unary":
        return call(syntax.operator, syntax.operand);
      case "template":
        return call("text", ...syntax.parts);
      case "choice":
        return `((${call("truth", syntax.test)})?(${this.#translate(syntax.ifTrue)}):(${this.#translate(syntax.ifFalse)}))`;
      case "binary": {
        const { operator, left, right } = syntax;
        if (operator !== "and" && operator !== "or") return call(operator, left, right);
        return `((${call("truth", left)})${operator === "and" ? "&&" : "||"}(${call("truth", right)}))`;
      }
    }
  }
}
