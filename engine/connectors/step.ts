import type { TypedValue, Value } from "../base/value.ts";
import type { Expression } from "../expressions/expression.ts";
import type { UsedSecrets } from "./secrets.ts";

/** One run of a component, as its connector sees it. */
export interface Step {
  elementId: string;
  /** The same in each attempt. */
  idempotencyKey: string;
  /** Aborts at its time limit. */
  signal: AbortSignal;
  /** What is hidden in its record and its errors. */
  secrets: UsedSecrets | undefined;
  value(expression: Expression): Value;
  /** Puts a value in the record of the component's run. */
  show(side: "inputs" | "outputs", name: string, value: Value): void;
  /** Sets a variable, once the run is over. */
  set(name: string, value: TypedValue): void;
}
