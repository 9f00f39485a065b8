import { decode } from "../base/stored-value.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";

// A multi-instance task over people is a countersign even with no policy. Its own list may name someone twice, but
// moving tasks about must not give anyone a second say.

export function loopOverPeople(run: Run, task: Task): Token | undefined {
  const token = run.tokens.get(task.tokenId);
  const { assignee, multiInstance } = run.stepOf(task);
  const isOverPeople = assignee?.syntax.kind === "name" && assignee.syntax.name === multiInstance?.elementVariable;
  return token.index !== undefined && isOverPeople && task.kind !== "subtask" ? run.tokens.parentOf(token) : undefined;
}

/** A finished instance leaves no token by which to find its task. */
export function notePlainVoter(run: Run, task: Task): void {
  const loop = loopOverPeople(run, task)?.loop;
  if (loop && task.assignee !== null) loop.voters = [...(loop.voters ?? []), task.assignee];
}

/** Whether someone has decided, holds or is still to get another task of this task's loop. */
export async function hasPlainPart(run: Run, task: Task, person: string): Promise<boolean> {
  const whole = loopOverPeople(run, task);
  if (!whole?.loop) return false;
  const { voters = [], items = [], started } = whole.loop;
  if (voters.includes(person) || items.slice(started).some((item) => String(decode(item).value) === person))
    return true;
  return (await run.ledger.openTasks()).some(
    ({ id, kind, tokenId, assignee, owner, delegation }) =>
      id !== task.id &&
      kind !== "subtask" &&
      run.tokens.find(tokenId)?.parentId === whole.id &&
      (delegation === "pending" ? owner : assignee) === person,
  );
}
