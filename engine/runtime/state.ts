import type { StoredValue } from "../variables/stored.ts";

export type Verdict = "accepted" | "rejected";

/** A request's live state, stored as one JSON document. A change that old documents do not fit needs a new `format`. */
export interface State {
  format: 1;
  tokens: Token[];
  /** Each approval step's latest round. */
  steps: { step: string; round: number; verdict: Verdict | null }[];
  /** What the end events reached so far declare. */
  outcome?: "approved" | "rejected" | "completed";
  /** Set once a path has ended in an error that nothing caught. */
  brokenOff?: true;
  /** The last event's number. */
  sequence: number;
  revision: number;
  /** For each submitted value that was later replaced, the revision that last did so. */
  replaced: { name: string; revision: number }[];
}

/** One visit to a flow node, and the scope of that visit's local variables. */
export interface Token {
  id: string;
  /** Null directly under the process. */
  parentId: string | null;
  elementId: string;
  /** Unset while it is still on the flow to its node. */
  entered?: true;
  /** Set on a multi-instance activity as a whole. Its instances are its children. */
  loop?: { total: number; started: number; completed: number; items?: StoredValue[] };
  /** Set on one instance of a multi-instance activity. */
  index?: number;
  /** Set at a step with a policy, whose seats are rows and not tokens. */
  roundId?: string;
  /** Set while it waits at a parallel join. */
  arrived?: true;
  carried?: CarriedVerdict[];
  waits?: Wait[];
}

/** A row that exists for as long as its token waits for it. */
export interface Wait {
  id: string;
  /** `arrival` and `departure` are the jobs that an `async` element waits for, before and after its work. */
  kind: "arrival" | "departure" | "timer" | "external-task";
  /** The token's own element, or an event attached to it. */
  elementId: string;
}

/** A step's latest verdict on one token's path. */
export interface CarriedVerdict {
  step: string;
  round: number;
  /** Null on a path that left by a boundary event, before any verdict. */
  verdict: Verdict | null;
  nextSeqId: string;
  /** Set once the path has entered a later step, or has set `nextSeqId` itself. */
  replaced?: true;
}

export const initialState = (): State => ({ format: 1, tokens: [], steps: [], sequence: 0, revision: 0, replaced: [] });
