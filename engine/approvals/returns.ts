import { stillLate } from "../elements/complex-gateway.ts";
import { begin } from "../elements/subprocess.ts";
import { scopesAround } from "../logic/transactions.ts";
import { writesOutside } from "../model/component.ts";
import { componentOf, type UserTask } from "../model/graph.ts";
import { resubmissionOf } from "../model/resubmission.ts";
import { cancelTokens } from "../runtime/cancel.ts";
import { planEnter } from "../runtime/lifecycle.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Mark, Token } from "../runtime/state.ts";
import { visitsBefore } from "../runtime/visits.ts";
import { dropWaits } from "../runtime/waits.ts";
import { openTask } from "./user-task.ts";

export interface ReturnTarget {
  step: UserTask;
  mark: Mark;
  /** The task's token, or its ancestor in the step's scope. */
  from: Token;
}

/** Where a task can be returned to. The steps are nearest first. */
export function returnTargets(run: Run, task: Task): { toRequester: boolean; steps: ReturnTarget[] } {
  if (task.kind !== "step" && task.kind !== "signer") return { toRequester: false, steps: [] };
  const { requester, state } = run.instance;
  const toRequester = requester !== null && !state.hasWritten && !writesInHand(run).length;
  return { toRequester, steps: earlierSteps(run, task) };
}

function earlierSteps(run: Run, task: Task): ReturnTarget[] {
  const token = run.tokens.get(task.tokenId);
  const line = run.tokens.lineOf(token).filter((each) => !each.process && each.instanceId === token.instanceId);
  const beforeWrites = writesInHand(run).flatMap((each) => visitsBefore(run, each) ?? []);
  return line.flatMap((from) =>
    (from.trail ?? [])
      .filter(({ step, visit }) => step !== task.step && !beforeWrites.includes(visit))
      .map((mark) => ({ mark, from, step: run.stepOf({ definitionId: task.definitionId, step: mark.step }) }))
      .reverse(),
  );
}

/** A job's write may have happened, though its attempt has failed or has not ended. Done again, it would have a new key. */
function writesInHand(run: Run): Token[] {
  return run.tokens.all().filter((token) => {
    if (!token.held) return false;
    const node = run.nodeOf(token);
    const component = componentOf(node);
    return scopesAround(run, token).length || (component && writesOutside(component) && !node.repeatable);
  });
}

export async function returnToStep(run: Run, { step, mark, from }: ReturnTarget): Promise<void> {
  const { state } = run.instance;
  const owner = run.tokens.parentOf(from);
  const cameThrough = ({ trail }: Token) => trail?.some(({ visit }) => visit === mark.visit);
  await cancelTokens(run, run.tokens.childrenOf(owner).filter(cameThrough), "cancelled");

  const undone = state.steps.filter(({ token, after }) => token === mark.visit || after?.includes(mark.visit));
  for (const round of undone) round.undone = round.token === mark.visit ? "again" : "passed";
  owner.gathered = owner.gathered?.filter(
    (carried) => !undone.some((each) => each.step === carried.step && each.round === carried.round),
  );
  if (state.outcomeAfter?.includes(mark.visit)) state.outcome = state.outcomeAfter = undefined;

  const trail = from.trail?.slice(0, from.trail.indexOf(mark));
  const token = run.addToken(owner, {
    elementId: step.id,
    carried: mark.carried,
    trail,
    late: stillLate(run, from, step),
  });
  state.returned = { to: "step", token: token.id };
  planEnter(run, token);
}

export async function returnToRequester(run: Run): Promise<void> {
  const { state, requester } = run.instance;
  const { root } = run.tokens;
  dropWaits(run, root);
  await cancelTokens(run, run.tokens.childrenOf(root), "cancelled");
  for (const round of state.steps) round.undone ??= "passed";
  Object.assign(state, { outcome: undefined, outcomeAfter: undefined, brokenOff: undefined });
  root.done = undefined;

  const token = run.addToken(root, { elementId: resubmissionOf(run.model).id });
  state.returned = { to: "requester", token: token.id };
  await openTask(new Scope(run, token), token, { assignee: requester, offered: false, kind: "resubmit" });
}

/** The route is worked out again from the start, on today's data. */
export function resubmit(run: Run, token: Token): void {
  const { model, instance, tokens } = run;
  run.removeToken(token);
  begin(run, tokens.root, model, { id: instance.state.startEvent ?? model.start?.id ?? "" });
}
