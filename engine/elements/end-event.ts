import type { EndEvent } from "../model/graph.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";

export function enterEndEvent(run: Run, token: Token, { outcome }: EndEvent): void {
  const { state } = run.instance;
  // Of parallel branches that end differently, a rejection stands whichever came first.
  if (outcome && state.outcome !== "rejected") state.outcome = outcome;
  planLeave(run, token);
}
