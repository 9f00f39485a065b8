import type { Named } from "../../../engine/base/named.ts";
import { labelFor } from "../../../engine/forms/label.ts";
import type { Automatic, Decision, HistoryEvent, RequestStatus, Verdict } from "../../../engine/host.ts";
import { listedIn } from "../../../engine/policies/tally.ts";
import type { Inspection } from "./inspection.ts";
import { type ActionEntry, actionEntryOf } from "./timeline-actions.ts";
import { type Fate, fatesOf } from "./votes.ts";
import { stepNameOf } from "./waits.ts";

export type TimelineEntry = {
  sequence: number;
  at: Date;
  actor: Named | null;
  step?: string;
  comment?: string;
  /** The requester could use the actor's account. */
  requesterHadAccess?: boolean;
} & (
  | { kind: "started" | "resubmitted" | "claimed" | "released" | "suspended" | "resumed" | "retried" | "stopped" }
  | { kind: "scheduled" | "timed-out" | "overdue" | "incident" }
  /** An automatic decision has no actor, and is `for` whoever held the task. */
  | { kind: "decided"; decision: Decision; for: Named | null; override: boolean; automatic?: Automatic; fate?: Fate }
  | { kind: "verdict"; verdict: Verdict; approved: number; seats: number }
  | { kind: "ended"; status: RequestStatus; isUnread: boolean }
  | { kind: "action"; action: ActionEntry }
);

export function peopleInEvents(events: HistoryEvent[]): (string | null)[] {
  return events.flatMap((event) => [
    event.actor,
    "for" in event ? event.for : null,
    "person" in event ? event.person : null,
    "assignee" in event ? event.assignee : null,
    ...("from" in event ? [event.from, event.to] : []),
    ...("people" in event ? event.people : []),
    ...("mentions" in event ? event.mentions : []),
  ]);
}

/** What people did and what came of it. Moves of tokens are left to the diagram. */
export function timelineOf(inspection: Inspection): TimelineEntry[] {
  const { events, request, fields } = inspection;
  const person = (id: string | null) => (id === null ? null : inspection.person(id));
  const labels = (names: string[]) =>
    names.map((name) => fields.find((field) => field.name === name)?.label ?? labelFor(name));
  const fateOf = fatesOf(inspection);
  const tasks = new Map(inspection.tasks.map((task) => [task.id, task]));
  const called = new Map(
    events.flatMap((event) => (event.type === "call-started" ? [[event.called, event.definition]] : [])),
  );
  const firstTask = inspection.tasks[0]?.sequence ?? Infinity;

  const entries = events.flatMap((event, index): TimelineEntry | [] => {
    const model = request.modelWith(called.get(event.instance ?? "") ?? request.instance.definitionId);
    const stepName = (id: string) => model.nodes.get(id)?.name ?? model.nodes.get(id)?.id;
    const userTaskName = (id: string) => (model.nodes.get(id)?.type === "userTask" ? stepName(id) : undefined);
    const node = "element" in event ? model.nodes.get(event.element ?? "") : undefined;
    const task = "task" in event ? tasks.get(event.task ?? "") : undefined;
    const entry = {
      sequence: event.sequence,
      at: new Date(event.at),
      actor: person(event.actor),
      step: task?.kind === "subtask" ? task.name : (node?.name ?? node?.id),
      comment: "comment" in event ? event.comment : undefined,
      requesterHadAccess: event.requesterAccess && true,
    };
    // Deciding claims a task or takes it over as a stand-in, and one line says both.
    const isTakenUp = event.type === "task-claimed" || (event.type === "task-transferred" && event.by === "stand-in");
    const decides = (next: HistoryEvent) =>
      next.type === "task-decided" && next.task === task?.id && next.at === event.at;
    if (isTakenUp && events.slice(index + 1, index + 3).some(decides)) return [];

    switch (event.type) {
      case "request-started":
        return { ...entry, kind: event.actor === null && events.some(isTimerStart) ? "scheduled" : "started" };
      case "request-suspended":
        return { ...entry, kind: "suspended" };
      case "request-resumed":
        return { ...entry, kind: "resumed" };
      case "data-submitted": {
        const next = events[index + 1];
        if (next?.type === "data-corrected" && next.comment) {
          const action = { kind: "edited", fields: labels(next.fields) } as const;
          return { ...entry, kind: "action", action, comment: next.comment };
        }
        const isOfRequest = (name: string) => request.model.start?.form.some((field) => field.name === name);
        const edited = labels(event.fields.map(({ name }) => name).filter(isOfRequest));
        const isEdit = event.sequence > firstTask && !event.instance && edited.length > 0;
        return isEdit ? { ...entry, kind: "action", action: { kind: "edited", fields: edited } } : [];
      }
      case "element-entered": {
        if (event.kind !== "boundaryTimer") return [];
        const staysOpen = node?.type === "boundaryEvent" && !node.interrupting;
        return { ...entry, kind: staysOpen ? "overdue" : "timed-out", step: stepNameOf(model, event.element) };
      }
      case "incident-opened":
        return { ...entry, kind: "incident", step: stepNameOf(model, event.element) };
      case "retries-set":
        return { ...entry, kind: event.retries ? "retried" : "stopped", step: stepNameOf(model, event.element) };
      case "task-claimed":
        return { ...entry, kind: "claimed" };
      case "task-released":
        return { ...entry, kind: "released" };
      case "task-decided": {
        if (task?.kind === "resubmit") return { ...entry, kind: "resubmitted" };
        const { decision, override, automatic } = event;
        const vote = {
          decision,
          override,
          automatic,
          for: person(event.for),
          fate: task && fateOf(task, event.sequence),
        };
        // The event names whoever made the call in which a rule decided, and the vote is not theirs.
        return { ...entry, ...vote, kind: "decided", actor: automatic ? null : entry.actor };
      }
      case "round-decided": {
        const { approved, seats } = listedIn(event.tally);
        return seats > 1 ? { ...entry, kind: "verdict", verdict: event.verdict, approved, seats } : [];
      }
      case "request-ended":
        return { ...entry, kind: "ended", status: event.status, isUnread: event.unread !== undefined };
      default: {
        const action = actionEntryOf(event, task, { ...inspection, stepName, userTaskName, labels });
        const comment = action?.kind === "subtask" ? (task?.description ?? undefined) : entry.comment;
        return action ? { ...entry, comment, kind: "action", action } : [];
      }
    }
  });
  return withoutRepeats(entries);
}

const isTimerStart = (event: HistoryEvent) => event.type === "element-entered" && event.kind === "startTimerEvent";

/** A step with many tasks fails, is retried and falls due once for each. */
function withoutRepeats(entries: TimelineEntry[]): TimelineEntry[] {
  const kept: TimelineEntry[] = [];
  for (const entry of entries) {
    const previous = kept.at(-1);
    const isAlike =
      previous?.kind === entry.kind && previous.step === entry.step && previous.actor?.id === entry.actor?.id;
    if (isAlike && (entry.kind === "incident" || entry.kind === "retried")) continue;
    const isSameDeadline =
      isAlike &&
      entry.kind === "action" &&
      previous.kind === "action" &&
      entry.action.kind.startsWith("deadline-") &&
      entry.action.kind === previous.action.kind &&
      +entry.at === +previous.at;
    if (isSameDeadline) previous.action.people?.push(...(entry.action.people ?? []));
    else kept.push(entry);
  }
  return kept;
}
