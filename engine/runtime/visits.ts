import { type FlowNode, isApproval } from "../model/graph.ts";
import type { Run } from "./run.ts";
import type { Token, Visit } from "./state.ts";
import { union } from "./waypoints.ts";

// Each token lists the user tasks that its path has completed. A return goes back to one of them, and cancels exactly the
// tokens that list that visit too: its own branch, or, from before a fork, all of the fork's.

export function visitsBefore(run: Run, token: Token): string[] | undefined {
  const visits = run.tokens.lineOf(token).flatMap(({ visits = [] }) => visits.map(({ visit }) => visit));
  return visits.length ? visits : undefined;
}

export function beginVisit(run: Run, token: Token, node: FlowNode): void {
  if (node.type !== "userTask") return;
  token.verdictsOnEntry = token.verdicts;
  forgetVisitsAhead(run, token);
}

/** Lists a user task on the path of the token that leaves it with its work done. */
export function endVisit(token: Token, node: FlowNode): void {
  if (token.skipped) return;
  if (node.type === "userTask" && token.index === undefined && token.loop?.total !== 0) {
    const visited = { step: node.id, visit: token.id, verdicts: token.verdictsOnEntry };
    token.visits = [...(token.visits ?? []).filter(({ step }) => step !== node.id), visited];
  }
}

/**
 * For a token that a loop has brought back to a step. What followed that step last time now lies ahead, and a return to
 * it would skip the approvals between. A task that a rejection led to is the way back, and stays.
 */
function forgetVisitsAhead(run: Run, token: Token): void {
  const { visits = [], elementId } = token;
  const first = visits.findIndex(({ step }) => step === elementId);
  if (first < 0) return;
  const isRework = ({ step, verdicts }: Visit) => {
    const node = run.nodeOf(token, step);
    const isWork = step !== elementId && node.type === "userTask" && !isApproval(node);
    return isWork && verdicts?.some(({ verdict, replaced }) => verdict === "rejected" && !replaced);
  };
  const ahead = visits.slice(first).filter((visited) => !isRework(visited));
  forgetVisits(
    run,
    ahead.map(({ visit }) => visit),
  );
}

/** A step inside a fork that has joined cannot be done again alone: its token would wait at the join for ever. */
export function joinVisits(run: Run, arrived: Token[]): void {
  run.waypoints.join(arrived);
  const edited = arrived.flatMap(({ editedBefore = [] }) => editedBefore);
  for (const token of arrived) token.editedBefore = union(undefined, edited);
  const isCommon = (visit: string) => arrived.every(({ visits }) => visits?.some((visited) => visited.visit === visit));
  forgetVisits(
    run,
    arrived.flatMap(({ visits = [] }) => visits.map(({ visit }) => visit)).filter((visit) => !isCommon(visit)),
  );
}

export function forgetVisits(run: Run, visits: string[]): void {
  if (!visits.length) return;
  for (const token of run.tokens.all()) {
    const rest = token.visits?.filter(({ visit }) => !visits.includes(visit));
    token.visits = rest?.length ? rest : undefined;
  }
}
