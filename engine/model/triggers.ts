import type { Expression } from "../expressions/expression.ts";

// What an event waits for or throws.

export interface Timer {
  kind: "timer";
  /** A date or a duration, or a cycle if it `repeats`. */
  when: Expression;
  repeats: boolean;
  endDate?: Expression;
}

export interface BpmnError {
  kind: "error";
  /** A catch with none takes any error. */
  code?: string;
  codeVariable?: string;
  messageVariable?: string;
}

export type Trigger = Timer | BpmnError;
