import { scopesAround } from "../logic/transactions.ts";
import { writesOutside } from "../model/component.ts";
import { componentOf, type UserTask } from "../model/graph.ts";
import { resubmissionOf } from "../model/resubmission.ts";
import { cancelTokens } from "../runtime/cancel.ts";
import { begin } from "../runtime/containers.ts";
import { planEnter } from "../runtime/lifecycle.ts";
import { stillLate } from "../runtime/paths.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token, Visit } from "../runtime/state.ts";
import { visitsBefore } from "../runtime/visits.ts";
import { dropWaits } from "../runtime/waits.ts";
import { openTask } from "./user-task.ts";

export interface ReturnTarget {
  step: UserTask;
  visited: Visit;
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
    (from.visits ?? [])
      .filter(({ step, visit }) => step !== task.step && !beforeWrites.includes(visit))
      .map((visited) => ({ visited, from, step: run.stepOf({ definitionId: task.definitionId, step: visited.step }) }))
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

export async function returnToStep(run: Run, { step, visited, from }: ReturnTarget): Promise<void> {
  const { state } = run.instance;
  const owner = run.tokens.parentOf(from);
  const cameThrough = ({ visits }: Token) => visits?.some(({ visit }) => visit === visited.visit);
  await cancelTokens(run, run.tokens.childrenOf(owner).filter(cameThrough), "cancelled");

  const undone = state.steps.filter(({ token, after }) => token === visited.visit || after?.includes(visited.visit));
  for (const round of undone) round.undone = round.token === visited.visit ? "again" : "passed";
  owner.innerVerdicts = owner.innerVerdicts?.filter(
    (verdicts) => !undone.some((each) => each.step === verdicts.step && each.round === verdicts.round),
  );
  if (state.outcomeAfter?.includes(visited.visit)) state.outcome = state.outcomeAfter = undefined;

  const visits = from.visits?.slice(0, from.visits.indexOf(visited));
  const token = run.addToken(owner, {
    elementId: step.id,
    verdicts: visited.verdicts,
    visits,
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
