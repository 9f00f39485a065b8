import { type Finding, findingAt } from "../finding.ts";
import type { ProcessModel } from "../graph.ts";

/** Both peers refuse an exclusive gateway whose default flow has a condition. */
export function conditionOnDefault(model: ProcessModel): Finding[] {
  return model.flows
    .filter((flow) => flow.condition && flow.source.type === "exclusiveGateway" && flow.source.defaultFlow === flow)
    .map((flow) =>
      findingAt(flow, {
        rule: "invalid-attribute",
        severity: "error",
        subject: "default",
        message: "A gateway's default flow cannot have a condition. Remove one of the two.",
      }),
    );
}
