import type { FlowNode, UserTask } from "../model/graph.ts";
import { isRefusal } from "../refusal.ts";
import { typed } from "../variables/value.ts";
import { joined, withVerdict } from "./carried.ts";
import { flowsOutOf } from "./flows.ts";
import { beginRound, recordVerdict } from "./lifecycle.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { Token } from "./state.ts";

/**
 * The steps still to come if every approver says yes, as far as today's data decides the route. It changes the run's
 * variables, so the run must not be written.
 */
export function stepsAhead(run: Run): UserTask[] {
  const scouts = new Map<FlowNode, Token>();
  const queue: [FlowNode, Token][] = [];
  const reach = (node: FlowNode, carried: Token["carried"]) => {
    const scout = scouts.get(node) ?? { id: "", parentId: null, elementId: node.id };
    scout.carried = joined([scout.carried, carried]);
    if (!scouts.has(node)) queue.push([node, scout]);
    scouts.set(node, scout);
  };
  const tokens = run.tokens.childrenOf(null);
  for (const token of tokens) reach(run.nodeOf(token), token.carried);
  // A token that waits for a job ahead of its step has not reached it yet.
  const isLeaving = ({ waits }: Token) => waits?.some(({ kind }) => kind === "departure");
  const decided = new Set(tokens.filter(isLeaving).map((token) => run.nodeOf(token)));
  const reached = new Set([...decided, ...tokens.filter(({ entered }) => entered).map((token) => run.nodeOf(token))]);

  // Joins go last, because what follows one can depend on any of its branches.
  const next = () => queue.sort(([a], [b]) => Number(isJoin(a)) - Number(isJoin(b))).shift();
  for (let entry = next(); entry; entry = next()) {
    const [node, scout] = entry;
    const scope = new Scope(run, scout);
    if (node.type === "userTask" && !decided.has(node)) supposeYes(scope, scout, node);
    try {
      for (const flow of flowsOutOf(scope, node)) reach(flow.target, scout.carried);
    } catch (error) {
      // The route from here depends on an answer that nobody has given yet.
      if (!isRefusal(error)) throw error;
    }
  }
  return [...scouts.keys()].filter((node) => node.type === "userTask").filter((node) => !reached.has(node));
}

const isJoin = (node: FlowNode) => node.type === "parallelGateway" && node.incoming.length > 1;

function supposeYes(scope: Scope, scout: Token, { id: step, countersign, outcome }: UserTask): void {
  const verdict = "accepted";
  const round = beginRound(scope.run, step);
  recordVerdict(scope.run, step, verdict);
  if (outcome) scope.set(outcome.variable, typed(outcome.variable, outcome.approved));
  if (countersign) scout.carried = withVerdict(scout.carried, { step, round, verdict, nextSeqId: countersign.accept });
}
