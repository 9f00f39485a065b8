import type { StoredValue } from "../base/stored-value.ts";
import type { Failure } from "../connectors/failure.ts";
import type { ScriptOutcome } from "../connectors/sandbox/run-script.ts";
import type { Proof } from "../connectors/transaction.ts";
import type { Cycle } from "../expressions/schedule.ts";
import type { ComponentRun } from "../model/component-settings.ts";
import type { Standing, Tally } from "../policies/policy.ts";
import type { HistoryEvent } from "./events.ts";
import { initialState, type NamedValue, type State } from "./state.ts";

// The rows of a request, as commands see them. prisma/schema.prisma explains their columns.

export type RequestStatus = "running" | "approved" | "rejected" | "withdrawn" | "cancelled" | "completed";
export type Decision = "approved" | "rejected" | "completed";
/** How a task or seat closes when nobody acted on it. */
export type Closure = "not-needed" | "cancelled" | "removed" | "outdated";
/** The rules that can act in a person's place. */
export type Automatic = "carried-over" | "repeated" | "nobody" | "deadline" | "absent" | "requester";

export interface Instance {
  id: string;
  tenant: string;
  definitionId: string;
  requester: string | null;
  recused: string | null;
  businessKey: string | null;
  status: RequestStatus;
  suspended: boolean;
  startedAt: Date;
  endedAt: Date | null;
  state: State;
}

/** A process instance that a call activity started. It is part of its caller's request, and shares its lock. */
export interface CalledInstance {
  id: string;
  parentId: string;
  definitionId: string;
  businessKey: string | null;
  status: "running" | "completed" | "cancelled";
  startedAt: Date;
  endedAt: Date | null;
}

export interface Task {
  id: string;
  instanceId: string;
  definitionId: string;
  sequence: number;
  step: string;
  name: string;
  description: string | null;
  formKey: string | null;
  isApproval: boolean;
  tokenId: string;
  roundId: string | null;
  seatId: string | null;
  assignee: string | null;
  candidateUsers: string[];
  candidateGroups: string[];
  priority: number;
  /** A task is `waiting` for added signers, or for its turn. */
  state: "open" | "waiting" | "returned" | "taken-back" | Decision | Closure;
  openedAt: Date;
  dueAt: Date | null;
  followUpAt: Date | null;
  closedAt: Date | null;
  actor: string | null;
  override: boolean;
  comment: string | null;
  kind: "step" | "signer" | "subtask" | "resubmit";
  parentId: string | null;
  signs: "before" | "after" | "parallel" | null;
  addedBy: string | null;
  owner: string | null;
  delegation: "pending" | "resolved" | null;
  heldFor: string | null;
  revision: number;
  automatic: Automatic | null;
}

export interface Round {
  id: string;
  /** Null in the request's own process. */
  definitionId: string | null;
  step: string;
  number: number;
  policy: string;
  settings: unknown;
  tally: Tally;
  standing: Standing;
  state: "open" | "accepted" | "rejected" | "cancelled" | "outdated";
  openedAt: Date;
  closedAt: Date | null;
}

export interface Seat {
  id: string;
  roundId: string;
  position: number;
  holder: string | null;
  firstHolder: string | null;
  designated: boolean;
  weight: number;
  veto: boolean;
  addedBy: string | null;
  /** The item that it was made from. `true` stands for the usual one, the text of `firstHolder`. */
  element: StoredValue | true | null;
  /** A seat is `waiting` for its turn when seats vote in order. */
  state: "waiting" | "open" | "approved" | "rejected" | Closure;
}

export interface Variable extends StoredValue {
  instanceId: string;
  scopeId: string;
  name: string;
  live: boolean;
  deleted: boolean;
  createdAt: Date;
}

export type Timeout =
  /** A task listener on `timeout`, by its position among the step's listeners. */
  | { task: string; listener: number }
  /** A step's deadline, or a reminder of it, for all of a token's tasks that are due then. */
  | { due: string; isReminder: boolean };

export type JobBody =
  /** Before an element starts, before its end listeners, and after them. */
  | { kind: "async-before" | "async-leave"; data: Record<string, never> }
  | { kind: "async-after"; data: { flow?: string } }
  /** A component's call to another system, or all those of a transaction. `hops` goes on counting through it. */
  | { kind: "call"; data: { hops?: number; kept?: Kept[] } }
  /** `planned` is when it was first due, which a retry does not move. */
  | {
      kind: "timer" | "start-timer" | "schedule";
      data: { planned: string; cycle?: Cycle; timeout?: Timeout; isLimit?: true };
    }
  /** A signal, or a change that a conditional event must look at, for one subscription. */
  | { kind: "event"; data: { subscription: string; values: NamedValue[]; businessKey?: string | null; hops: number } }
  | { kind: "suspension"; data: { suspended: boolean; includeRequests: boolean } }
  | { kind: "cancel-requests"; data: Record<string, never> };

