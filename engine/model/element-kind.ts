import type { FlowNode } from "./graph.ts";

const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** An element's type with its trigger, in the words that Camunda's history uses. */
export function kindOf(node: FlowNode): string {
  switch (node.type) {
    case "startEvent":
      return node.trigger ? "startTimerEvent" : "startEvent";
    case "endEvent":
      return "noneEndEvent";
    case "boundaryEvent":
      return `boundary${capital(node.trigger.kind)}`;
    case "intermediateCatchEvent":
      return "intermediateTimer";
    default:
      return node.type;
  }
}
