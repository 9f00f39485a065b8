import type { Expression } from "../expressions/expression.ts";
import { toLong, toText } from "../expressions/operand.ts";
import { isApproval, type UserTask } from "../model/graph.ts";
import { isRefusal } from "../refusal.ts";
import { carry } from "../runtime/carried.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import { fireTaskListeners } from "../runtime/listeners.ts";
import { toName } from "../runtime/parameters.ts";
import { namesFrom, toPerson } from "../runtime/people.ts";
import type { Closure, Seat, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { recordVerdict, roundAt } from "../runtime/steps.ts";
import { toDate } from "../time/calendar.ts";
import { typed } from "../variables/value.ts";
import { armTimeouts } from "./task-timeouts.ts";

const defaultPriority = 50;

/** A user task with no policy. */
export async function enterUserTask(run: Run, token: Token, step: UserTask): Promise<void> {
  const scope = new Scope(run, token);
  if (step.outcome) roundAt(run, token);
  const assignee = step.assignee ? scope.read(step.assignee, step, toPerson) : null;
  await openTask(scope, token, { assignee, offered: true });
}

export async function completeUserTask(scope: Scope, token: Token, task: Task, isAnswered: boolean): Promise<void> {
  const { run } = scope;
  const step = run.stepOf(task);
  if (step.outcome && (task.state === "approved" || task.state === "rejected")) {
    const { variable, [task.state]: answer } = step.outcome;
    // An answer that came as a variable keeps the type that it came in.
    if (!isAnswered) scope.set(variable, typed(variable, answer));
    const round = recordVerdict(run, token, task.state === "approved" ? "accepted" : "rejected");
    const value = scope.get(variable);
    if (task.state === "rejected" && value && scope.isShared(variable)) carry(token, round, variable, value);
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
  const step = run.stepOf({ ...scope.instance, step: token.elementId });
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

  if (step.idVariable) scope.set(scope.read(step.idVariable, step, toName), { type: "String", value: task.id });
  const assignedFirst = run.modelOf(token).dialect.assignmentBeforeCreate && task.assignee !== null;
  if (assignedFirst) await fireTaskListeners(scope, step, { event: "assignment", task });
  const announced = assignedFirst ? task.assignee : null;
  await fireTaskListeners(scope, step, { event: "create", task });
  if (task.assignee !== announced) await fireTaskListeners(scope, step, { event: "assignment", task });
  await confirmHolder(run, task);
  task.sequence = run.record(
    {
      type: "task-opened",
      element: step.id,
      task: task.id,
      seat: task.seatId,
      assignee: task.assignee,
    },
    task,
  );
  armTimeouts(scope, task);
}

export async function assignTask(scope: Scope, task: Task, assignee: string | null): Promise<void> {
  const { run } = scope;
  await changeTask(scope, task, async () => {
    run.ledger.tasks.update(task, { assignee });
    await fireTaskListeners(scope, run.stepOf(task), { event: "update", task });
  });
}

/** For whatever may change who holds an open task. */
export async function changeTask(scope: Scope, task: Task, change: () => Promise<void>): Promise<void> {
  const before = task.assignee;
  await change();
  if (task.assignee !== before) await fireTaskListeners(scope, scope.run.stepOf(task), { event: "assignment", task });
  await confirmHolder(scope.run, task);
}

/**
 * Every way of giving a task to someone ends here, listeners included. A recused requester, or someone who already has
 * a seat in the round, does not get it: it then needs an owner.
 */
async function confirmHolder({ ledger, instance }: Run, task: Task): Promise<void> {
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
  run.record({ type: "task-closed", element: task.step, task: task.id, state }, task);
  await fireTaskListeners(scope, run.stepOf(task), { event: "delete", task });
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
