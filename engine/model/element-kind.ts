import { type FlowNode, triggerOf } from "./graph.ts";

const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** Those of Camunda's names that follow no pattern. */
const irregular = new Map([
  ["startEvent timer", "startTimerEvent"],
  ["startEvent compensate", "compensationStartEvent"],
  ["endEvent terminate", "terminateEndEvent"],
  ["endEvent compensate", "compensationEndEvent"],
  ["boundaryEvent cancel", "cancelBoundaryCatch"],
  ["boundaryEvent compensate", "compensationBoundaryCatch"],
  ["intermediateCatchEvent timer", "intermediateTimer"],
  ["intermediateCatchEvent conditional", "intermediateConditional"],
  ["intermediateThrowEvent none", "intermediateNoneThrowEvent"],
  ["intermediateThrowEvent message", "intermediateMessageThrowEvent"],
  ["intermediateThrowEvent escalation", "intermediateEscalationThrowEvent"],
  ["intermediateThrowEvent compensate", "intermediateCompensationThrowEvent"],
  ["startEvent none", "startEvent"],
]);

/** An element's type with its trigger, in the words that Camunda's history uses. */
export function kindOf(node: FlowNode): string {
  const trigger = triggerOf(node)?.kind ?? "none";
  const known = irregular.get(`${node.type} ${trigger}`);
  if (known) return known;
  if (node.type === "startEvent" || node.type === "endEvent") return trigger + capital(node.type);
  if (node.type === "boundaryEvent") return `boundary${capital(trigger)}`;
  if (node.type === "intermediateCatchEvent") return `intermediate${capital(trigger)}Catch`;
  if (node.type === "intermediateThrowEvent") return `intermediate${capital(trigger)}Throw`;
  return node.type === "subProcess" && node.isTransaction ? "transaction" : node.type;
}
