import type { FlowNode, UserTask } from "../model/graph.ts";
import { isRefusal } from "../refusal.ts";
import { typed } from "../variables/value.ts";
import { flowsOutOf } from "./flows.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";

/**
 * The steps still to come if every approver says yes, as far as today's data decides the route. It changes the run's
 * variables, so the run must not be written.
 */
export function stepsAhead(run: Run): UserTask[] {
  const scope = new Scope(run);
  const waiting = run.tokens.childrenOf(null).map((token) => run.nodeOf(token));
  const seen = new Set<FlowNode>(waiting);
  for (const node of seen) {
    if (node.type === "userTask") {
      const { countersign, outcome } = node;
      if (countersign) scope.set("nextSeqId", typed("nextSeqId", countersign.accept));
      if (outcome) scope.set(outcome.variable, typed(outcome.variable, outcome.approved));
      const { state } = run.instance;
      state.steps = [{ step: node.id, round: 0, verdict: "accepted" }, ...state.steps];
    }
    try {
      for (const flow of flowsOutOf(scope, node)) seen.add(flow.target);
    } catch (error) {
      // The route from here depends on an answer that nobody has given yet.
      if (!isRefusal(error)) throw error;
    }
  }
  return [...seen].filter((node) => node.type === "userTask").filter((node) => !waiting.includes(node));
}
