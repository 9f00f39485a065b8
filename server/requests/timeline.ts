import type { HistoryEvent } from "../../engine/runtime/events.ts";
import type { Decision, RequestStatus } from "../../engine/runtime/records.ts";
import type { Run } from "../../engine/runtime/run.ts";
import type { Verdict } from "../../engine/runtime/state.ts";
import type { Named, Namer } from "../directory/names.ts";
import { stepNameOf } from "./waits.ts";

export type TimelineEntry = { sequence: number; at: Date; actor: Named | null; step?: string; comment?: string } & (
  | { kind: "started" | "claimed" | "released" | "suspended" | "resumed" | "retried" | "stopped" }
  | { kind: "scheduled" | "timed-out" | "overdue" | "incident" }
  | { kind: "decided"; decision: Decision; for: Named | null; override: boolean }
  | { kind: "transferred"; from: Named | null; to: Named | null }
  | { kind: "verdict"; verdict: Verdict; approved: number; seats: number }
  | { kind: "ended"; status: RequestStatus }
);

export function peopleInEvents(events: HistoryEvent[]): (string | null)[] {
  return events.flatMap((event) => [
    event.actor,
    "for" in event ? event.for : null,
    ...("from" in event ? [event.from, event.to] : []),
  ]);
}

/** What people did and what came of it. Moves of tokens are left to the diagram. */
export function timelineOf(events: HistoryEvent[], run: Run, namer: Namer): TimelineEntry[] {
  const person = (id: string | null) => (id === null ? null : namer(id));
  const called = new Map(
    events.flatMap((event) => (event.type === "call-started" ? [[event.called, event.definition]] : [])),
  );
  const entries = events.flatMap((event, index): TimelineEntry | [] => {
    const model = run.modelWith(called.get(event.instance ?? "") ?? run.instance.definitionId);
    const node = "element" in event ? model.nodes.get(event.element) : undefined;
    const comment = "comment" in event ? event.comment : undefined;
    const entry = {
      sequence: event.sequence,
      at: new Date(event.at),
      actor: person(event.actor),
      step: node?.name ?? node?.id,
      comment,
    };
    switch (event.type) {
      case "request-started":
        return { ...entry, kind: event.actor === null && events.some(isTimerStart) ? "scheduled" : "started" };
      case "request-suspended":
        return { ...entry, kind: "suspended" };
      case "request-resumed":
        return { ...entry, kind: "resumed" };
      case "element-entered": {
        if (event.kind !== "boundaryTimer") return [];
        const staysOpen = node?.type === "boundaryEvent" && !node.interrupting;
        return { ...entry, kind: staysOpen ? "overdue" : "timed-out", step: stepNameOf(model, event.element) };
      }
      case "incident-opened":
        return { ...entry, kind: "incident", step: stepNameOf(model, event.element) };
      case "retries-set":
        return { ...entry, kind: event.retries ? "retried" : "stopped", step: stepNameOf(model, event.element) };
      case "task-claimed": {
        // Deciding claims a task, and one line says both.
        const decides = (next: HistoryEvent) =>
          next.type === "task-decided" && next.task === event.task && next.at === event.at;
        return events.slice(index + 1, index + 3).some(decides) ? [] : { ...entry, kind: "claimed" };
      }
      case "task-released":
        return { ...entry, kind: "released" };
      case "task-transferred":
        return { ...entry, kind: "transferred", from: person(event.from), to: person(event.to) };
      case "task-decided":
        return {
          ...entry,
          kind: "decided",
          decision: event.decision,
          for: person(event.for),
          override: event.override,
        };
      case "round-decided": {
        const { approved, seats } = event.tally;
        return seats > 1 ? { ...entry, kind: "verdict", verdict: event.verdict, approved, seats } : [];
      }
      case "request-ended":
        return { ...entry, kind: "ended", status: event.status };
      default:
        return [];
    }
  });
  return entries.filter((entry, index) => !repeats(entry, entries[index - 1]));
}

const isTimerStart = (event: HistoryEvent) => event.type === "element-entered" && event.kind === "startTimerEvent";

/** A multi-instance step fails, and is retried, once for each instance. */
function repeats({ kind, step, actor }: TimelineEntry, previous: TimelineEntry | undefined): boolean {
  const isOfWork = kind === "incident" || kind === "retried";
  return isOfWork && previous?.kind === kind && previous.step === step && previous.actor?.id === actor?.id;
}
