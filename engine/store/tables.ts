import type { EventRow, Participant, Revision, Round, Seat, Task, Variable } from "../runtime/records.ts";
import { Table } from "./table.ts";

export const tasks = new Table<Task>(
  "task",
  {
    id: "text",
    sequence: "int",
    step: "text",
    name: "text",
    isApproval: "bool",
    tokenId: "text",
    roundId: "text",
    seatId: "text",
    assignee: "text",
    candidateUsers: "text[]",
    candidateGroups: "text[]",
    priority: "int",
    state: "text",
    openedAt: "timestamptz",
    dueAt: "timestamptz",
    closedAt: "timestamptz",
    actor: "text",
    override: "bool",
    comment: "text",
  },
  {
    key: "id",
    updates: ["assignee", "candidateUsers", "candidateGroups", "state", "closedAt", "actor", "override", "comment"],
  },
);

export const rounds = new Table<Round>(
  "round",
  {
    id: "text",
    step: "text",
    number: "int",
    policy: "text",
    settings: "jsonb",
    tally: "jsonb",
    standing: "jsonb",
    state: "text",
    openedAt: "timestamptz",
    closedAt: "timestamptz",
  },
  { key: "id", updates: ["tally", "standing", "state", "closedAt"] },
);

export const seats = new Table<Seat>(
  "seat",
  {
    id: "text",
    roundId: "text",
    position: "int",
    holder: "text",
    firstHolder: "text",
    designated: "bool",
    element: "jsonb",
    state: "text",
  },
  { key: "id", updates: ["holder", "state"] },
);

export const variables = new Table<Variable>(
  "variable",
  { scopeId: "text", name: "text", type: "text", text: "text", live: "bool" },
  { key: "root_id, scope_id, name", updates: ["type", "text", "live"] },
);

export const events = new Table<EventRow>("event", { sequence: "int", type: "text", at: "timestamptz", text: "text" });

export const revisions = new Table<Revision>("revision", { number: "int", fields: "jsonb" });

export const participants = new Table<Participant>(
  "participant",
  { kind: "text", name: "text" },
  { key: "root_id, kind, name", updates: "ignore" },
);
