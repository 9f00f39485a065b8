import type { Signed } from "../base/hashes.ts";
import type { StoredValue } from "../base/stored-value.ts";
import type { Adjustment } from "./adjustments.ts";
import type { Origin } from "./origins.ts";
import type { Waypoint } from "./waypoints.ts";

export type Verdict = "accepted" | "rejected";

/**
 * A request's live state, which `store/state-document.ts` stores as one JSON document. A change that old documents do not
 * fit needs a new `format`.
 */
export interface State {
  format: 1;
  tokens: Token[];
  /** What the process itself holds, as a subprocess's token would. */
  root?: Pick<Token, "waits" | "done">;
  /** The rounds that still count. */
  steps: StepRound[];
  /** The points that it can be put back to. An ended request has none. */
  route?: Waypoint[];
  /** While it runs: the variables that people have changed since its start, and by variable, how the model worked it out. */
  edited?: string[];
  origins?: Record<string, Origin[]>;
  adjustments?: Record<string, Adjustment[]>;
  /** The variables that hold something whose meaning the model does not give, such as a worker's result. */
  unread?: string[];
  /** What the end events reached so far declare. */
  outcome?: "approved" | "rejected" | "completed";
  /** The visits that every path to `outcome` came through. A return to one of them undoes it. */
  outcomeAfter?: string[];
  /** Set once a path has ended in an error that nothing caught, or at a gateway that could never fire. */
  brokenOff?: true;
  /** The last event's number. */
  sequence: number;
  /** The last event's hash. */
  chain?: string;
  /** Made once, by the command that ends the request. */
  seal?: Signed;
  revision: number;
  /** For each submitted value that was later replaced, the revision that last did so. */
  replaced: { name: string; revision: number; instanceId?: string }[];
  /** The variables that it was started with. */
  facts?: string[];
  /** The start event that it began at, unless that is the usual one. */
  startEvent?: string;
  /** Set from a return until the token that it went back to has moved on. */
  returned?: { to: "requester" | "step"; token: string };
  /** Set once work outside is done that a return to the requester would repeat. */
  hasWritten?: true;
  /** Set while it has every approval, and only waits to be carried out. Lists read it. */
  hasEveryApproval?: true;
  /** The keys of the called processes that recuse the requester, where the request's own process does not. */
  recusingCalls?: string[];
  /** The steps that recuse the requester, apart from the approvals of a process that does. Lists read it. */
  recusingSteps?: string[];
  /** The deputies of each step that has opened a designated seat. Lists read it. */
  deputies?: Record<string, { person: string; deputy: string }[]>;
  /** Whom admins have removed from steps. `visit` is the id of the step's token. Lists read it too. */
  removed?: { visit: string; person: string }[];
  /** Who is asked at a later step in place of someone who has handed it over. */
  successors?: { definitionId: string; step: string; from: string; to: string }[];
  remindedAt?: string;
}

export interface StepRound {
  step: string;
  round: number;
  verdict: Verdict | null;
  /** The round is open while this token lives. */
  token?: string;
  /** The call activities that lead to it. */
  calls?: string;
  /** For each enclosing multi-instance activity or event subprocess, the instance or run that it is in. */
  loops?: Record<string, number | string>;
  /** Set where a step with no policy had both a yes and a no. */
  overruled?: true;
  /** Set at such a step once an answer has come by our own buttons or calls. */
  byPerson?: true;
  /** Set where the model gives the step to a recused requester, whose yes approves nothing. */
  isOwn?: true;
  /** Set if it has not accepted, and a later approval on its path has. */
  settled?: true;
  /** Set if it was closed because another path ended its scope. */
  notNeeded?: true;
  /** Set on a rejection that is more than advice. Until the request goes on from it, no change sends the request back. */
  defersChanges?: true;
  /** Set on a rejection that the model has not yet looked at. It says when that ends the request. */
  unheeded?: "regardless" | "unless-read" | "if-overwritten";
  /** The visits to earlier steps that its token came through. */
  after?: string[];
  /** Set once a return has undone it: `again` if it was the return's target, whose people must look again. */
  undone?: "again" | "passed";
  /** The token of the undone round that it takes the place of. */
  follows?: string;
}

/** A user task that a path has completed, and can be returned to. */
export interface Visit {
  step: string;
  /** The id of the token that was there. */
  visit: string;
  /** The verdicts on its path when it entered. */
  verdicts?: PathVerdict[];
}

