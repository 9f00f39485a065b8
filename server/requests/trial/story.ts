import type { Named, Namer } from "../../../engine/base/named.ts";
import type { TypedValue } from "../../../engine/base/value.ts";
import { type Automatic, type Decision, type HistoryEvent, type PlayedTrial, someone } from "../../../engine/host.ts";
import { type FlowNode, fieldsIn, type ProcessModel, type SequenceFlow } from "../../../engine/model/graph.ts";
import { readsIn } from "../../../engine/model/reads.ts";

export type Happening =
  | { kind: "decided"; name: string; decision: Decision; person: Named | null; automatic?: Automatic }
  | { kind: "accepted" | "rejected" | "branch" | "passed" | "error" | "upheld"; name: string }
  | { kind: "rerouted" | "unread" }
  | { kind: "empty"; fields: string[] }
  | { kind: "copied"; people: Named[] };

const mostShown = 300;

export const peopleInStory = (events: HistoryEvent[]) =>
  events.flatMap((event) =>
    event.type === "task-decided" ? [event.for, event.actor] : "people" in event ? event.people : [],
  );

/** The labels of the empty fields that a default flow's siblings hold against a threshold. */
function emptiesTaking(flow: SequenceFlow, model: ProcessModel, values: Map<string, TypedValue>): string[] {
  if (flow !== flow.source.defaultFlow) return [];
  const reads = flow.source.outgoing.flatMap(({ condition: expression }) =>
    expression ? readsIn({ expression, role: "condition" }) : [],
  );
  const isEmpty = (name: string) => (values.get(name)?.value ?? null) === null;
  const names = new Set(reads.filter(({ name, use }) => use === "number" && isEmpty(name)).map(({ name }) => name));
  return [...names].map((name) => fieldsIn(model).find((field) => field.name === name)?.label ?? name);
}

/** What has happened so far, as far as a designer needs to follow the route. */
export function storyOf({ request, modelAt }: PlayedTrial, person: Namer): Happening[] {
  const isWork = (node: FlowNode | undefined) =>
    node?.name && !/^(userTask|startEvent|endEvent|.*Gateway)$/.test(node.type) && !("copy" in node && node.copy);

  const values = request.variables();
  const happenings = request.events.flatMap((event): Happening | Happening[] => {
    if (event.type === "request-copied") return { kind: "copied", people: event.people.map(person) };
    if (event.type === "request-rerouted") return { kind: "rerouted" };
    if (event.type === "request-ended") return event.unread ? { kind: "unread" } : [];
    if (!("element" in event) || !event.element) return [];
    const model = modelAt(event);
    const node = model.nodes.get(event.element);
    const name = node?.name ?? event.element;
    if (event.type === "task-decided") {
      const { decision, automatic } = event;
      const by = event.for ?? (automatic ? null : event.actor);
      return { kind: "decided", name, decision, automatic, person: by === null || by === someone ? null : person(by) };
    }
    if (event.type === "round-decided") return { kind: event.verdict, name };
    if (event.type === "rejection-upheld") return { kind: "upheld", name };
    if (event.type === "error-thrown") return { kind: "error", name: event.code };
    if (event.type === "element-left" && isWork(node)) return { kind: "passed", name };
    const flow = event.type === "flow-taken" ? model.flows.find(({ id }) => id === event.element) : undefined;
    if (!flow) return [];
    const fields = "instance" in event && event.instance ? [] : emptiesTaking(flow, model, values);
    return [
      ...(flow.name ? [{ kind: "branch", name: flow.name } as const] : []),
      ...(fields.length ? [{ kind: "empty", fields } as const] : []),
    ];
  });
  return happenings.slice(-mostShown);
}