/** What jobs and external tasks share. */
interface Work {
  id: string;
  definitionId: string;
  /** A 64-bit integer. */
  priority: string;
  createdAt: Date;
  error: string | null;
  errorDetails: string | null;
  failedAt: Date | null;
}

export type Job = Work &
  JobBody & {
    instanceId: string | null;
    tokenId: string | null;
    elementId: string | null;
    dueAt: Date;
    retries: number;
  };

export interface ExternalTask extends Work {
  instanceId: string;
  tokenId: string;
  elementId: string;
  topic: string;
  workerId: string | null;
  lockedUntil: Date | null;
  retries: number | null;
}

/** What a token or a version's start event listens for. A conditional start event's `name` is its own id. */
export interface Subscription {
  id: string;
  instanceId: string | null;
  definitionId: string;
  tokenId: string | null;
  elementId: string;
  kind: "message" | "signal" | "conditional";
  name: string;
  isLocal: boolean;
  createdAt: Date;
}

/** A signal on its way to every other request that listens for it. */
export interface Broadcast {
  name: string;
  /** A version that it starts, in place of reaching listeners. */
  starts?: string;
  values: NamedValue[];
  /** For the requests that it starts. */
  businessKey?: string | null;
  hops: number;
  /** Whether it is left to the worker, instead of being delivered before the call returns. */
  isAsync: boolean;
}

export interface EventRow {
  sequence: number;
  at: Date;
  event: HistoryEvent;
  /** The event as canonical JSON. */
  text: string;
  hash: string;
}

export interface Revision {
  number: number;
  fields: (StoredValue & { name: string; salt: string })[];
}

export interface Participant {
  /** Someone who was `copied`, or mentioned, is a `person` too. */
  kind: "person" | "group" | "copied";
  name: string;
}

/** Everything that one command writes. */
export interface Changes {
  instance: Instance;
  /** With this command the request has every approval, and only waits to be carried out. */
  gotEveryApproval: boolean;
  calledInstances: CalledInstance[];
  tasks: Task[];
  rounds: Round[];
  seats: Seat[];
  variables: Variable[];
  events: EventRow[];
  revisions: Revision[];
  participants: Participant[];
  jobs: Job[];
  externalTasks: ExternalTask[];
  subscriptions: Subscription[];
  broadcasts: Broadcast[];
  componentRuns: ComponentReport[];
  /** The ids of rows to delete. */
  removed: { jobs: string[]; externalTasks: string[]; subscriptions: string[] };
}

type Beginning = Pick<Instance, "id" | "tenant" | "definitionId" | "requester"> & {
  recuseRequester: boolean;
  now: Date;
};

export function newInstance({ id, tenant, definitionId, requester, recuseRequester, now }: Beginning): Instance {
  return {
    id,
    tenant,
    definitionId,
    requester,
    recused: recuseRequester ? requester : null,
    businessKey: null,
    status: "running",
    suspended: false,
    startedAt: now,
    endedAt: null,
    state: initialState(),
  };
}

/** A component's run as plain JSON, which is how a job keeps it and how it is written. */
export type ComponentReport = Omit<ComponentRun, "startedAt"> & { startedAt: string };

/** All that came of a component's run or of a commit. It is JSON, and nothing in the request has changed yet. */
export interface CallOutcome {
  report?: ComponentReport;
  script?: StoredScript;
  variables?: NamedValue[];
  failure?: Failure;
  /** Set if a time limit around it ran out: how far below the request's own process that limit is. */
  limit?: number;
  /** The recipients that a mail has reached, also if it failed for others. */
  mailed?: string[];
}

/** Outcomes that must not be made again. */
export interface Kept {
  outcomes: Record<string, CallOutcome>;
  /** Until the commit that they belong to is known to have happened. */
  proof?: Proof;
  /** Set if they are all of the job's transaction: the variables that it began with. */
  seen?: NamedValue[];
  /** The recipients that a mail has reached so far, by the name of its call. */
  mailed?: { call: string; to: string[] };
}

/** What a script asked for, as exact JSON. */
export interface StoredScript {
  writes: (Omit<ScriptOutcome["writes"][number], "value"> & { value?: StoredValue })[];
  starts: { flow: string; variables: NamedValue[] }[];
}
