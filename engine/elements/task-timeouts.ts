import { timerBody } from "../jobs/new-job.ts";
import { notify } from "../runtime/listeners.ts";
import type { Task, Timeout } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { addJob } from "../runtime/waits.ts";
import { reachDeadline } from "../tasks/deadlines.ts";
import { changeTask } from "../tasks/holders.ts";
import { loadSeatOf, scopeOf } from "../tasks/task-states.ts";
import { scheduleOf } from "../time/timer.ts";

// Camunda's task listeners on `timeout`.

export function armTimeouts(scope: Scope, task: Task): void {
  const { run, token } = scope;
  const step = run.stepOf(task);
  for (const [listener, { timer }] of step.taskListeners.entries()) {
    const first = timer && scheduleOf(timer, (expression, convert) => scope.read(expression, step, convert), run.ports);
    if (first) addJob(run, token, step, timerBody("timer", first, { task: task.id, listener }), first.dueAt);
  }
}

/** Returns whether the task was still open. A seat's timers last until its round ends. */
export async function timeOut(run: Run, token: Token, timeout: Timeout): Promise<boolean> {
  if ("due" in timeout) return reachDeadline(run, token, timeout).then(() => false);
  const task = (await run.ledger.openTasks()).find(({ id }) => id === timeout.task);
  const listener = task && run.stepOf(task).taskListeners[timeout.listener];
  if (!task || !listener) return false;
  await loadSeatOf(run, task);
  const scope = scopeOf(run, task);
  const from = task.assignee;
  await changeTask(scope, task, () => notify(scope, run.stepOf(task), listener, "timeout", task));
  if (task.assignee !== from)
    run.record({ type: "task-transferred", element: task.step, task: task.id, from, to: task.assignee }, task);
  return true;
}
