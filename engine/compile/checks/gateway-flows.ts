import { type Finding, flaw } from "../../model/finding.ts";
import { type FlowNode, type ProcessModel, triggerOf } from "../../model/graph.ts";

/** What the peers refuse in a gateway's flows. */
export function gatewayFlows(model: ProcessModel): Finding[] {
  return [...model.nodes.values()].flatMap((node) => {
    if (node.type === "exclusiveGateway") return exclusive(model, node);
    return node.type === "eventBasedGateway" ? eventBased(node) : [];
  });
}

function exclusive({ dialect }: ProcessModel, gateway: FlowNode): Finding[] {
  const { outgoing, defaultFlow } = gateway;
  const [only, second] = outgoing;
  if (!only) return [flaw(gateway, "An exclusive gateway needs a flow out.")];
  if (defaultFlow?.condition) {
    return [flaw(defaultFlow, "A gateway's default flow cannot have a condition. Remove one of the two.")];
  }
  if (!second)
    return only.condition ? [flaw(only, "A gateway's only flow cannot have a condition. Add the other way.")] : [];
  const unguarded = outgoing.filter((flow) => !flow.condition && flow !== defaultFlow);
  const isUnclear = dialect.refusesUnguardedChoices && unguarded.length > (defaultFlow ? 0 : 1);
  return isUnclear
    ? unguarded.map((flow) => flaw(flow, "This flow needs a condition, or must be the gateway's default."))
    : [];
}

function eventBased(gateway: FlowNode): Finding[] {
  if (gateway.async.after) return [flaw(gateway, "An event gateway cannot be asyncAfter.")];
  if (!gateway.outgoing.length) return [flaw(gateway, "An event gateway needs events to wait for.")];
  return gateway.outgoing.flatMap((flow) => {
    const kind = triggerOf(flow.target)?.kind;
    const waits =
      (flow.target.type === "intermediateCatchEvent" || flow.target.type === "receiveTask") && kind && kind !== "link";
    return waits ? [] : flaw(flow, "An event gateway leads only to catch events, and to receive tasks with a message.");
  });
}
