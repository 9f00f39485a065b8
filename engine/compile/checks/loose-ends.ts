import { type Finding, flaw } from "../../model/finding.ts";
import type { FlowNode, ProcessModel } from "../../model/graph.ts";

/** What Camunda refuses, though it could be run. */
export function looseEnds(model: ProcessModel): Finding[] {
  if (!model.dialect.refusesLooseEnds) return [];
  return [...model.nodes.values()].flatMap((node) => {
    const problem = problemWith(node);
    return problem ? flaw(node, problem) : [];
  });
}

function problemWith(node: FlowNode): string | undefined {
  const { incoming, outgoing, compensation } = node;
  if (incoming.length > 1 && incoming.some(({ source }) => source.type === "eventBasedGateway"))
    return "An event behind an event gateway cannot have another flow in.";
  if (node.isForCompensation && incoming.length + outgoing.length)
    return "A compensation handler cannot have sequence flows in or out.";
  if (compensation && !compensation.isForCompensation)
    return `Its compensation handler "${compensation.id}" needs isForCompensation="true".`;
  if (node.async.after && outgoing.some(({ id }) => id.startsWith("sequenceFlow@")))
    return "The flows out of an asyncAfter element need ids.";
  const canEscalate = ["subProcess", "callActivity", "userTask"].includes(node.type);
  return !canEscalate && node.boundaries.some(({ trigger }) => trigger.kind === "escalation")
    ? "An escalation boundary event belongs on a subprocess, a call activity or a user task."
    : undefined;
}
