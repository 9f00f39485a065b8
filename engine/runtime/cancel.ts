import { closeSeats } from "../countersign/seats.ts";
import { closeTask } from "../elements/user-task.ts";
import { fireExecutionListeners } from "./listeners.ts";
import type { Closure, Task } from "./records.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { Token } from "./state.ts";

/** Removes everything under a token, or under the process, innermost first, with its tasks, seats and variables. */
export const cancelChildren = (run: Run, parentId: string | null, closure: Closure) =>
  cancelAll(run, run.tokens.childrenOf(parentId), closure);

export const cancelToken = (run: Run, token: Token, closure: Closure) => cancelAll(run, [token], closure);

async function cancelAll(run: Run, tokens: Token[], closure: Closure): Promise<void> {
  const tasks = new Map<string, Task>((await run.ledger.openTasks()).map((task) => [task.tokenId, task]));

  const cancel = async (token: Token): Promise<void> => {
    for (const child of run.tokens.childrenOf(token.id)) await cancel(child);
    const node = run.nodeOf(token);
    const scope = new Scope(run, token);
    const task = tasks.get(token.id);
    if (token.roundId) {
      const round = await run.ledger.round(token.roundId);
      await closeSeats(run, token, round, closure);
      if (round.state === "open") run.ledger.rounds.update(round, { state: "cancelled", closedAt: run.ports.now });
    } else if (task) await closeTask(scope, task, closure);
    // A token that is still on its way here has not started, so it has nothing to end.
    if (token.entered) {
      await fireExecutionListeners(scope, node, "end");
      run.record({ type: "element-cancelled", element: node.id, token: token.id });
    }
    run.removeToken(token);
  };
  for (const token of tokens) await cancel(token);
}
