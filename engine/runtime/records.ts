import type { Standing, Tally } from "../countersign/policy.ts";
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
  status: RequestStatus;
  startedAt: Date;
  endedAt: Date | null;
  state: State;
}

export interface Task {
  id: string;
  sequence: number;
  step: string;
  name: string;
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
  scopeId: string;
  name: string;
  live: boolean;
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
}
