import type { FlowNode } from "../model/graph.ts";
import { joined } from "../runtime/carried.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";

/** Joins as both peers do: by counting tokens against the incoming flows, whichever flow each came by. */
export function enterParallelGateway(run: Run, token: Token, gateway: FlowNode): void {
  if (gateway.incoming.length > 1) {
    token.arrived = true;
    const arrived = run.tokens
      .childrenOf(token.parentId)
      .filter((each) => each.arrived && each.elementId === gateway.id);
    if (arrived.length < gateway.incoming.length) return;
    token.arrived = undefined;
    token.carried = joined(arrived.map(({ carried }) => carried));
    for (const other of arrived.filter((each) => each !== token)) {
      run.record({ type: "element-left", element: gateway.id, token: other.id });
      run.removeToken(other);
    }
  }
  planLeave(run, token);
}
