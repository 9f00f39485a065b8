import { type Finding, warning } from "../../model/finding.ts";
import type { ProcessModel } from "../../model/graph.ts";

/** Such a gateway runs, but not as a race between events. What it may lead to is checked in gateway-flows.ts. */
export function eventGateway(model: ProcessModel): Finding[] {
  return [...model.nodes.values()].flatMap((node) => {
    if (node.type !== "eventBasedGateway") return [];
    const joins =
      "An event gateway does not join: each flow in starts a wait of its own. Merge them at another gateway first.";
    const isAlone = "An event gateway chooses between events, and this has one. Add another, or remove the gateway.";
    return [
      node.incoming.length > 1 ? warning(node, "event-gateway", joins, "in") : [],
      node.outgoing.length < 2 ? warning(node, "event-gateway", isAlone, "out") : [],
    ].flat();
  });
}
