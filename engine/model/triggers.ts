import type { Expression } from "../expressions/expression.ts";
import type { Notation } from "../expressions/schedule.ts";
import type { Passing } from "./mappings.ts";

// What an event waits for or throws.

export interface Timer {
  kind: "timer";
  /** A date or a duration, or a cycle if it `repeats`. */
  when: Expression;
  repeats: boolean;
  endDate?: Expression;
  notation?: Notation;
}

/** An error or an escalation, which travels outwards to the nearest catch. */
export interface Fault {
  kind: "error" | "escalation";
  /** A catch with none takes any. */
  code?: string;
  /** What a thrown error says. */
  message?: Expression;
  codeVariable?: string;
  messageVariable?: string;
  /** Flowable's: the data that a thrown error carries, or what a catch takes from that data. */
  payload: Passing[];
}

export interface Message {
  kind: "message";
  name: Expression;
}

export interface Signal {
  kind: "signal";
  name: Expression;
  /** Whether it stays inside its process instance and that instance's callers. */
  isLocal: boolean;
  /** Whether a throw reaches its receivers by jobs, instead of in the same call. */
  isAsync: boolean;
  payload: Passing[];
  /** For the requests that it starts. */
  businessKey?: Expression;
}

export interface Condition {
  kind: "conditional";
  condition: Expression;
  /** These narrow which changes of variables make it look again. */
  variableName?: string;
  variableEvents: string[];
}

export type Trigger =
  | Timer
  | Fault
  | Message
  | Signal
  | Condition
  | { kind: "link"; name: string }
  | { kind: "terminate"; reach: "scope" | "loop" | "request" }
  | { kind: "cancel" }
  | { kind: "compensate"; activity?: string };
