import type { CatchEvent, ReceiveTask } from "../model/graph.ts";
import type { Behaviour } from "../runtime/behaviour.ts";
import { listenFor } from "../runtime/catching.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";
import { addWait } from "../runtime/waits.ts";

/** An intermediate catch event, or a receive task. */
export const catchEvent: Behaviour<CatchEvent | ReceiveTask> = { enter: enterCatch };

export const eventBasedGateway: Behaviour = {
  enter(run, token, gateway) {
    for (const { target } of gateway.outgoing) listenFor(run, token, target);
  },
  flowsOut: ({ token }, { outgoing }) => outgoing.filter(({ id }) => id === token.chosen),
};

function enterCatch(run: Run, token: Token, node: CatchEvent | ReceiveTask): void {
  // Behind an event gateway, the event is what brought the token here.
  const hasHappened = node.incoming.some(({ id, source }) => id === token.via && source.type === "eventBasedGateway");
  if (!hasHappened && !node.trigger) awaitTrigger(run, token);
  // A link, or a cycle that is over, has nothing to wait for.
  else if (hasHappened || !listenFor(run, token, node)) planLeave(run, token);
}

export function awaitTrigger(run: Run, token: Token): void {
  addWait(token, { id: run.ports.newId(), kind: "trigger", elementId: token.elementId });
}
