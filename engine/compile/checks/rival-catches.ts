import { type Finding, flaw } from "../../model/finding.ts";
import { type FlowNode, handlersOf, label, type ProcessModel, startsOf, triggerOf } from "../../model/graph.ts";

/** Events that listen together, and could not be told apart by what arrives. */
export function rivalCatches(model: ProcessModel): Finding[] {
  const { refusesRivalCatches: isStrict } = model.dialect;
  const nodes = [...model.nodes.values()];
  const groups = [
    handlersOf(model),
    ...nodes.flatMap((node) => [
      node.boundaries,
      node.type === "subProcess" ? handlersOf(node) : [],
      node.type === "eventBasedGateway" ? node.outgoing.map(({ target }) => target) : [],
    ]),
  ];
  const keyOf = (node: FlowNode): string | undefined => {
    const trigger = triggerOf(node);
    if (trigger?.kind === "message") return `the message "${trigger.name.source}"`;
    if (trigger?.kind === "signal" && isStrict) return `the signal "${trigger.name.source}"`;
    return trigger?.kind === "cancel" || trigger?.kind === "compensate" ? `the ${trigger.kind} event` : undefined;
  };
  const startKeyOf = (node: FlowNode) => {
    const trigger = triggerOf(node);
    return trigger?.kind === "conditional" ? `the condition ${trigger.condition.source}` : keyOf(node);
  };
  return [
    ...rivals(startsOf(model), startKeyOf),
    ...groups.flatMap((group) => [...rivals(group, keyOf), ...(isStrict ? rivalEscalations(group) : [])]),
  ];
}

function rivals(group: FlowNode[], keyOf: (node: FlowNode) => string | undefined): Finding[] {
  const first = new Map<string, FlowNode>();
  return group.flatMap((node) => {
    const key = keyOf(node);
    const rival = key && first.get(key);
    if (key && !rival) first.set(key, node);
    return rival ? flaw(node, `${label(rival)} already waits for ${key} here.`) : [];
  });
}

/** One with no code takes every escalation, so it is a rival of any other. */
function rivalEscalations(group: FlowNode[]): Finding[] {
  const codes = new Map(
    group.flatMap((node) => {
      const trigger = triggerOf(node);
      return trigger?.kind === "escalation" ? [[node, trigger.code] as const] : [];
    }),
  );
  const takesAll = [...codes.values()].includes(undefined);
  return rivals([...codes.keys()], (node) => (takesAll ? "any escalation" : `the escalation "${codes.get(node)}"`));
}
