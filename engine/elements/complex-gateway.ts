import type { FlowNode } from "../model/graph.ts";
import type { Behaviour } from "../runtime/behaviour.ts";
import { cancelTokens } from "../runtime/cancel.ts";
import { isBehind, pathEnded } from "../runtime/paths.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { type Join, joinAt, merge, waysOf } from "./gateways.ts";

// When the gateway fires, the tokens that are still on their way to it are marked as late, and end when they get there.
// The gateway itself remembers nothing, so it is ready at once for the next time round a loop.

export const complexGateway: Behaviour = { enter: enterComplexGateway };

async function enterComplexGateway(run: Run, token: Token, gateway: FlowNode): Promise<void> {
  if (token.late?.some((late) => late.gateway === gateway.id)) {
    run.record({ type: "element-left", element: gateway.id, token: token.id }, token);
    run.removeToken(token);
    return pathEnded(run, token);
  }
  token.arrived = true;
  activate(run, joinAt(run, token));
}

/** Fires a complex gateway if its condition holds, and returns whether it did. */
export function activate(run: Run, join: Join): boolean {
  const { gateway, arrived, others } = join;
  const last = arrived.at(-1);
  if (gateway.type !== "complexGateway" || !last) return false;
  const names = new Map([["activationCount", BigInt(arrived.length)]]);
  if (!new Scope(run, last).holds(gateway.activation, gateway, { names })) return false;
  const flows = arrived.map(({ via = "" }) => via);
  for (const token of others) {
    if (isBehind(waysOf(run, token, gateway), flows))
      token.late = [...(token.late ?? []), { gateway: gateway.id, flows }];
  }
  merge(run, join);
  return true;
}

/** Too few came, and nothing is left that could move. The paths end, so that the request does not wait for ever. */
export async function giveUp(run: Run, { arrived }: Join): Promise<void> {
  run.instance.state.brokenOff = true;
  for (const token of arrived) {
    await cancelTokens(run, [token], "not-needed");
    await pathEnded(run, token);
  }
}
