import { later } from "../base/clock.ts";
import { afterWorkingDays, toDate } from "../expressions/calendar.ts";
import type { Operand } from "../expressions/operand.ts";
import { scheduleOf } from "../model/timer.ts";
import { holderOf } from "../runtime/ledger.ts";
import { notify } from "../runtime/listeners.ts";
import { timerBody } from "../runtime/new-job.ts";
import type { Task, Timeout } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { addJob } from "../runtime/waits.ts";
import { decideByRule } from "./automatic.ts";
import { changeTask, passOn } from "./holders.ts";
import { hasOwner, ifAllowed } from "./rights.ts";
import { loadSeatOf, scopeOf } from "./task-states.ts";

const hourMs = 3_600_000;

/** The tasks of a token that are due together share their timers, so a large round has no more than a small one. */
export async function armDeadline(run: Run, task: Task): Promise<void> {
  const step = run.stepOf(task);
  const { deadline } = step.settings;
  if (!deadline || task.kind === "subtask") return;
  const { ports } = run;
  const { due } = deadline;
  const dueAt =
    "hours" in due
      ? later(ports.now, Math.ceil(due.hours * hourMs))
      : afterWorkingDays(due.workingDays, ports, await ports.calendar());
  run.ledger.tasks.update(task, { dueAt });
  const token = run.tokens.get(task.tokenId);
  const name = dueAt.toISOString();
  if (token.waits?.some((wait) => wait.name === name)) return;
  const reminders = [...new Set(deadline.reminders)]
    .map((hours) => later(dueAt, -hours * hourMs))
    .filter((at) => at > ports.now && at < dueAt);
  for (const at of [...reminders, dueAt]) {
    addJob(run, token, step, timerBody("timer", { dueAt: at }, { due: name, isReminder: at !== dueAt }), at);
  }
  Object.assign(token.waits?.at(-1) ?? {}, { name });
}

/**
 * For a task that has just gone to someone else. If it is overdue, they get the step's whole time. A due date that the
 * model gives is worked out again, so a span starts anew and a fixed day stays missed.
 */
export async function renewIfOverdue(run: Run, task: Task): Promise<void> {
  const { now } = run.ports;
  if (!task.dueAt || task.dueAt > now || task.kind === "subtask") return;
  const step = run.stepOf(task);
  const { dueDate, settings } = step;
  if (settings.deadline) return armDeadline(run, task);
  const asDate = (value: Operand) => (value === null ? null : toDate(value, run.ports));
  const dueAt = dueDate && (await ifAllowed(() => scopeOf(run, task).read(dueDate, step, asDate)))?.answer;
  if (dueAt && dueAt > now) run.ledger.tasks.update(task, { dueAt });
}

export async function reachDeadline(run: Run, token: Token, { due, isReminder }: { due: string; isReminder: boolean }) {
  const tasks = (await run.ledger.openTasks()).filter(
    ({ tokenId, dueAt }) => tokenId === token.id && dueAt?.toISOString() === due,
  );
  for (const task of tasks) {
    // An automatic vote may have decided the step.
    if (task.state !== "open") continue;
    run.record(
      {
        type: isReminder ? "deadline-near" : "deadline-passed",
        element: task.step,
        task: task.id,
        assignee: task.assignee,
      },
      task,
    );
    if (!isReminder) await act(run, task);
  }
}

async function act(run: Run, task: Task): Promise<void> {
  const whenDue = run.stepOf(task).settings.deadline?.whenDue;
  const holder = holderOf(task);
  await loadSeatOf(run, task);
  if (whenDue?.kind === "reassign") {
    if (await passOn(run, task, [whenDue.to], "deadline", { byAdmin: true })) await armDeadline(run, task);
  } else if (whenDue?.kind === "escalate" && holder !== null) {
    // The manager gets as long again, and then it goes up once more.
    if (await passOn(run, task, [await run.ports.managerOf(holder)], "deadline")) await armDeadline(run, task);
  } else if (whenDue?.kind === "approve") {
    // A task that needs an owner has had nobody to overlook it, so it never passes.
    if (await hasOwner(run, task)) await decideByRule(run, task, "approved", "deadline");
  } else if (whenDue?.kind === "reject") await decideByRule(run, task, "rejected", "deadline");
}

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
