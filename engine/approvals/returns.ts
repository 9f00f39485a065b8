import { scopesAround } from "../logic/transactions.ts";
import type { UserTask } from "../model/graph.ts";
import { resubmissionOf } from "../model/resubmission.ts";
import { cancelTokens } from "../runtime/cancel.ts";
import { doubtsAmong } from "../runtime/doubts.ts";
import { clearRequest, startAgain, undoFrom } from "../runtime/going-back.ts";
import { planEnter } from "../runtime/lifecycle.ts";
import { mergeVerdicts } from "../runtime/path-verdicts.ts";
import { stillLate } from "../runtime/paths.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token, Visit } from "../runtime/state.ts";
import { visitsBefore } from "../runtime/visits.ts";
import { isWriting } from "../runtime/written.ts";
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

/** Done again, such a write would have a new key. */
export function writesInHand(run: Run): Token[] {
  return run.tokens.all().filter((token) => isWriting(run, token) || (token.held && scopesAround(run, token).length));
}

export async function returnToStep(run: Run, { step, visited, from }: ReturnTarget): Promise<void> {
  const { state } = run.instance;
  const owner = run.tokens.parentOf(from);
  const cameThrough = ({ visits }: Token) => visits?.some(({ visit }) => visit === visited.visit);
  await cancelTokens(run, run.tokens.childrenOf(owner).filter(cameThrough), "cancelled");

  // A loop or a release that kept no routes may have left no point at which the step was entered.
  const passed = run.waypoints.passedBy(from);
  const entry = passed.findIndex(({ token, isExit }) => token === visited.visit && !isExit);
  if (passed[entry]) undoFrom(run, passed[entry]);
  const undone = state.steps.filter(({ token, after }) => token === visited.visit || after?.includes(visited.visit));
  for (const round of undone) round.undone = round.token === visited.visit ? "again" : "passed";
  owner.innerVerdicts = owner.innerVerdicts?.filter(
    (verdicts) => !undone.some((each) => each.step === verdicts.step && each.round === verdicts.round),
  );
  if (state.outcomeAfter?.includes(visited.visit)) state.outcome = state.outcomeAfter = undefined;

  const visits = from.visits?.slice(0, from.visits.indexOf(visited));
  const token = run.addToken(owner, {
    elementId: step.id,
    verdicts: mergeVerdicts(visited.verdicts, doubtsAmong(from.verdicts)),
    waypoint: passed[entry + 1]?.id,
    visits,
    late: stillLate(run, from, step),
  });
  state.returned = { to: "step", token: token.id };
  planEnter(run, token);
}

export async function returnToRequester(run: Run): Promise<void> {
  const { state, requester } = run.instance;
  const { root } = run.tokens;
  await clearRequest(run);

  const token = run.addToken(root, { elementId: resubmissionOf(run.model).id });
  state.returned = { to: "requester", token: token.id };
  await openTask(new Scope(run, token), token, { assignee: requester, offered: false, kind: "resubmit" });
}

export function resubmit(run: Run, token: Token): Promise<void> {
  run.removeToken(token);
  return startAgain(run);
}
