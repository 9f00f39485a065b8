import type { NoticeKind } from "../../common/notification-text.ts";
import type { Commit, HistoryEvent } from "../../engine/host.ts";

/** Something to tell, with its audience as a command knows it. The directory is asked later. */
export interface Notice {
  kind: NoticeKind;
  people?: string[];
  groups?: string[];
  /** Whether the task's candidates are told. */
  candidates?: true;
  /** Whether the people's stand-ins are told. */
  standIns?: true;
  /** Whether those who have heard of the task already are left out. */
  once?: true;
  /** Those who wrote a comment or were mentioned ahead of the event with this number are told. */
  talkedBefore?: number;
  /** Those who have decided are told, and those whom these tasks were waiting for. */
  closedTasks?: string[];
  /** They hear of it in another way. */
  except?: string[];
  task?: string;
  status?: string;
  comment?: string;
}

/** What people must hear of one command. `events` are its own, in order. */
export function noticesOf(events: HistoryEvent[], { instance, tasks, gotEveryApproval }: Commit): Notice[] {
  const requester = instance.requester === null ? [] : [instance.requester];
  // A task to resubmit needs no notice, because the requester is told of the return.
  const open = new Set(tasks.filter(({ state, kind }) => state === "open" && kind !== "resubmit").map(({ id }) => id));
  // Only a task's last move counts.
  const moves = new Map(events.flatMap(moveOf).map((move) => [move.task, move]));
  const handed = [...moves.values()].filter(({ task }) => open.has(task));
  return [
    ...events.flatMap((event) => noticesFor(event, events, requester)),
    ...(gotEveryApproval ? [{ kind: "every-approval", people: requester } as const] : []),
    ...handed.flatMap((move): Notice[] => [move, { kind: "needs-owner", task: move.task, once: move.once }]),
  ];
}

type Move = Notice & { task: string };

const holderOf = (holder: string | null): Partial<Notice> =>
  holder === null ? { candidates: true } : { people: [holder], standIns: true };

function moveOf(event: HistoryEvent): Move[] {
  const to = (holder: string | null, kind: NoticeKind, task: string, comment?: string): Move[] => [
    { ...holderOf(holder), kind: holder === null ? "offered" : kind, task, comment },
  ];
  switch (event.type) {
    case "task-opened":
    case "task-resumed":
      return to(event.assignee, "assigned", event.task);
    case "task-claimed":
    case "task-released":
      return to(event.to, "assigned", event.task);
    case "task-transferred":
      return to(event.to, event.by || event.actor === null ? "assigned" : "transferred", event.task, event.comment);
    case "task-delegated":
      return to(event.to, "delegated", event.task, event.comment);
    case "task-resolved":
      return to(event.to, "resolved", event.task, event.comment);
    case "task-edited":
      return event.fields.some((field) => field.startsWith("candidate"))
        ? [{ kind: "offered", task: event.task, candidates: true, once: true }]
        : [];
    default:
      return [];
  }
}

function noticesFor(event: HistoryEvent, events: HistoryEvent[], requester: string[]): Notice[] {
  switch (event.type) {
    case "request-ended": {
      const reason = event.status === "rejected" ? events.flatMap(reasonOf).at(-1) : undefined;
      const isCutShort = event.status === "withdrawn" || event.status === "cancelled";
      const closedTasks = isCutShort
        ? events.flatMap((each) => (each.type === "task-closed" ? each.task : []))
        : undefined;
      return [
        { kind: "ended", people: requester, closedTasks, status: event.status, comment: event.comment ?? reason },
      ];
    }
    case "request-returned":
      return [{ kind: "returned", people: requester, comment: event.comment }];
    case "request-copied":
      if (event.byMention) return [{ kind: "mentioned", people: event.people, comment: events.flatMap(commentOf)[0] }];
      return [{ kind: event.element ? "informed" : "copied", people: event.people, comment: event.comment }];
    case "commented":
      return [
        { kind: "mentioned", people: event.mentions, comment: event.comment },
        {
          kind: "commented",
          people: requester,
          talkedBefore: event.sequence,
          except: event.mentions,
          comment: event.comment,
        },
      ];
    case "reminded":
      return [{ kind: "reminded", people: event.people, groups: event.groups, standIns: true, comment: event.comment }];
    case "deadline-near":
    case "deadline-passed":
      return [{ ...holderOf(event.assignee), kind: event.type, task: event.task }];
    default:
      return [];
  }
}

const reasonOf = (event: HistoryEvent) =>
  event.type === "task-decided" && event.decision === "rejected" && event.comment ? [event.comment] : [];

const commentOf = (event: HistoryEvent) => ("comment" in event && event.comment ? [event.comment] : []);
