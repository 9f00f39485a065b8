import { type Finding, findingAt, flaw } from "../../model/finding.ts";
import { type Container, type Element, isEventSubProcess, type ProcessModel, startsOf } from "../../model/graph.ts";

export function startEvents(model: ProcessModel): Finding[] {
  const subProcesses = [...model.nodes.values()].filter((node) => node.type === "subProcess");
  const handlers = subProcesses.filter(isEventSubProcess).flatMap((handler) => {
    if (handler.incoming.length || handler.outgoing.length)
      return flaw(handler, "An event subprocess cannot have sequence flows in or out.");
    const lenient = startsOf(handler).find(({ trigger, interrupting }) => trigger?.kind === "error" && !interrupting);
    return lenient && model.dialect.refusesRivalCatches ? flaw(lenient, "An error always interrupts.") : [];
  });
  return [...[model, ...subProcesses].flatMap(oneWayIn), ...handlers];
}

function oneWayIn(container: Container & Element): Finding[] {
  const starts = startsOf(container);
  const plain = starts.filter(({ trigger }) => !trigger).length;
  if (starts.length && plain <= 1) return [];
  const message = `It needs a start event, and at most one with no trigger; it has ${plain}.`;
  return [findingAt(container, { rule: "start-event", severity: "error", subject: `${plain}`, message })];
}
