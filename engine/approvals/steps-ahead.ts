import { grouped } from "../base/grouped.ts";
import { isRefusal } from "../base/refusal.ts";
import { typed } from "../base/value.ts";
import { type FlowNode, isApproval, type ProcessModel, startsOf, triggerOf, type UserTask } from "../model/graph.ts";
import { linkTarget, reachable } from "../model/paths.ts";
import { resubmissionOf } from "../model/resubmission.ts";
import { mergeVerdicts, putVerdict, verdictsOnPath } from "../runtime/path-verdicts.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { flowsOutOf, isSkipped } from "../runtime/sequence-flows.ts";
import type { Token } from "../runtime/state.ts";
import { recordVerdict } from "../runtime/step-verdicts.ts";
import { isLeaving } from "../runtime/waits.ts";

/** A token that walks ahead of a real one. */
export interface Scout {
  node: FlowNode;
  token: Token;
  /** Whether the node's work is behind it. */
  isDone: boolean;
}

/**
 * The steps still to come if every approver says yes, as far as today's data decides the route. It changes the run's
 * variables, so the run must not be written.
 */
export function stepsAhead(run: Run): { step: UserTask; model: ProcessModel; scout: Token }[] {
  return scoutsAhead(run).flatMap(({ node, token }) =>
    node.type === "userTask" ? { step: node, model: run.modelOf(token), scout: token } : [],
  );
}

/** Undefined if it depends on an answer that nobody has given yet. */
export function ifKnown<T>(ask: () => T): T | undefined {
  try {
    return ask();
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

/** Says where a scout goes on to. `known` is missing where that depends on an answer that nobody has given yet. */
type Guide = (scout: Scout, known: Scout[] | undefined) => Scout[];

/** One where each token stands. */
export function firstScouts(run: Run): Scout[] {
  return run.tokens
    .all()
    .filter((token) => !token.process && !run.tokens.childrenOf(token).length)
    .map((token) => ({
      node: run.nodeOf(token),
      token: { ...token, verdicts: verdictsOnPath(token) },
      isDone: isLeaving(token),
    }));
}

/** One for each node that is still to come. */
export function scoutsAhead(run: Run, guide: Guide = (_, known) => known ?? []): Scout[] {
  const [working, done] = [new Map<FlowNode, Scout>(), new Map<FlowNode, Scout>()];
  const queue: Scout[] = [];
  const reach = (node: FlowNode, token: Token, isDone: boolean) => {
    const scouts = isDone ? done : working;
    const scout = scouts.get(node) ?? { node, token, isDone };
    scout.token.verdicts = mergeVerdicts(scout.token.verdicts, token.verdicts);
    if (!scouts.has(node)) queue.push(scout);
    scouts.set(node, scout);
  };
  const first = firstScouts(run);
  for (const { node, token, isDone } of first) reach(node, token, isDone);
  // A token that waits for a job ahead of its step has not reached it yet.
  const reached = new Set(first.filter(({ token }) => token.entered).map(({ node }) => node));

  // Joins and the ends of scopes go last, because what follows one can depend on any of its branches.
  const next = () => queue.sort((a, b) => Number(gathers(a)) - Number(gathers(b))).shift();
  for (let scout = next(); scout; scout = next()) {
    const known = ifKnown(() => {
      const isPassed = !scout.isDone && isSkipped(new Scope(run, scout.token), scout.node);
      if (isPassed) reached.add(scout.node);
      else if (!scout.isDone && scout.node.type === "userTask") supposeYes(run, scout.token, scout.node);
      return onwardFrom(run, isPassed ? { ...scout, isDone: true } : scout);
    });
    for (const { node, token, isDone } of guide(scout, known)) reach(node, token, isDone);
  }
  return [...working.values()].filter(({ node }) => !reached.has(node));
}

const gathers = ({ node, isDone }: Scout) =>
  isDone || (node.type.endsWith("Gateway") && node.type !== "exclusiveGateway" && node.incoming.length > 1);

export function scoutAt(run: Run, from: Token, node: FlowNode, isDone = false): Scout {
  const { parentId, instanceId } = run.tokens.wholeOf(from);
  return { node, token: { id: "", parentId, instanceId, elementId: node.id, verdicts: from.verdicts }, isDone };
}

export function onwardFrom(run: Run, { node, token, isDone }: Scout): Scout[] {
  const at = (to: FlowNode, isDone = false) => scoutAt(run, token, to, isDone);
  if (node.type === "subProcess" && !isDone)
    return startsOf(node)
      .slice(0, 1)
      .map((start) => at(start));
  const { start } = run.model;
  if (start && node === resubmissionOf(run.model)) return [at(start)];
  const link = linkTarget(run.modelOf(token), node);
  if (link) return [at(link)];
  if (node.outgoing.length) return flowsOutOf(new Scope(run, token), node).map(({ target }) => at(target));

  const ending = node.type === "endEvent" ? triggerOf(node)?.kind : undefined;
  if (ending === "error" || ending === "cancel" || node.isForCompensation) return [];
  if (node.parent) return [at(node.parent, true)];
  if (!run.tokens.wholeOf(token).instanceId) return [];
  const call = run.tokens.parentOf(run.tokens.processOf(token));
  return [{ node: run.nodeOf(call), token: { ...call }, isDone: true }];
}

export function supposeYes(run: Run, token: Token, { countersign, outcome }: UserTask): void {
  const round = recordVerdict(run, token, "accepted");
  if (outcome) new Scope(run, token).set(outcome.variable, typed(outcome.variable, outcome.approved));
  if (countersign) putVerdict(token, round, "nextSeqId", { type: "String", value: countersign.accept });
}

export function openSteps(run: Run): UserTask[] {
  return run.tokens.all().flatMap((token) => {
    const node = token.entered ? run.nodeOf(token) : undefined;
    return node?.type === "userTask" ? node : [];
  });
}

/** Whether its approvers have all spoken, and only their decision is still being carried out. */
export function isDecided(run: Run): boolean {
  const { steps, returned } = run.instance.state;
  if (returned || !steps.some(({ verdict, undone }) => verdict && !undone)) return false;
  const standing = grouped(
    run.tokens.all().filter(({ process }) => !process),
    (token) => run.modelOf(token),
  );
  const ahead = [...standing].flatMap(([model, tokens]) => [
    ...reachable(
      model,
      tokens.map((token) => run.nodeOf(token)),
      () => true,
    ),
  ]);
  // A process that is yet to be called may hold approvals too. One that runs has tokens of its own.
  const running = new Set(
    run.tokens.all().flatMap((token) => (token.process ? run.nodeOf(run.tokens.parentOf(token)) : [])),
  );
  return !ahead.some((node) =>
    node.type === "userTask" ? isApproval(node) : node.type === "callActivity" && !running.has(node),
  );
}
