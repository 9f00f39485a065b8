import { closeSeats } from "../approvals/seats.ts";
import { closeExtras, closeTask } from "../approvals/task-states.ts";
import { dropOverviews } from "../elements/aggregation.ts";
import { closeCall } from "../elements/call-activity.ts";
import { rollBackAt, unpin } from "../logic/transactions.ts";
import { finish } from "./lifecycle.ts";
import { carryNoVerdict } from "./path-verdicts.ts";
import { gather } from "./paths.ts";
import type { Closure, Task } from "./records.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { Token } from "./state.ts";

/** Removes everything under a token, innermost first, with its tasks, seats and variables. */
export async function cancelChildren(run: Run, owner: Token, closure: Closure, spared?: Token): Promise<void> {
  const children = run.tokens.childrenOf(owner).filter((child) => child !== spared);
  await cancelTokens(run, children, closure);
  for (const child of children) gather(run, child);
}

export async function cancelTokens(run: Run, tokens: Token[], closure: Closure): Promise<void> {
  if (!tokens.length) return;
  const tasks = new Map<string, Task>(
    (await run.ledger.openTasks()).filter(({ parentId }) => parentId === null).map((task) => [task.tokenId, task]),
  );

  const cancel = async (token: Token): Promise<void> => {
    for (const child of run.tokens.childrenOf(token)) {
      await cancel(child);
      gather(run, child);
    }
    if (run.calls) {
      await rollBackAt(run, token);
      run.calls.ended(token);
      unpin(run, token);
    }
    if (token.process) return closeCall(run, token, "cancelled");
    const node = run.nodeOf(token);
    const scope = new Scope(run, token);
    const task = tasks.get(token.id);
    await closeExtras(run, token, closure);
    if (token.roundId) {
      const round = await run.ledger.round(token.roundId);
      await closeSeats(run, token, round, closure);
      if (round.state === "open") {
        run.ledger.rounds.update(round, { state: "cancelled", closedAt: run.ports.now });
        if (closure === "cancelled") carryNoVerdict(token, round);
      }
    } else if (task) await closeTask(scope, task, closure);
    if (token.loop) dropOverviews(scope, node);
    // A token that is still on its way here has not started, so it has nothing to end.
    if (token.entered) {
      await finish(scope, node);
      // An end event that takes its own scope down has done its work.
      const type = node.type === "endEvent" && !token.waits ? "element-left" : "element-cancelled";
      run.record({ type, element: node.id, token: token.id }, token);
    }
    run.removeToken(token);
  };
  for (const token of tokens) await cancel(token);
}
