import { type Finding, warning } from "../../model/finding.ts";
import { label, type ProcessModel, type SequenceFlow } from "../../model/graph.ts";

/** A condition is tried when its flow is left, never at the join, which then waits for a token that was not sent. */
export function conditionBeforeJoin(model: ProcessModel): Finding[] {
  return model.flows.filter(isConditionForJoin).map((flow) => {
    const message = `This condition is tried on leaving ${label(flow.source)}, and the join never looks at it. Branch at a gateway first, and join with no conditions.`;
    return warning(flow, "condition-before-join", message, flow.source.name ?? flow.source.id);
  });
}

/** A branch with nothing on it, from a split straight to its own kind of merge, is just that split's choice. */
function isConditionForJoin({ condition, source, target }: SequenceFlow): boolean {
  if (!condition || !target.type.endsWith("Gateway") || target.incoming.length < 2) return false;
  return target.type === "parallelGateway" || source.outgoing.length < 2;
}
