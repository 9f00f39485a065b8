import { setImmediate } from "node:timers/promises";
import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { label } from "../model/graph.ts";
import { cancelChildren } from "./cancel.ts";
import { fireConditions } from "./conditions.ts";
import { hasEveryApproval } from "./every-approval.ts";
import { fireExecutionListeners } from "./listeners.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import { type Ending, endingOf } from "./status.ts";
import { dropWaits } from "./waits.ts";

const betweenPausesMs = 50;

/** Runs until every token waits, and ends the request if none is left. */
export async function settle(run: Run): Promise<void> {
  const { behaviours } = run.ports;
  let isAtRest = false;
  let pausedAt = performance.now();
  for (let moves = 0; ; moves++) {
    if (run.hasChangedData || run.conditionsDue.length) await run.wake();
    if (run.edits.length || run.waypoints.mayBeOutdated) await behaviours.followData(run);
    if (run.revised.length) await behaviours.dataRevised(run);
    if (run.conditionsDue.length) await fireConditions(run);
    const move = run.agenda.take();
    if (!move) {
      // Only now is it known where every token has come to rest.
      if (!run.instance.suspended && (await behaviours.releaseJoins(run))) continue;
      if (isAtRest) break;
      await behaviours.cameToRest(run);
      isAtRest = true;
      // A conditional event may wait for what that has set.
      if (run.conditionsDue.length) continue;
      break;
    }
    isAtRest = false;
    if (moves >= limits.movesPerCommand) {
      const details = { element: label(run.nodeOf(move.token)), limit: limits.movesPerCommand };
      const message = `After ${details.limit} moves the process still has not come to wait. It loops through ${details.element}.`;
      throw new Refusal("limit-reached", message, details);
    }
    // Lets other callers' work in during a long run.
    if (performance.now() - pausedAt > betweenPausesMs) {
      await setImmediate();
      pausedAt = performance.now();
    }
    if (run.variables.isUnread && move.token.id !== run.ports.onlyToken) await run.wake();
    if (run.tokens.isLive(move.token)) await move.perform();
  }
  run.allowance.check();
  const { state } = run.instance;
  if (state.returned && !run.tokens.find(state.returned.token)) state.returned = undefined;
  if (run.instance.status === "running" && !run.tokens.size) await endRequest(run, endingOf(run));
  state.hasEveryApproval = hasEveryApproval(run) || undefined;
}

/** Whatever else is open, in any branch, is not needed any more. */
export async function rejectRequest(run: Run): Promise<void> {
  await cancelChildren(run, run.tokens.root, "not-needed");
  await endRequest(run, { status: "rejected" });
}

export async function endRequest(run: Run, { status, unread }: Ending, comment?: string): Promise<void> {
  const { root } = run.tokens;
  dropWaits(run, root);
  root.done = undefined;
  await fireExecutionListeners(new Scope(run), run.model, "end");
  Object.assign(run.instance, { status, endedAt: run.ports.now });
  run.record({ type: "request-ended", status, comment, unread });
}
