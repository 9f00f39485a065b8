import { isRefusal } from "../base/refusal.ts";
import { sizeOf, typed } from "../base/value.ts";
import { toDate } from "../expressions/calendar.ts";
import type { Expression } from "../expressions/expression.ts";
import { toLong, toText } from "../expressions/operand.ts";
import { isRequesters } from "../model/answers.ts";
import { masked } from "../model/derived.ts";
import { isApproval, type UserTask, writtenName } from "../model/graph.ts";
import { hiddenIn } from "../model/sight.ts";
import type { Behaviour } from "../runtime/behaviour.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import { fireTaskListeners } from "../runtime/listeners.ts";
import { toName } from "../runtime/parameters.ts";
import { putVerdict } from "../runtime/path-verdicts.ts";
import { namesFrom, toPerson } from "../runtime/people.ts";
import type { Decision, Seat, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { recordVerdict } from "../runtime/step-verdicts.ts";
import { applyRules } from "./automatic.ts";
import { armDeadline, armTimeouts } from "./deadlines.ts";
import { noteAcceptance } from "./guards.ts";
import { confirmHolder } from "./holders.ts";
import { recusedBy } from "./recusal.ts";
import { enterRound } from "./removals.ts";
import { askKeptSigners } from "./signers.ts";
import { successorAt } from "./successors.ts";
import { announce, closeExtras, closeTask, unacted } from "./task-states.ts";
import { watchRejection } from "./unheeded.ts";

const defaultPriority = 50;

/** A user task with no policy. */
export const userTask: Behaviour<UserTask> = {
  enter: enterUserTask,
  async cancel(run, token, closure) {
    const task = await run.ledger.ownTaskAt(token);
    await closeExtras(run, token, closure);
    if (task) await closeTask(new Scope(run, token), task, closure);
  },
};

async function enterUserTask(run: Run, token: Token, step: UserTask): Promise<void> {
  const scope = new Scope(run, token);
  if (step.outcome) enterRound(run, token);
  const assignee = step.assignee ? scope.read(step.assignee, step, toPerson) : null;
  await openTask(scope, token, { assignee, offered: true });
}

/** Who has set a step's outcome variable. An integration gets the peers' results. */
export type Answered = "by-person" | "by-integration";

export async function completeUserTask(
  scope: Scope,
  task: Task,
  decision: Decision,
  answered: Answered | undefined,
): Promise<void> {
  const { run, token } = scope;
  const step = run.stepOf(task);
  if (step.outcome && decision !== "completed") {
    const { variable, [decision]: answer } = step.outcome;
    // An answer that came as a variable keeps the type that it came in.
    if (!answered) scope.set(variable, typed(variable, answer));
    const round = recordVerdict(run, token, decision === "approved" ? "accepted" : "rejected");
    const value = scope.get(variable);
    if (decision === "rejected" && value && scope.isShared(variable)) putVerdict(token, round, variable, value);
    if (answered !== "by-integration") round.byPerson = true;
    if (isRequesters(run.modelOf(token), step) && recusedBy(run, step) !== null) round.isOwn = true;
    if (decision === "rejected") watchRejection(run, token, step, round, answered === "by-integration");
    else if (!round.isOwn) noteAcceptance(scope, step);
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
  kind?: "step" | "resubmit";
}

export async function openTask(
  scope: Scope,
  token: Token,
  { assignee, offered, seat, kind = "step" }: Opening,
): Promise<void> {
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
    name: textOf(scope, step, step.title) ?? writtenName(step) ?? step.id,
    description: textOf(scope, step, step.description) ?? step.documentation ?? null,
    formKey: textOf(scope, step, step.formKey) ?? null,
    isApproval: isApproval(step),
    tokenId: token.id,
    roundId: seat?.roundId ?? null,
    seatId: seat?.id ?? null,
    assignee,
    candidateUsers: offered ? candidatesAt(scope, step) : [],
    candidateGroups: offered ? namesFrom(scope, step.candidateGroups, step) : [],
    priority: step.priority
      ? scope.read(step.priority, step, (value) => Number(BigInt.asIntN(32, toLong(value))))
      : defaultPriority,
    state: "open",
    openedAt: now,
    dueAt: dateOf(step.dueDate),
    followUpAt: dateOf(step.followUpDate),
    kind,
    revision: run.instance.state.revision,
    ...unacted,
  });
  // Each seat's task stores them again.
  run.allowance.spend(sizeOf(task.name) + sizeOf(task.description));

  if (step.idVariable) scope.set(scope.read(step.idVariable, step, toName), { type: "String", value: task.id });
  const assignedFirst = run.modelOf(token).dialect.assignmentBeforeCreate && task.assignee !== null;
  if (assignedFirst) await fireTaskListeners(scope, step, { event: "assignment", task });
  const announced = assignedFirst ? task.assignee : null;
  await fireTaskListeners(scope, step, { event: "create", task });
  if (task.assignee !== announced) await fireTaskListeners(scope, step, { event: "assignment", task });
  const named = task.assignee;
  await confirmHolder(run, task);
  announce(run, task);
  await armDeadline(run, task);
  armTimeouts(scope, task);
  if (seat) await askKeptSigners(run, task, seat);
  if (kind === "step")
    await applyRules(run, task, named !== null && named === run.instance.requester && task.assignee === null);
}

export function candidatesAt(scope: Scope, step: UserTask): string[] {
  const place = { ...scope.instance, step: step.id };
  return [...new Set(namesFrom(scope, step.candidateUsers, step).map((id) => successorAt(scope.run, place, id)))];
}

/**
 * Text that cannot be evaluated stays as written, as in Flowable. Everyone in a request reads its tasks' names, so they
 * quote no field that any step hides.
 */
function textOf(scope: Scope, step: UserTask, expression: Expression | undefined): string | undefined {
  try {
    return expression && scope.read(masked(expression, hiddenIn(scope.run.models)), step, toText);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return expression?.source;
  }
}
