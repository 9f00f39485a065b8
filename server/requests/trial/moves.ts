import { z } from "zod";
import { Refusal } from "../../../engine/base/refusal.ts";
import { typedEntries } from "../../../engine/base/value.ts";
import type { Actor, Run, Task } from "../../../engine/host.ts";
import { continueFrom, decide, deliver, planLeave, Scope, submit, throwError } from "../../../engine/host.ts";
import { reference, values } from "../../platform/input.ts";
import type { Walk } from "./walk.ts";

export const moveSchema = z.union([
  z.strictObject({ task: reference, action: z.enum(["approve", "reject", "complete"]), variables: values.optional() }),
  /** A timer falls due, an event arrives, or outside work ends: with these values, or with a BPMN error. */
  z.strictObject({ wait: reference, variables: values.optional(), error: reference.optional() }),
]);
export type Move = z.input<typeof moveSchema>;

/** Decides for a task that nobody could take. No id holds a comma. */
export const someone = ",someone";

/** A job's id is random, so a wait is known by its place. */
export const waitsIn = ({ tokens }: Run) =>
  [tokens.root, ...tokens.all()].flatMap((holder) =>
    (holder.waits ?? []).map((wait, index) => ({ key: `${holder.id}/${index}`, holder, wait })),
  );

const gone = () => new Refusal("task-closed", "The trial no longer waits for this. Start it again.");

export async function makeMove(walk: Walk, move: z.output<typeof moveSchema>): Promise<void> {
  if ("task" in move) {
    const task = walk.run.ledger.tasks.where(({ id }) => id === move.task)[0];
    if (!task) throw gone();
    const actor = await actorFor(walk.run, task);
    return walk.perform(actor.id, (run) =>
      decide(run, task, { actor, action: move.action, form: move.variables ?? {} }, true),
    );
  }
  const { wait, holder } = waitsIn(walk.run).find(({ key }) => key === move.wait) ?? {};
  if (!holder || !wait) throw gone();
  const timer = walk.jobs.get(wait.id);
  if (timer && timer.dueAt > walk.now) walk.now = timer.dueAt;
  if (timer) return walk.perform(null, (run) => continueFrom(run, timer));
  return walk.perform(null, async (run) => {
    const token = run.tokens.get(holder.id);
    const given = typedEntries(move.variables ?? {});
    if (wait.kind !== "external-task") return deliver(run, token, wait, given);
    if (move.error) return throwError(run, token, { code: move.error, values: given });
    submit(new Scope(run, token), given);
    planLeave(run, token);
  });
}

/** Its holder, or else the first of its candidates who could claim it. */
async function actorFor(run: Run, task: Task): Promise<Actor> {
  if (task.assignee !== null) return { id: task.assignee };
  const members = await Promise.all(task.candidateGroups.map((group) => run.ports.membersOf(group)));
  const seated = run.ledger.seats.where(({ roundId }) => roundId === task.roundId).map(({ holder }) => holder);
  const barred = [...seated, task.isApproval ? run.instance.requester : null];
  const id = [...task.candidateUsers, ...members.flat()].find((person) => !barred.includes(person));
  return id ? { id, groups: task.candidateGroups } : { id: someone, mayOverride: true };
}
