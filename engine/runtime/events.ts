import type { Tally } from "../policies/policy.ts";
import type { RequesterAccess } from "./keyholding.ts";
import type { Automatic, Closure, Decision, RequestStatus } from "./records.ts";
import type { Verdict } from "./state.ts";

/** The stored history. Fields can be added to an event; none is ever renamed or removed. */
export type EventBody =
  /** `model` is the SHA-256 of the version's file. */
  | { type: "request-started"; definition: string; model?: string; recused: string | null }
  /** `unread` is the element whose choice of route kept it from being approved. */
  | { type: "request-ended"; status: RequestStatus; comment?: string; unread?: string }
  /** Values are named by salted hash, so that history can be shown without them. The revision's row has them. */
  | { type: "data-submitted"; fields: { name: string; hash: string }[] }
  /** The submission before it came with no task: from an admin, with a reason, or from an integration. */
  | { type: "data-corrected"; fields: string[]; comment?: string }
  | { type: "request-suspended" | "request-resumed"; comment?: string }
  | {
      type: "element-entered";
      element: string;
      token: string;
      /** As in `userTask`, `boundaryTimer` or `multiInstanceBody`. */
      kind?: string;
      name?: string;
      /** The enclosing token. */
      parent?: string;
    }
  | { type: "element-left" | "element-cancelled"; element: string; token: string }
  /** `work` is a job or an external task. Its row has the error, which may quote values. */
  | { type: "incident-opened"; element: string; work: string }
  | { type: "retries-set"; element: string; work: string; retries: number; comment?: string }
  | { type: "error-thrown"; element: string; code: string; caughtBy: string | null }
  | { type: "escalation-thrown"; element: string; code: string; caughtBy: string | null }
  /** A message, a signal or a trigger reached the element. */
  | { type: "event-received"; element: string; kind: string; name?: string }
  | { type: "call-started"; element: string; token: string; called: string; definition: string; model?: string }
  | { type: "task-edited"; element: string; task: string; fields: string[] }
  | { type: "flow-taken"; element: string }
  | {
      type: "round-opened";
      element: string;
      round: number;
      policy: string;
      settings: unknown;
      seats: { seat: string; holder: string | null; designated: boolean; weight?: number; veto?: true }[];
      hearEveryone?: true;
    }
  | { type: "round-decided"; element: string; round: number; verdict: Verdict; tally: Tally }
  | { type: "task-opened"; element: string; task: string; seat: string | null; assignee: string | null }
  | {
      type: "task-claimed" | "task-released" | "task-transferred";
      element: string;
      task: string;
      from: string | null;
      to: string | null;
      comment?: string;
      /** The rule that moved it, or `stand-in` for someone who took it to act on it. */
      by?: Automatic | "stand-in";
    }
  | {
      type: "task-decided";
      element: string;
      task: string;
      decision: Decision;
      /** Whose seat or task it was, when that is not the actor. */
      for: string | null;
      override: boolean;
      seat: string | null;
      round: number | null;
      comment?: string;
      automatic?: Automatic;
    }
  /** A delegate only looks at a task, and then gives it back. */
  | {
      type: "task-delegated" | "task-resolved";
      element: string;
      task: string;
      from: string | null;
      to: string | null;
      comment?: string;
    }
  /** A task that waited for others' signatures, or for its turn, is open again. */
  | { type: "task-resumed"; element: string; task: string; assignee: string | null }
  /** A seat that has no task yet or, with no `seat`, a place at a step that is still to come. */
  | { type: "seat-transferred"; element: string; seat?: string; from: string; to: string; comment?: string }
  | { type: "vote-taken-back"; element: string; task: string; comment?: string }
  | {
      type: "signers-added";
      element: string;
      task: string;
      position: "parallel" | "before" | "after";
      /** The task's holder, when a stand-in or an admin added them. */
      for: string | null;
      people: string[];
      /** The seats that these people got, if they were added in parallel at a step with a policy. */
      seats?: { seat: string; veto?: true }[];
      comment?: string;
    }
  /** The seat's approval counts only with this task's. */
  | { type: "signer-asked"; element: string; task: string; seat: string }
  | { type: "signer-removed"; element: string; person: string | null; seat?: string; comment: string }
  /** `to` is a step's id, or null for the requester. */
  | { type: "request-returned"; element: string; task: string; to: string | null; comment?: string }
  /** A change to `fields` has sent the request back to this element, or with none to its start. */
  | { type: "request-rerouted"; element?: string; fields: string[] }
  /** The model goes on as if the step had accepted, so its rejection ends the request. */
  | { type: "rejection-upheld"; element: string }
  /** With an `element`, the model did it, and not the actor. `byMention`, the comment of the same command did. */
  | { type: "request-copied"; people: string[]; element?: string; comment?: string; byMention?: true }
  | { type: "commented"; id: string; task: string | null; mentions: string[]; comment: string }
  | { type: "reminded"; people: string[]; groups: string[]; comment?: string }
  | { type: "deadline-near" | "deadline-passed"; element: string; task: string; assignee: string | null }
  /** Data that a step's votes were about has changed: while it was open, or after it had accepted. */
  | { type: "round-outdated" | "changed-after-approval"; element: string; fields: string[] }
  | { type: "task-closed"; element: string; task: string; state: Closure };

export type HistoryEvent = EventBody & {
  request: string;
  /** The called process instance that its element is in. */
  instance?: string;
  sequence: number;
  at: string;
  /** Who made the call in which it happened. */
  actor: string | null;
  requesterAccess?: RequesterAccess;
  revision: number;
};
