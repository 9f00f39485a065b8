import { Refusal } from "../base/refusal.ts";
import { decode } from "../base/stored-value.ts";
import type { UserTask } from "../model/graph.ts";
import { isWideInstance } from "../runtime/alike.ts";
import { holderOf, isPending } from "../runtime/ledger.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { namedAt } from "./later-steps.ts";
import { successorAt } from "./successors.ts";

// Nobody has two says at one step: not through a second seat, as an added signer, or by a task that is moved to them.

/** The loop that a task is an instance of, if it goes over people. That is a countersign even with no policy. */

export function loopOverPeople(run: Run, task: Task): Token | undefined {
  const token = run.tokens.get(task.tokenId);
  const isInstance = token.index !== undefined && task.kind !== "subtask";
  return isInstance && loopsOverPeople(run.stepOf(task)) ? run.tokens.parentOf(token) : undefined;
}

export const loopsOverPeople = ({ assignee, multiInstance }: UserTask) =>
  assignee?.syntax.kind === "name" && assignee.syntax.name === multiInstance?.elementVariable;

/** A finished instance leaves no token by which to find its task. Only in a wide loop does the task itself name its loop. */
export function notePlainVoter(run: Run, task: Task): void {
  const loop = loopOverPeople(run, task)?.loop;
  if (loop && task.assignee !== null && !isWideInstance(task.tokenId))
    loop.voters = [...(loop.voters ?? []), task.assignee];
}

const decisions: Task["state"][] = ["approved", "rejected", "completed"];

/** Whether someone has decided, holds or is still to get another task of the loop. Its own list may name them twice. */
export async function hasPlainPart(run: Run, task: Task, person: string): Promise<boolean> {
  const whole = loopOverPeople(run, task);
  if (!whole?.loop) return hasOtherTurn(run, task, person);
  if (await isYetToBeAsked(run, whole, person)) return true;
  if (isWideInstance(task.tokenId))
    return (await run.ledger.tasksInLoop(whole.id, person)).some(
      (other) =>
        other.kind !== "subtask" &&
        holderOf(other) === person &&
        (isPending(other) ? other.id !== task.id : decisions.includes(other.state)),
    );
  const { voters = [], items = [], started } = whole.loop;
  if (voters.includes(person) || items.slice(started).some((item) => String(decode(item).value) === person))
    return true;
  return (await run.ledger.openTasks()).some(
    (other) =>
      other.id !== task.id &&
      other.kind !== "subtask" &&
      run.tokens.find(other.tokenId)?.parentId === whole.id &&
      holderOf(other) === person,
  );
}

/** The variable by which a subprocess that runs once for each of several people gives a step to its person. */
function turnVariableOf({ assignee, parent }: UserTask): string | undefined {
  const name = assignee?.syntax.kind === "name" ? assignee.syntax.name : undefined;
  for (let around = parent; around; around = around.parent)
    if (name && around.multiInstance?.elementVariable === name) return name;
  return undefined;
}

/** Whether such a subprocess asks someone at this step in another of its runs. */
async function hasOtherTurn(run: Run, task: Task, person: string): Promise<boolean> {
  const step = run.stepOf(task);
  const variable = task.kind === "step" && turnVariableOf(step);
  if (!variable) return false;
  const token = run.tokens.get(task.tokenId);
  const scope = new Scope(run, token);
  const own = String(scope.get(variable)?.value);
  if (person === own) return false;
  const others = namedAt(run.modelOf(token), step, [scope]).filter((each) => each !== own);
  if (others.some((each) => each === person || successorAt(run, task, each) === person)) return true;
  // Someone from outside the list may have been given a turn, and may have used it.
  for (const { step: id, token: visit, undone } of run.instance.state.steps) {
    if (id !== task.step || !visit || visit === task.tokenId || undone) continue;
    const tasks = await run.ledger.tasksAt(visit);
    const isTurn = (other: Task) =>
      other.kind === "step" &&
      other.instanceId === task.instanceId &&
      (isPending(other) || decisions.includes(other.state));
    if (tasks.some((other) => isTurn(other) && holderOf(other) === person)) return true;
  }
  return false;
}

/** A parallel loop makes all its instances first. Their tasks open one by one, and a rule acts on each as it does. */
async function isYetToBeAsked(run: Run, whole: Token, person: string): Promise<boolean> {
  const unopened = run.tokens.childrenOf(whole).filter(({ index, entered }) => index !== undefined && !entered);
  const name = run.nodeOf(whole).multiInstance?.elementVariable;
  if (!name || !unopened.length) return false;
  await run.wake();
  return unopened.some((instance) => String(new Scope(run, instance).getLocal(name)?.value) === person);
}

/** Whether someone has a seat in the task's round, or signs beside it. */
export async function hasPart(run: Run, task: Task, person: string): Promise<boolean> {
  return task.kind !== "subtask" && hasPartAt(run, task, person);
}

/** The same for any visit to a step. `id` is a task that does not count. */
export async function hasPartAt(run: Run, at: Pick<Task, "tokenId" | "roundId"> & { id?: string }, person: string) {
  if (at.roundId && (await run.ledger.seatWith(at.roundId, { holder: person }))) return true;
  if (!run.tokens.get(at.tokenId).hasExtras) return false;
  const counts = ({ id, kind, roundId, seatId, state }: Task) =>
    id !== at.id &&
    kind !== "subtask" &&
    roundId === at.roundId &&
    seatId === null &&
    state !== "removed" &&
    state !== "outdated";
  return (await run.ledger.tasksAt(at.tokenId)).some((each) => counts(each) && holderOf(each) === person);
}

export const alreadySeated = (person: string) =>
  new Refusal("already-seated", `${person} already has a seat in this round, and nobody votes twice.`, { person });
