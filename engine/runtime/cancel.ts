import { behaviourOf } from "./behaviour.ts";
import { carryOpenVerdict } from "./doubts.ts";
import { finish } from "./lifecycle.ts";
import { handVerdictsUp } from "./paths.ts";
import type { Closure } from "./records.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { Token } from "./state.ts";
import { roundBegunBy } from "./step-verdicts.ts";

/** Removes everything under a token, innermost first, with its tasks, seats and variables. */
export async function cancelChildren(run: Run, owner: Token, closure: Closure, spared?: Token): Promise<void> {
  const children = run.tokens.childrenOf(owner).filter((child) => child !== spared);
  await cancelTokens(run, children, closure);
  handVerdictsUp(run, ...children);
}

export async function cancelTokens(run: Run, tokens: Token[], closure: Closure): Promise<void> {
  const woken = tokens.length ? await run.wake() : undefined;
  for (const token of tokens.flatMap((each) => [each, ...(woken?.get(each) ?? [])])) await cancel(run, token, closure);
}

async function cancel(run: Run, token: Token, closure: Closure): Promise<void> {
  await cancelChildren(run, token, closure);
  await run.calls?.cancelled(run, token);
  await behaviourOf(run, token).cancel?.(run, token, closure);
  // A token that is still on its way to its node has not started, so it has nothing to end.
  if (token.entered) {
    const node = run.nodeOf(token);
    if (node.type === "userTask") breakOffRound(run, token, closure);
    await finish(new Scope(run, token), node);
    // An end event that takes its own scope down has done its work.
    const type = node.type === "endEvent" && !token.waits ? "element-left" : "element-cancelled";
    run.record({ type, element: node.id, token: token.id }, token);
  }
  run.removeToken(token);
}

function breakOffRound(run: Run, token: Token, closure: Closure): void {
  const round = roundBegunBy(run, token);
  if (!round) return;
  // With no policy, the first yes stands for the step only until the others have spoken.
  if (round.verdict === "accepted" && token.loop && token.loop.completed < token.loop.total) round.verdict = null;
  if (closure === "not-needed") round.notNeeded = true;
  carryOpenVerdict(run, token);
}
