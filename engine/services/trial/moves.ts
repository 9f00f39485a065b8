import type { Actor } from "../../approvals/actor.ts";
import { firstToClaim } from "../../approvals/rights.ts";
import { Refusal } from "../../base/refusal.ts";
import type { ValueMap } from "../../base/value.ts";
import { typedEntries } from "../../base/value.ts";
import { continueFrom } from "../../commands/continue-job.ts";
import type { Deciding } from "../../commands/decide.ts";
import { decide } from "../../commands/decide.ts";
import { type FlowNode, handlersOf, implementationOf, triggerOf } from "../../model/graph.ts";
import { deliver } from "../../runtime/catching.ts";
import { throwError } from "../../runtime/faults.ts";
import { planLeave } from "../../runtime/lifecycle.ts";
import type { Task, Timeout } from "../../runtime/records.ts";
import type { Run } from "../../runtime/run.ts";
import { Scope } from "../../runtime/scope.ts";
import { submit } from "../../runtime/submit.ts";
import { sampled } from "./disarm.ts";
import type { Trial } from "./trial.ts";

export type TrialMove =
  | { task: string; action: Deciding["action"]; variables?: ValueMap }
  /** A timer falls due, an event arrives, or outside work ends: with these values, or with a BPMN error. */
  | { wait: string; variables?: ValueMap; error?: string };

/** Decides for a task that nobody could take. No id holds a comma. */
export const someone = ",someone";

/** A job's id is random, so a wait is known by its place. */
const waitsIn = ({ tokens }: Run) =>
  [tokens.root, ...tokens.all()].flatMap((holder) =>
    (holder.waits ?? []).map((wait, index) => ({ key: `${holder.id}/${index}`, holder, wait })),
  );

const gone = () => new Refusal("task-closed", "The trial no longer waits for this. Start it again.");

export async function makeMove(trial: Trial, move: TrialMove): Promise<void> {
  if ("task" in move) {
    const task = trial.run.ledger.tasks.where(({ id }) => id === move.task)[0];
    if (!task) throw gone();
    const actor = await actorFor(trial.run, task);
    return trial.perform(actor.id, (run) =>
      decide(run, task, { actor, action: move.action, form: move.variables ?? {} }),
    );
  }
  const { wait, holder } = waitsIn(trial.run).find(({ key }) => key === move.wait) ?? {};
  if (!holder || !wait) throw gone();
  const timer = trial.jobs.get(wait.id);
  if (timer && timer.dueAt > trial.now) trial.now = timer.dueAt;
  if (timer) return trial.perform(null, (run) => continueFrom(run, timer));
  return trial.perform(null, async (run) => {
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
  const id = await firstToClaim(run, task);
  return id ? { id, groups: task.candidateGroups } : { id: someone, mayOverride: true };
}

/** Of the timers only the next is offered, since none can fall due before it. */
export function waitsOf({ run, jobs, now }: Trial, most: number) {
  const [next] = [...jobs.values()].sort((a, b) => +a.dueAt - +b.dueAt);
  const viewOf = ({ key, holder, wait: { id, kind, elementId, name } }: ReturnType<typeof waitsIn>[number]) => {
    const node = run.nodeOf(holder, elementId);
    const work = implementationOf(node);
    const timeout = id === next?.id && next.kind === "timer" ? next.data.timeout : undefined;
    const scopes = run.tokens.lineOf(holder);
    const catches = scopes
      .flatMap((token): FlowNode[] => (token.process ? handlersOf(run.modelOf(token)) : run.nodeOf(token).boundaries))
      .flatMap((event) => {
        const trigger = triggerOf(event);
        return trigger?.kind === "error" ? (trigger.code ?? "error") : [];
      });
    return {
      id: key,
      kind: timeout ? timeoutKind(timeout) : kind,
      name: node.name ?? (kind === "timer" ? undefined : (name ?? node.id)),
      dueInMs: id === next?.id ? Math.max(0, +next.dueAt - +now) : undefined,
      /** The variables that the real work would set. */
      sets:
        work?.kind === "external" ? [...work.properties].flatMap(([name, mark]) => (mark === sampled ? name : [])) : [],
      /** The codes of the errors that something would catch. */
      errors: kind === "external-task" ? [...new Set(catches)] : [],
    };
  };
  return waitsIn(run)
    .filter(({ wait }) => !jobs.has(wait.id) || wait.id === next?.id)
    .slice(0, most)
    .map(viewOf);
}

const timeoutKind = (timeout: Timeout) =>
  ("isReminder" in timeout && timeout.isReminder ? "reminder" : "deadline") as "reminder" | "deadline";
