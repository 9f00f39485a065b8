import type { Expression } from "../expressions/expression.ts";
import { toLong, toText } from "../expressions/operand.ts";
import { isApproval, type UserTask } from "../model/graph.ts";
import { isRefusal } from "../refusal.ts";
import { beginRound, planLeave, recordVerdict } from "../runtime/lifecycle.ts";
import { fireTaskListeners } from "../runtime/listeners.ts";
import { namesFrom, toPerson } from "../runtime/people.ts";
import type { Closure, Seat, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { toDate } from "../time/calendar.ts";
import { typed } from "../variables/value.ts";

const defaultPriority = 50;

/** A user task with no policy. */
export async function enterUserTask(run: Run, token: Token, step: UserTask): Promise<void> {
  const scope = new Scope(run, token);
  if (step.outcome && !token.index) beginRound(run, step.id);
  const assignee = step.assignee ? scope.read(step.assignee, step, toPerson) : null;
  await openTask(scope, token, { assignee, offered: true });
}

export async function completeUserTask(scope: Scope, token: Token, task: Task, isAnswered: boolean): Promise<void> {
  const { run } = scope;
  const step = run.userTask(task.step);
  if (step.outcome && (task.state === "approved" || task.state === "rejected")) {
    const { variable, [task.state]: answer } = step.outcome;
    // An answer that came as a variable keeps the type that it came in.
    if (!isAnswered) scope.set(variable, typed(variable, answer));
    recordVerdict(run, step.id, task.state === "approved" ? "accepted" : "rejected");
  }
  await fireTaskListeners(scope, step, { event: "complete", task });
  await fireTaskListeners(scope, step, { event: "delete", task });
  planLeave(run, token);
}

interface Opening {
  assignee: string | null;
  /** Whether the model's candidates may claim it. */
  offered: boolean;
  seat?: Seat;
}

export async function openTask(scope: Scope, token: Token, { assignee, offered, seat }: Opening): Promise<void> {
  const { run } = scope;
  const { now, newId } = run.ports;
  const step = run.userTask(token.elementId);
  const dateOf = (expression: Expression | undefined) =>
    expression ? scope.read(expression, step, (value) => (value === null ? null : toDate(value, run.ports))) : null;
  const task = run.ledger.tasks.add({
    id: newId(),
    ...scope.instance,
    sequence: 0,
    step: step.id,
    name: textOf(scope, step, step.title) ?? step.name ?? step.id,
    description: textOf(scope, step, step.description) ?? step.documentation ?? null,
    formKey: textOf(scope, step, step.formKey) ?? null,
    isApproval: isApproval(step),
    tokenId: token.id,
    roundId: seat?.roundId ?? null,
    seatId: seat?.id ?? null,
    assignee,
    candidateUsers: offered ? namesFrom(scope, step.candidateUsers, step) : [],
    candidateGroups: offered ? namesFrom(scope, step.candidateGroups, step) : [],
    priority: step.priority
      ? scope.read(step.priority, step, (value) => Number(BigInt.asIntN(32, toLong(value))))
      : defaultPriority,
    state: "open",
    openedAt: now,
    dueAt: dateOf(step.dueDate),
    followUpAt: dateOf(step.followUpDate),
    closedAt: null,
    actor: null,
    override: false,
    comment: null,
  });

  const assignedFirst = run.model.dialect.assignmentBeforeCreate && task.assignee !== null;
  if (assignedFirst) await fireTaskListeners(scope, step, { event: "assignment", task });
  const announced = assignedFirst ? task.assignee : null;
  await fireTaskListeners(scope, step, { event: "create", task });
  if (task.assignee !== announced) await fireTaskListeners(scope, step, { event: "assignment", task });
  await confirmHolder(run, task);
  task.sequence = run.record({
    type: "task-opened",
    element: step.id,
    task: task.id,
    seat: task.seatId,
    assignee: task.assignee,
  });
}

export async function assignTask(scope: Scope, task: Task, assignee: string | null): Promise<void> {
  const { run } = scope;
  run.ledger.tasks.update(task, { assignee });
  await fireTaskListeners(scope, run.userTask(task.step), { event: "assignment", task });
  await confirmHolder(run, task);
}

/**
 * Every way of giving a task to someone ends here, listeners included. A recused requester, or someone who already has
 * a seat in the round, does not get it: it then needs an owner.
 */
export async function confirmHolder({ ledger, instance }: Run, task: Task): Promise<void> {
  if (task.isApproval && task.assignee === instance.recused) task.assignee = null;
  const seat = task.seatId ? ledger.seats.get(task.seatId) : undefined;
  if (seat && seat.holder !== task.assignee) {
    if (task.assignee !== null && (await ledger.seatWith(seat.roundId, { holder: task.assignee })))
      task.assignee = null;
    ledger.seats.update(seat, { holder: task.assignee });
  }
  ledger.admit("person", task.assignee, ...task.candidateUsers);
  ledger.admit("group", ...task.candidateGroups);
}

/** Closes a task that nobody acted on. */
export async function closeTask(scope: Scope, task: Task, state: Closure): Promise<void> {
  const { run } = scope;
  run.ledger.tasks.update(task, { state, closedAt: run.ports.now });
  run.record({ type: "task-closed", element: task.step, task: task.id, state });
  await fireTaskListeners(scope, run.userTask(task.step), { event: "delete", task });
}

/** Text that cannot be evaluated stays as written, as in Flowable. */
function textOf(scope: Scope, step: UserTask, expression: Expression | undefined): string | undefined {
  try {
    return expression && scope.read(expression, step, toText);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return expression?.source;
  }
}