/** One visit to a flow node, and the scope of that visit's local variables. */
export interface Token {
  id: string;
  /** Null directly under the request's own process. */
  parentId: string | null;
  elementId: string;
  /** The called process instance that it is in. */
  instanceId?: string;
  /** Set on a token that stands for a process instance, whose id it has. Its element is the process. */
  process?: { definitionId: string; businessKey: string | null };
  /** The flow that it came by, or for an event subprocess the start event. */
  via?: string;
  /** Unset while it is still on the flow to its node. */
  entered?: true;
  /** Set on a multi-instance activity as a whole. Its instances are its children. */
  loop?: Loop;
  /** Set on one instance of a multi-instance activity. */
  index?: number;
  /** In base 64, a bit at the index of each other instance that it stands for. See `alike.ts`. */
  alike?: string;
  /** Set at a step with a policy, whose seats are rows and not tokens. */
  roundId?: string;
  /** Set while it waits at a join. */
  arrived?: true;
  /** At an event gateway, the flow whose event came first. */
  chosen?: string;
  /** The complex gateways that fired without it, each with the flows that had arrived. */
  late?: { gateway: string; flows: string[] }[];
  /** The verdicts on its own path. */
  verdicts?: PathVerdict[];
  /** At a user task, the verdicts on its path when it entered. */
  verdictsOnEntry?: PathVerdict[];
  /** Set at a component whose call is left to a job: its own, or that of a transaction around it. */
  held?: true;
  /** Set if its node was skipped. */
  skipped?: true;
  /** The steps that its path has completed in this scope, oldest first. */
  visits?: Visit[];
  /** The last point that its path has passed, unless that is the request's start. */
  waypoint?: number;
  /** The variables that people have changed at it or inside it. */
  edited?: string[];
  /** Those that they have changed earlier on its path. */
  editedBefore?: string[];
  /** Set once a task of its step has added signers or subtasks. */
  hasExtras?: true;
  /** The seats of its round that stand-ins have voted with. */
  lent?: { standIn: string; holder: string }[];
  /** Signers whom an outdated round had added, until their seat of the new round opens. */
  signersDue?: (Signer & { position: number })[];
  /** The verdicts on the paths that ended inside it. */
  innerVerdicts?: PathVerdict[];
  /** The names of its local variables that the next token on its path gets too. */
  kept?: string[];
  waits?: Wait[];
  /** What was finished inside it and can be compensated, oldest first. */
  done?: Finished[];
  /** Set on a finished subprocess that lives again, as the scope of its compensation handlers. */
  undoing?: true;
}

export interface Signer {
  assignee: string | null;
  signs: "before" | "after" | "parallel" | null;
  addedBy: string | null;
}

export interface Loop {
  total: number;
  started: number;
  completed: number;
  items?: StoredValue[];
  /** Set in a loop over people: those whose tasks have been decided. In a wide loop it stays empty. */
  voters?: string[];
  /** Set if its completion condition has let one instance's answer decide. */
  isDecided?: true;
  /** For each aggregation, the finished instances' results by index. */
  results?: Record<number, StoredValue>[];
  /** The verdicts on the finished instances' paths. */
  verdicts?: PathVerdict[];
}

/** It lasts as long as its token waits for it, and so does the job, external task or subscription that has its id. */
export interface Wait {
  id: string;
  /** `arrival` and `departure` are the jobs that an `async` element waits for, before and after its work. */
  kind:
    | "arrival"
    | "departure"
    | "call"
    | "limit"
    | "timer"
    | "external-task"
    | "message"
    | "signal"
    | "condition"
    | "trigger";
  /** The token's own element, or an event that it listens for. */
  elementId: string;
  /** A message's or a signal's, or when a deadline or a time limit is due. */
  name?: string;
}

/** A variable as a step's verdict left it, on one token's path. */
export interface PathVerdict {
  step: string;
  round: number;
  /** Null on a path that left by a boundary event, before any verdict. */
  verdict: Verdict | null;
  name: string;
  value: StoredValue;
  /** Set once the path has set that variable again. */
  replaced?: true;
}

export type NamedValue = StoredValue & { name: string; transient?: boolean };

export interface Finished {
  elementId: string;
  /** Its local variables as it ended. */
  variables: NamedValue[];
  inner?: Finished[];
}

export const initialState = (): State => ({ format: 1, tokens: [], steps: [], sequence: 0, revision: 0, replaced: [] });
