import type { FlowNode } from "../../../engine/model/graph.ts";
import type { Fact } from "./subject.ts";
import type { Wording } from "./wording.ts";

export function componentFacts(_words: Wording, _node: FlowNode): Fact[] {
  return [];
}
