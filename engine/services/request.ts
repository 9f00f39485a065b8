import type { ValueMap } from "../base/value.ts";
import type { ProcessModel } from "../model/graph.ts";
import type { Instance, RequestStatus, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";

/** A request that is back with its requester still runs, so `returned` is not stored as a status. */
export type Status = RequestStatus | "returned";

export const statusOf = ({ status, state }: Instance): Status =>
  status === "running" && state.returned?.to === "requester" ? "returned" : status;

export interface TaskSummary {
  id: string;
  step: string;
  name: string;
  assignee: string | null;
  state: Task["state"];
  kind: Task["kind"];
}

export interface Request {
  id: string;
  status: Status;
  suspended: boolean;
  businessKey: string | null;
  revision: number;
  variables: ValueMap;
  /** Every task that it has had, oldest first. */
  tasks: TaskSummary[];
}

export interface TaskResult extends TaskSummary {
  requestId: string;
  requestStatus: Status;
}

export const taskSummaryOf = ({ id, step, name, assignee, state, kind }: Task): TaskSummary => ({
  id,
  step,
  name,
  assignee,
  state,
  kind,
});

export function requestOf({ instance, variables }: Run, tasks: Task[]): Request {
  const { id, suspended, businessKey, state } = instance;
  const entries = variables.namesIn(id).map((name) => [name, variables.get(id, name)?.value ?? null]);
  return {
    id,
    status: statusOf(instance),
    suspended,
    businessKey,
    revision: state.revision,
    variables: Object.fromEntries(entries),
    tasks: tasks.map(taskSummaryOf),
  };
}

/** What a host needs to decide how much of a new request its requester gets back. */
export interface Started {
  /** By version, the request's own first. */
  models: Map<string, ProcessModel>;
  startedWith: string[];
  tasks: Task[];
}

export function startedOf(run: Run): Started {
  const { instance, ledger } = run;
  const versions = [instance, ...ledger.calledInstances.values()].map(({ definitionId }) => definitionId);
  return {
    models: new Map(versions.map((id) => [id, run.modelWith(id)])),
    startedWith: instance.state.facts ?? [],
    tasks: [...ledger.tasks.changed],
  };
}

export function taskResultOf({ instance }: Run, task: Task): TaskResult {
  return { ...taskSummaryOf(task), requestId: instance.id, requestStatus: statusOf(instance) };
}
