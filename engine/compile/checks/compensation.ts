import { type Finding, flaw } from "../../model/finding.ts";
import { type FlowNode, isEventSubProcess, type ProcessModel, triggerOf } from "../../model/graph.ts";

const isTransaction = (node: FlowNode | undefined) => node?.type === "subProcess" && node.isTransaction;

/** Cancel and compensation events mean something only in their own places. */
export function compensation(model: ProcessModel): Finding[] {
  return [...model.nodes.values()].flatMap((node) => {
    const problem = problemWith(model, node);
    return problem ? flaw(node, problem) : [];
  });
}

function problemWith(model: ProcessModel, node: FlowNode): string | undefined {
  const trigger = triggerOf(node);
  const { parent } = node;
  if (trigger?.kind === "cancel") {
    if (node.type === "boundaryEvent")
      return isTransaction(node.attachedTo) ? undefined : "A cancel boundary event belongs on a transaction.";
    return isTransaction(parent) ? undefined : "A cancel end event belongs directly in a transaction.";
  }
  if (node.compensation && (node.compensation.incoming.length || node.compensation.outgoing.length)) {
    return "Its compensation handler cannot have sequence flows in or out.";
  }
  if (trigger?.kind !== "compensate") return undefined;
  if (node.type === "startEvent") {
    const undone = parent?.parent;
    if (!undone) return "A compensation event subprocess belongs inside a subprocess.";
    return undone.compensation ? "Its subprocess already has a compensation handler on its boundary." : undefined;
  }
  const activity = trigger.activity === undefined ? undefined : model.nodes.get(trigger.activity);
  const scopes = parent && isEventSubProcess(parent) ? [parent, parent.parent] : [parent];
  const isKnown =
    trigger.activity === undefined || node.type === "boundaryEvent" || (activity && scopes.includes(activity.parent));
  return isKnown ? undefined : `Its activityRef "${trigger.activity}" is not an activity beside it.`;
}
