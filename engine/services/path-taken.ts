import type { FlowNode } from "../model/graph.ts";
import { reachable } from "../model/paths.ts";
import type { HistoryEvent } from "../runtime/events.ts";
import type { Run } from "../runtime/run.ts";

/** Elements of a request's own process, for its diagram. */
export interface PathTaken {
  /** Those that it has gone through, and that no going back has undone. */
  passed: string[];
  active: string[];
  rejected: string[];
  /** The step that returned it, until it moves on from where it went back to. */
  returned: string[];
}

export function pathTaken(run: Run, events: HistoryEvent[]): PathTaken {
  const { model, tokens } = run;
  const { steps, returned } = run.instance.state;
  const standing = new Set(standingElements(run, events));
  const flows = model.flows.filter(({ id }) => standing.has(id));
  // A step that was returned from, withdrawn at or timed out was entered too.
  const isLeft = ({ id, outgoing }: FlowNode) =>
    standing.has(id) && (!outgoing.length || outgoing.some((flow) => standing.has(flow.id)));
  const active = tokens.all().flatMap(({ instanceId, elementId }) => (instanceId ? [] : elementId));
  const lastReturn = returned && events.findLast((event) => event.type === "request-returned");
  return {
    passed: [...[...model.nodes.values()].filter(isLeft), ...flows].map(({ id }) => id),
    active: [...new Set(active)],
    rejected: steps.flatMap(({ step, verdict, calls, undone }) =>
      verdict === "rejected" && !calls && !undone ? step : [],
    ),
    returned: lastReturn && !lastReturn.instance ? [lastReturn.element] : [],
  };
}

function standingElements({ model }: Run, events: HistoryEvent[]): string[] {
  let entered: string[] = [];
  const goBackTo = (id: string | null | undefined) => {
    const node = model.nodes.get(id ?? "");
    const since = node ? entered.lastIndexOf(node.id) : -1;
    const after = [...(node ? reachable(model, node, () => true) : [])];
    // What a parallel branch did meanwhile stands.
    const undone = new Set(after.flatMap(({ id, outgoing }) => [id, ...outgoing.map((flow) => flow.id)]));
    entered = node ? entered.filter((each, index) => index <= since || !undone.has(each)) : [];
  };
  for (const event of events) {
    if (event.type === "request-returned" && (event.to === null || !event.instance)) goBackTo(event.to);
    else if (event.instance) continue;
    else if (event.type === "request-rerouted") goBackTo(event.element);
    else if (event.type === "element-entered" || event.type === "flow-taken") entered.push(event.element);
  }
  return entered;
}
