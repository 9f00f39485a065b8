import type { Named, Namer } from "../../../engine/base/named.ts";
import type { Automatic, HistoryEvent, Signers, Task } from "../../../engine/host.ts";

/** A line of the timeline that is one sentence about a step, some people or some fields. */
export type ActionEntry = { people?: Named[]; fields?: string[]; target?: string } & (
  | { kind: "transferred" | "assigned" | "stood-in" | "delegated" | "resolved" | "called-back" | "subtask" }
  | { kind: "took-back" | `added-${Signers["position"]}` | "removed" | "returned" | "returned-to-requester" }
  | { kind: "copied" | "informed" | "mentioned" | "commented" | "reminded" | "edited" }
  | { kind: "turn" | "deadline-near" | "deadline-passed" | "round-outdated" | "changed-after-approval" }
  | { kind: "rerouted" | "rejection-upheld" }
  | { kind: "moved"; from: Named }
  | { kind: "passed-on"; from: Named | null; by: Automatic }
);

interface Words {
  person: Namer;
  group: Namer;
  stepName(id: string): string | undefined;
  /** Undefined for any other element, such as a gateway. */
  userTaskName(id: string): string | undefined;
  labels(names: string[]): string[];
}

export function actionEntryOf(event: HistoryEvent, task: Task | undefined, words: Words): ActionEntry | undefined {
  const { person, group, stepName, userTaskName, labels } = words;
  const named = (...ids: (string | null)[]) => ids.flatMap((id) => (id === null ? [] : person(id)));
  switch (event.type) {
    case "task-transferred":
    case "seat-transferred": {
      const by = "by" in event ? event.by : undefined;
      const [from = null] = named(event.from);
      const people = named(event.to);
      if (by === "stand-in") return { kind: "stood-in", people: named(event.from) };
      if (by) return { kind: "passed-on", from, people, by };
      if (!from) return { kind: "assigned", people };
      return from.id === event.actor ? { kind: "transferred", people } : { kind: "moved", from, people };
    }
    case "task-delegated":
      return { kind: "delegated", people: named(event.to) };
    case "task-resolved":
      return event.actor === event.to
        ? { kind: "called-back", people: named(event.from) }
        : { kind: "resolved", people: named(event.to) };
    case "task-opened":
      return task?.kind === "subtask" ? { kind: "subtask", people: named(event.assignee) } : undefined;
    case "task-resumed":
      return { kind: "turn", people: named(event.assignee) };
    case "vote-taken-back":
      return { kind: "took-back" };
    case "signers-added":
      return { kind: `added-${event.position}`, people: named(...event.people) };
    case "signer-removed":
      return { kind: "removed", people: named(event.person) };
    case "request-returned":
      return event.to === null ? { kind: "returned-to-requester" } : { kind: "returned", target: stepName(event.to) };
    case "request-rerouted":
      return { kind: "rerouted", fields: labels(event.fields), target: event.element && userTaskName(event.element) };
    case "rejection-upheld":
      return { kind: event.type };
    case "request-copied":
      if (event.byMention) return { kind: "mentioned", people: named(...event.people) };
      return { kind: event.element ? "informed" : "copied", people: named(...event.people) };
    case "commented":
      return { kind: "commented", people: named(...event.mentions) };
    case "reminded":
      return { kind: "reminded", people: [...named(...event.people), ...event.groups.map(group)] };
    case "deadline-near":
    case "deadline-passed":
      return { kind: event.type, people: named(event.assignee) };
    case "round-outdated":
    case "changed-after-approval":
      return { kind: event.type, fields: labels(event.fields) };
    default:
      return undefined;
  }
}
