import type { Environment } from "./expression.ts";
import { type Operand, toText } from "./operand.ts";

type ExpressionFunction = (environment: Environment, ...args: Operand[]) => Operand;

export const functions = new Map<string, ExpressionFunction>([
  ["countersign:verdict", (environment, step = null) => environment.verdictOf(toText(step))],
]);
