import type { Standing, Tally } from "../countersign/policy.ts";
import type { Cycle } from "../time/schedule.ts";
import type { StoredValue } from "../variables/stored.ts";
import type { State } from "./state.ts";

// The rows of a request, as commands see them. prisma/schema.prisma explains their columns.

export type RequestStatus = "running" | "approved" | "rejected" | "cancelled" | "completed";
export type Decision = "approved" | "rejected" | "completed";
/** How a task or seat closes when nobody acted on it. */
export type Closure = "not-needed" | "cancelled";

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
  state: "open" | Decision | Closure;
  openedAt: Date;
  dueAt: Date | null;
  followUpAt: Date | null;
  closedAt: Date | null;
  actor: string | null;
  override: boolean;
  comment: string | null;
}

export interface Round {
  id: string;
  step: string;
  number: number;
  policy: string;
  settings: unknown;
  tally: Tally;
  standing: Standing;
  state: "open" | "accepted" | "rejected" | "cancelled";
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
  element: StoredValue | null;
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

export type JobBody =
  /** Before an element starts, before its end listeners, and after them. */
  | { kind: "async-before" | "async-leave"; data: Record<string, never> }
  | { kind: "async-after"; data: { flow?: string } }
  | {
      kind: "timer" | "start-timer" /** `planned` is when it was first due, which a retry does not move. */;
      data: { planned: string; cycle?: Cycle };
    }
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

export interface EventRow {
  sequence: number;
  type: string;
  at: Date;
  text: string;
}

export interface Revision {
  number: number;
  fields: (StoredValue & { name: string; salt: string })[];
}

export interface Participant {
  kind: "person" | "group";
  name: string;
}

/** Everything that one command writes. */
export interface Changes {
  instance: Instance;
  tasks: Task[];
  rounds: Round[];
  seats: Seat[];
  variables: Variable[];
  events: EventRow[];
  revisions: Revision[];
  participants: Participant[];
  jobs: Job[];
  externalTasks: ExternalTask[];
  /** The ids of rows to delete. */
  removed: { jobs: string[]; externalTasks: string[] };
}
