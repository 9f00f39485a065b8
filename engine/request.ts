import type { RequestStatus, Task } from "./runtime/records.ts";
import type { Run } from "./runtime/run.ts";
import type { ValueMap } from "./variables/value.ts";

export interface TaskSummary {
  id: string;
  step: string;
  name: string;
  assignee: string | null;
  state: Task["state"];
}

export interface Request {
  id: string;
  status: RequestStatus;
  suspended: boolean;
  businessKey: string | null;
  revision: number;
  variables: ValueMap;
  /** Every task that it has had, oldest first. */
  tasks: TaskSummary[];
}

export interface TaskResult extends TaskSummary {
  requestId: string;
  requestStatus: RequestStatus;
}

const summaryOf = ({ id, step, name, assignee, state }: Task): TaskSummary => ({ id, step, name, assignee, state });

export function requestOf({ instance, variables }: Run, tasks: Task[]): Request {
  const { id, status, suspended, businessKey, state } = instance;
  const entries = variables.namesIn(id).map((name) => [name, variables.get(id, name)?.value ?? null]);
  return {
    id,
    status,
    suspended,
    businessKey,
    revision: state.revision,
    variables: Object.fromEntries(entries),
    tasks: tasks.map(summaryOf),
  };
}

export function taskResultOf({ instance }: Run, task: Task): TaskResult {
  return { ...summaryOf(task), requestId: instance.id, requestStatus: instance.status };
}
