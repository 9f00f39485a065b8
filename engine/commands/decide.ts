import type { Actor } from "../approvals/actor.ts";
import { takeDecision } from "../approvals/decision.ts";
import { alreadyApproved, changedSince, guardsOf } from "../approvals/guards.ts";
import { takeUp } from "../approvals/holders.ts";
import { outdateRounds } from "../approvals/outdated.ts";
import { askAgain } from "../approvals/reroute.ts";
import { checkMayDecide, checkOpen, checkReasonGiven } from "../approvals/rights.ts";
import { extrasOf, scopeOf } from "../approvals/task-states.ts";
import { Refusal } from "../base/refusal.ts";
import type { TypedValue, Value, ValueMap } from "../base/value.ts";
import { withRelated } from "../forms/formulas.ts";
import { readSubmission } from "../forms/submission.ts";
import type { UserTask } from "../model/graph.ts";
import type { Decision, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { submit } from "../runtime/submit.ts";
import { mention } from "./request-actions.ts";
import { type TypedValues, trustedValues } from "./start.ts";

export interface Deciding extends TypedValues {
  actor: Actor;
  action: "approve" | "reject" | "complete";
  comment?: string;
  /** Those whom the comment mentions, who can then read the request. */
  mentions?: string[];
  /** The revision of the data that the actor saw. For a vote it is by default the one at which the task opened. */
  revision?: number;
}

export async function decide(run: Run, task: Task, deciding: Deciding): Promise<void> {
  const { actor, comment } = deciding;
  if (task.state === "outdated" && task.assignee === actor.id) checkRevision(run, task, task.revision);
  const capacity = await checkMayDecide(run, task, actor);
  checkReasonGiven(run, capacity, comment);
  mention(run, deciding.mentions);
  await takeUp(run, task, actor, capacity);
  const step = run.stepOf(task);
  // An integration cannot say what it saw, and sets variables and completes tasks in calls of their own.
  checkRevision(run, task, deciding.revision ?? (task.isApproval && !deciding.typed ? task.revision : undefined));

  const answerName = answerNameOf(step, task);
  const trusted = trustedValues(deciding);
  const form = Object.entries(deciding.form ?? {});
  const sent = [...[...trusted].map(([name, { value }]) => [name, value] as const), ...form];
  const answer = sent.find(([name]) => name === answerName)?.[1];
  const asked = decisionOf(step, deciding, answerName, answer);
  // Nobody approves their own request by sending it in again.
  const decision = task.kind === "resubmit" || task.kind === "subtask" ? "completed" : asked;
  // A vote is counted, never stored as a variable that the next voter would overwrite.
  if (answerName && (step.countersign || task.kind === "signer")) trusted.delete(answerName);
  const given = deciding.form && Object.fromEntries(form.filter(([name]) => name !== answerName));
  await enter(run, task, { form: given, trusted, isRejection: decision === "rejected" });
  const answerer = deciding.typed ? "by-integration" : "by-person";
  await takeDecision(run, task, {
    decision,
    actor: actor.id,
    override: capacity === "override",
    comment,
    answered: trusted.has(answerName ?? "") ? answerer : undefined,
  });
}

/** The variable that can carry the task's yes or no. */
function answerNameOf(step: UserTask, task: Task): string | undefined {
  if (task.kind === "subtask") return undefined;
  return step.countersign ? "approved" : step.outcome?.variable;
}

interface Entering {
  form: ValueMap | undefined;
  trusted: Map<string, TypedValue>;
  isRejection: boolean;
}

/** Sets the values that came with a decision. If others' votes were about them, those people vote again. */
async function enter(run: Run, task: Task, { form, trusted, isRejection }: Entering): Promise<void> {
  const step = run.stepOf(task);
  const scope = scopeOf(run, task);
  const asked = task.parentId === null ? step.form : [];
  // A rejection needs none of the answers that going on would, and does not get to change what is being voted on.
  const fields = isRejection ? asked.map((field) => ({ ...field, required: false })) : asked;
  const guarded = isRejection ? unchangedByRejection(run, task) : new Set();
  const isAnswer = (name: string) => asked.some((field) => field.name === name && field.isAnswer);
  const stored = (name: string) => scope.get(name)?.value ?? null;
  const keeps = (name: string) => !isAnswer(name) && stored(name) !== null;
  const entered = form ? [...readSubmission(fields, form, keeps, stored)].filter(([name]) => !guarded.has(name)) : [];
  const { revision } = run.instance.state;
  const byPerson = new Set(entered.map(([name]) => name).filter((name) => !trusted.has(name)));
  submit(scope, new Map([...entered, ...trusted]), { entered: byPerson, step });
  if (run.hasChangedData) await run.wake();
  await askAgain(run);
  if (!run.revised.length) return;

  const changed = changedSince(run, task, revision);
  const isSigned =
    !task.roundId &&
    (await extrasOf(run, scope.token)).some(({ kind, state }) => kind === "signer" && state === "approved");
  if (changed.length && (isSigned || task.kind === "signer")) throw alreadyApproved(changed);
  await outdateRounds(run, task, { isRejection });
  // A subtask of a round that has just started again.
  checkOpen(run, task);
}

/** The fields that someone who rejects cannot change, because the other seats are voting on them. */
export function unchangedByRejection(run: Run, task: Task): Set<string> {
  const step = run.stepOf(task);
  return step.countersign ? withRelated(step.form, guardsOf(run, run.modelWith(task.definitionId), step)) : new Set();
}

function checkRevision(run: Run, task: Task, seen: number | undefined): void {
  const { revision } = run.instance.state;
  if (seen === undefined) return;
  if (seen > revision) throw new Refusal("invalid-input", `This request has no revision ${seen}.`);
  const changed = changedSince(run, task, seen);
  if (!changed.length) return;
  const names = changed.join(", ");
  throw new Refusal("stale-revision", `Since you looked, this changed: ${names}.`, { changed, names, revision });
}

/** A yes or no comes from the action, or, with `complete`, from the variable that carries it. */
function decisionOf(
  step: UserTask,
  { action, actor }: Deciding,
  answerName: string | undefined,
  answer: Value | undefined,
): Decision {
  const asked = ({ approve: "approved", reject: "rejected", complete: "completed" } as const)[action];
  if (answerName === undefined) {
    if (asked !== "rejected") return asked;
    throw new Refusal(
      "cannot-reject",
      `"${step.name ?? step.id}" has no policy and no rejecting outcome, so it cannot be rejected.`,
    );
  }
  const outcome = step.countersign ? undefined : step.outcome;
  const matches = (decision: "approved" | "rejected") =>
    outcome ? String(answer) === String(outcome[decision]) : answer === (decision === "approved");
  const answered = (["approved", "rejected"] as const).find(matches);
  if (asked === "completed" && answered) return answered;
  // The outcome was only inferred from the model, which an integration may know better.
  if (asked === "completed" && outcome && actor.operates) return asked;
  if (asked !== "completed" && (answer === undefined || answered === asked)) return asked;
  if (asked !== "completed")
    throw new Refusal("invalid-input", `The variable "${answerName}" contradicts "${action}".`);
  const values = outcome ? `${outcome.approved} or ${outcome.rejected}` : "true or false";
  throw new Refusal(
    "vote-missing",
    `This task needs a yes or no: approve or reject it, or set "${answerName}" to ${values}.`,
  );
}
