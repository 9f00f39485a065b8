import { writesOutside } from "../model/component.ts";
import { type FlowNode, implementationOf, isApproval } from "../model/graph.ts";
import type { Run } from "./run.ts";
import type { Mark, Token } from "./state.ts";

// Each token lists the user tasks that its path has completed. A return goes back to one of them, and cancels exactly the
// tokens that list that visit too: its own branch, or, from before a fork, all of the fork's.

export function visitsBefore(run: Run, token: Token): string[] | undefined {
  const visits = run.tokens.lineOf(token).flatMap(({ trail = [] }) => trail.map(({ visit }) => visit));
  return visits.length ? visits : undefined;
}

/** For a token that leaves its node with its work done. */
export function markTrail(token: Token, node: FlowNode): void {
  if (token.skipped) return;
  if (node.type === "userTask" && token.index === undefined && token.loop?.total !== 0) {
    const mark = { step: node.id, visit: token.id, carried: token.carriedIn };
    token.trail = [...(token.trail ?? []).filter(({ step }) => step !== node.id), mark];
  }
}

/**
 * For a token that a loop has brought back to a step. What followed that step last time now lies ahead, and a return to
 * it would skip the approvals between. A task that a rejection led to is the way back, and stays.
 */
export function cutLoop(run: Run, token: Token): void {
  const { trail = [], elementId } = token;
  const first = trail.findIndex(({ step }) => step === elementId);
  if (first < 0) return;
  const isRework = ({ step, carried }: Mark) => {
    const node = run.nodeOf(token, step);
    const isWork = step !== elementId && node.type === "userTask" && !isApproval(node);
    return isWork && carried?.some(({ verdict, replaced }) => verdict === "rejected" && !replaced);
  };
  const ahead = trail.slice(first).filter((mark) => !isRework(mark));
  forget(
    run,
    ahead.map(({ visit }) => visit),
  );
}

/** For a token whose work is done, though it may not have left yet. Going back past it would do that work again. */
export function markWritten(run: Run, token: Token): void {
  const node = run.nodeOf(token);
  const work = implementationOf(node);
  const isOutside = work?.kind === "component" ? writesOutside(work) : work && work.kind !== "expression";
  if (!isOutside || node.repeatable || token.loop || token.skipped) return;
  run.instance.state.hasWritten = true;
  forget(run, visitsBefore(run, token) ?? []);
}

/** A step inside a fork that has joined cannot be done again alone: its token would wait at the join for ever. */
export function joinTrails(run: Run, arrived: Token[]): void {
  const isCommon = (visit: string) => arrived.every(({ trail }) => trail?.some((mark) => mark.visit === visit));
  forget(
    run,
    arrived.flatMap(({ trail = [] }) => trail.map(({ visit }) => visit)).filter((visit) => !isCommon(visit)),
  );
}

function forget(run: Run, visits: string[]): void {
  if (!visits.length) return;
  for (const token of run.tokens.all()) {
    const rest = token.trail?.filter(({ visit }) => !visits.includes(visit));
    token.trail = rest?.length ? rest : undefined;
  }
}

/** Of parallel branches that end differently, a rejection stands whichever came first. */
export function declareOutcome(
  run: Run,
  token: Token,
  outcome: NonNullable<Run["instance"]["state"]["outcome"]>,
): void {
  const { state } = run.instance;
  if (state.outcome === "rejected" && outcome !== "rejected") return;
  const visits = visitsBefore(run, token);
  state.outcomeAfter =
    state.outcome === outcome ? visits?.filter((visit) => state.outcomeAfter?.includes(visit)) : visits;
  state.outcome = outcome;
}
