import type {
  CalledInstance,
  ComponentReport,
  ExternalTask,
  Job,
  Revision,
  Round,
  Seat,
  Subscription,
  Task,
  Variable,
} from "../runtime/records.ts";
import { Table } from "./table.ts";

export const tasks = new Table<Task>(
  "task",
  {
    id: "text",
    instanceId: "text",
    definitionId: "text",
    sequence: "int",
    step: "text",
    name: "text",
    description: "text",
    formKey: "text",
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
    followUpAt: "timestamptz",
    closedAt: "timestamptz",
    actor: "text",
    override: "bool",
    comment: "text",
    kind: "text",
    parentId: "text",
    signs: "text",
    addedBy: "text",
    owner: "text",
    delegation: "text",
    heldFor: "text",
    revision: "int",
    automatic: "text",
  },
  {
    key: "id",
    updates: [
      ...([
        "name",
        "description",
        "priority",
        "dueAt",
        "followUpAt",
        "assignee",
        "candidateUsers",
        "candidateGroups",
      ] as const),
      ...(["state", "closedAt", "actor", "override", "comment", "automatic", "revision"] as const),
      ...(["roundId", "seatId", "owner", "delegation", "heldFor"] as const),
    ],
  },
);

export const rounds = new Table<Round>(
  "round",
  {
    id: "text",
    definitionId: "text",
    step: "text",
    number: "int",
    policy: "text",
    settings: "json",
    tally: "json",
    standing: "json",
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
    weight: "int",
    veto: "bool",
    addedBy: "text",
    element: "jsonb",
    state: "text",
  },
  { key: "id", updates: ["holder", "state"] },
);

export const variables = new Table<Variable>(
  "variable",
  {
    instanceId: "text",
    scopeId: "text",
    name: "text",
    type: "text",
    text: "text",
    declared: "jsonb",
    live: "bool",
    deleted: "bool",
    createdAt: "timestamptz",
  },
  { key: "root_id, scope_id, name", updates: ["type", "text", "declared", "live", "deleted"] },
);

const work = {
  id: "text",
  instanceId: "text",
  definitionId: "text",
  tokenId: "text",
  elementId: "text",
  priority: "int8",
  createdAt: "timestamptz",
  retries: "int",
  error: "text",
  errorDetails: "text",
  failedAt: "timestamptz",
};

export const jobs = new Table<Job>("job", { ...work, kind: "text", data: "jsonb", dueAt: "timestamptz" });

export const externalTasks = new Table<ExternalTask>(
  "external_task",
  { ...work, topic: "text", workerId: "text", lockedUntil: "timestamptz" },
  { key: "id", updates: ["priority", "workerId", "lockedUntil", "retries", "error", "errorDetails", "failedAt"] },
);

export const calledInstances = new Table<CalledInstance>(
  "called_instance",
  {
    id: "text",
    parentId: "text",
    definitionId: "text",
    businessKey: "text",
    status: "text",
    startedAt: "timestamptz",
    endedAt: "timestamptz",
  },
  { key: "id", updates: ["status", "endedAt"] },
);

export const subscriptions = new Table<Subscription>("subscription", {
  id: "text",
  instanceId: "text",
  definitionId: "text",
  tokenId: "text",
  elementId: "text",
  kind: "text",
  name: "text",
  isLocal: "bool",
  createdAt: "timestamptz",
});

export const revisions = new Table<Revision>("revision", { number: "int", fields: "jsonb" });

/** A write that an earlier attempt committed is reported again by the attempt that applies it. */
export const componentRuns = new Table<ComponentReport>(
  "component_run",
  {
    id: "text",
    instanceId: "text",
    definitionId: "text",
    elementId: "text",
    tokenId: "text",
    type: "text",
    status: "text",
    startedAt: "timestamptz",
    durationMs: "int",
    inputs: "jsonb",
    outputs: "jsonb",
    error: "jsonb",
  },
  { key: "id", updates: ["instanceId", "tokenId"] },
);
