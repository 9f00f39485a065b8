import { castVote } from "../countersign/vote.ts";
import { completeUserTask } from "../elements/user-task.ts";
import type { Field } from "../forms/field.ts";
import { readSubmission } from "../forms/submission.ts";
import type { UserTask } from "../model/graph.ts";
import { Refusal } from "../refusal.ts";
import type { Decision, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Scope } from "../runtime/scope.ts";
import { submit } from "../runtime/submit.ts";
import { canonicalJson } from "../variables/json.ts";
import type { TypedValue, Value } from "../variables/value.ts";
import type { Actor } from "./actor.ts";
import { checkNotRecused, checkOpen, claim, isCandidate, notYours, scopeOf } from "./holding.ts";
import { type TypedValues, trustedValues } from "./start.ts";

export interface Deciding extends TypedValues {
  actor: Actor;
  action: "approve" | "reject" | "complete";
  comment?: string;
  /** The revision of the data that the actor saw. */
  revision?: number;
}

export async function decide(run: Run, task: Task, deciding: Deciding, allowOverride: boolean): Promise<void> {
  const { actor, comment } = deciding;
  const override = await authorize(run, task, actor, allowOverride);
  const step = run.stepOf(task);
  const facts = factsOf(run, step);
  checkRevision(run, step, facts, deciding.revision);

  const scope = scopeOf(run, task);
  const answerName = step.countersign ? "approved" : step.outcome?.variable;
  const trusted = trustedValues(deciding);
  const form = Object.entries(deciding.form ?? {});
  const answer =
    answerName && trusted.has(answerName)
      ? trusted.get(answerName)?.value
      : form.find(([name]) => name === answerName)?.[1];
  const decision = decisionOf(step, deciding, answerName, answer);
  // A vote is counted, never stored as a variable that the next voter would overwrite.
  if (step.countersign) trusted.delete("approved");
  // A rejection needs none of the answers that going on would.
  const fields = decision === "rejected" ? step.form.map((field) => ({ ...field, required: false })) : step.form;
  const isAnswer = (name: string) => step.form.some((field) => field.name === name && field.isAnswer);
  const keeps = (name: string) => !isAnswer(name) && (scope.get(name)?.value ?? null) !== null;
  const entered = deciding.form
    ? readSubmission(fields, Object.fromEntries(form.filter(([name]) => name !== answerName)), keeps)
    : [];
  const round = task.roundId ? run.ledger.rounds.get(task.roundId) : undefined;
  // The others' votes stand on these, so one who says no does not get to change them.
  const taken = [...entered].filter(([name]) => decision !== "rejected" || !facts.has(name));
  if (round?.tally.approved)
    checkUnchanged(
      scope,
      taken.filter(([name]) => facts.has(name)),
      facts,
    );
  submit(scope, new Map([...taken, ...trusted]));

  const { ledger } = run;

  const seat = task.seatId ? ledger.seats.get(task.seatId) : undefined;
  const owner = task.assignee !== actor.id ? (task.assignee ?? seat?.firstHolder) : seat?.firstHolder;
  ledger.tasks.update(task, {
    state: decision,
    closedAt: run.ports.now,
    actor: actor.id,
    override,
    comment: comment ?? null,
  });
  ledger.admit("person", override ? actor.id : null);
  run.record(
    {
      type: "task-decided",
      element: step.id,
      task: task.id,
      decision,
      for: owner && owner !== actor.id ? owner : null,
      override,
      seat: task.seatId,
      round: round?.number ?? null,
      comment,
    },
    task,
  );

  const token = run.tokens.get(task.tokenId);
  if (round && seat && decision !== "completed") await castVote(run, token, { task, round, seat, vote: decision });
  else await completeUserTask(scope, token, task, trusted.has(answerName ?? ""));
}

/** Returns whether deciding is an override. Deciding an offered task claims it. */
export async function authorize(run: Run, task: Task, actor: Actor, allowOverride: boolean): Promise<boolean> {
  const isOffered = isCandidate(task, actor) && (task.assignee === null || !(actor.mayOverride || actor.operates));
  if (task.assignee === actor.id || isOffered) {
    await claim(run, task, actor);
    if (task.assignee !== actor.id) throw notYours(task);
    return false;
  }
  const isWork = actor.operates && !task.isApproval;
  if (!actor.mayOverride && !isWork) throw notYours(task);
  checkOpen(run, task);
  if (isWork) return false;
  checkNotRecused(run, task, actor);
  if (!allowOverride) throw new Refusal("override-forbidden", "This process lets nobody decide for someone else.");
  return true;
}

/** The request's own data that a step's voters may correct. Unlike a remark, every vote is about it. */
function factsOf(run: Run, step: UserTask): Map<string, Field> {
  const asked = new Set(run.models.flatMap(({ start }) => start?.form.map(({ name }) => name) ?? []));
  return new Map(
    step.countersign ? step.form.filter(({ name }) => asked.has(name)).map((field) => [field.name, field]) : [],
  );
}

function checkUnchanged(scope: Scope, entered: [string, TypedValue][], facts: Map<string, Field>): void {
  const textOf = (value: Value = null) => canonicalJson(value);
  const changed = entered.filter(([name, { value }]) => textOf(value) !== textOf(scope.get(name)?.value));
  if (!changed.length) return;
  const names = changed.map(([name]) => facts.get(name)?.label ?? name).join(", ");
  throw new Refusal(
    "already-approved",
    `Others have approved this as it stands, so it cannot be changed now: ${names}.`,
    { names },
  );
}

function checkRevision(
  { instance: { state } }: Run,
  step: UserTask,
  facts: Map<string, Field>,
  seen: number | undefined,
): void {
  if (seen === undefined) return;
  if (seen > state.revision) throw new Refusal("invalid-input", `This request has no revision ${seen}.`);
  const isOwn = (name: string) => !facts.has(name) && step.form.some((field) => field.name === name && field.editable);
  const changed = state.replaced
    .filter(({ name, revision }) => revision > seen && !isOwn(name))
    .map(({ name }) => name);
  if (!changed.length) return;
  const names = changed.join(", ");
  throw new Refusal("stale-revision", `Since you looked, this changed: ${names}.`, {
    changed,
    names,
    revision: state.revision,
  });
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
