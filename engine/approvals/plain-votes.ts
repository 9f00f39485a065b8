import { typed } from "../base/value.ts";
import { loopBody } from "../elements/multi-instance.ts";
import type { ProcessModel, UserTask } from "../model/graph.ts";
import { conditionsAfter } from "../model/paths.ts";
import { readsIn } from "../model/reads.ts";
import type { Behaviour } from "../runtime/behaviour.ts";
import { carryOpenVerdict, doubtChoice } from "../runtime/doubts.ts";
import { takeFlows } from "../runtime/lifecycle.ts";
import { putVerdict } from "../runtime/path-verdicts.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { roundBegunBy } from "../runtime/step-verdicts.ts";

/** A multi-instance user task with no policy, whose voters all answer in one variable. */
export const plainVotes: Behaviour<UserTask> = {
  ...loopBody,
  leave(run, token, step) {
    // Over an empty list the request goes on, as in the peers, but nobody has approved it here.
    if (step.outcome && token.loop?.total === 0) doubtChoice(run, token, step);
    settleSplitVote(run, token, step);
    return takeFlows(run, token, step);
  },
};

/** In plain BPMN the last voter overwrites the others. Here a no stands, unless the model says how to count. */
function settleSplitVote(run: Run, token: Token, step: UserTask): void {
  const round = roundBegunBy(run, token);
  if (!step.outcome || !round?.overruled || !round.byPerson || token.loop?.isDecided) return;
  if (countsItself(run.modelOf(token), step, step.outcome.variable)) {
    round.verdict = "accepted";
    return;
  }
  const { variable, rejected } = step.outcome;
  const [scope, answer] = [new Scope(run, token), typed(variable, rejected)];
  round.verdict = "rejected";
  scope.set(variable, answer);
  if (scope.isShared(variable)) putVerdict(token, round, variable, answer);
  carryOpenVerdict(run, token);
}

/** By a listener or an aggregation, on whose result the next conditions route. */
function countsItself(model: ProcessModel, step: UserTask, variable: string): boolean {
  const reads = conditionsAfter(model, step).flatMap((expression) => readsIn({ expression, role: "condition" }));
  const gathers =
    step.taskListeners.length + step.executionListeners.length + (step.multiInstance?.aggregations.length ?? 0);
  return gathers > 0 && reads.length > 0 && !reads.some(({ name }) => name === variable);
}
