import { type Finding, warning } from "../../model/finding.ts";
import type { ProcessModel } from "../../model/graph.ts";

/** A condition that was left blank counts as none, so its flow is taken by everything. */
export function emptyCondition(model: ProcessModel): Finding[] {
  return model.flows
    .filter((flow) => flow.hasBlankCondition && flow.source.outgoing.length > 1 && flow !== flow.source.defaultFlow)
    .map((flow) =>
      warning(
        flow,
        "empty-condition",
        "Its condition is empty, so it always fits. Write one, or make it the default flow.",
      ),
    );
}
