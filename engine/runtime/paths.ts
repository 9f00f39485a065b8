import { endCall } from "../elements/call-activity.ts";
import { compensated } from "../elements/compensation.ts";
import { stillLate } from "../elements/complex-gateway.ts";
import { stopHandlers } from "../elements/subprocess.ts";
import { commitAt } from "../logic/transactions.ts";
import { type FlowNode, isEventSubProcess } from "../model/graph.ts";
import { planLeave } from "./lifecycle.ts";
import { carriedBy, joined } from "./path-verdicts.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { Token } from "./state.ts";
import { dropWaits } from "./waits.ts";

// How a path goes from one token to the next, and what its end means for the scope around it.

/** The next token on the path of `from`, with all that a path keeps. */
export function follow(run: Run, from: Token, to: FlowNode): Token {
  const token = run.addToken(run.tokens.parentOf(from), {
    elementId: to.id,
    carried: carriedBy(from),
    late: stillLate(run, from, to),
    kept: from.kept,
    trail: from.trail,
  });
  for (const name of from.kept ?? []) {
    const value = run.variables.get(from.id, name);
    if (value) new Scope(run, token).setLocal(name, value);
  }
  return token;
}

/** Hands a token's verdicts to the scope around it. A called process keeps its own. */
export function gather(run: Run, token: Token): void {
  const owner = run.tokens.parentOf(token);
  if (owner !== run.tokens.root && !token.process)
    owner.gathered = joined(owner.gathered, carriedBy(token), token.loop?.carried);
}

/** For a token that has been removed, and that nothing follows. */
export async function pathEnded(run: Run, token: Token): Promise<void> {
  gather(run, token);
  await endIfEmpty(run, run.tokens.parentOf(token));
}

export async function endIfEmpty(run: Run, owner: Token): Promise<void> {
  const rest = run.tokens.childrenOf(owner);
  if (rest.length) {
    const { eventSubProcessesStopWithMainPath } = run.modelOf(owner).dialect;
    if (eventSubProcessesStopWithMainPath && rest.every((each) => isEventSubProcess(run.nodeOf(each))))
      stopHandlers(run, owner);
  } else if (run.calls && !(await commitAt(run, owner))) return;
  // The request itself ends once its run has settled.
  else if (owner === run.tokens.root) dropWaits(run, owner);
  else if (owner.process) await endCall(run, owner);
  else if (owner.undoing || run.nodeOf(owner).type !== "subProcess") await compensated(run, owner);
  else planLeave(run, owner);
}
