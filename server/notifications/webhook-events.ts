import type { WebhookEventType } from "../../common/webhook-events.ts";
import type { HistoryEvent } from "../../engine/host.ts";

/** History's events under the names that webhooks give them. */
const names: Partial<Record<HistoryEvent["type"], WebhookEventType>> = {
  "request-started": "request.started",
  "request-ended": "request.ended",
  "request-returned": "request.returned",
  "request-copied": "request.copied",
  commented: "request.commented",
  reminded: "request.reminded",
  "task-opened": "task.opened",
  "task-resumed": "task.opened",
  "task-claimed": "task.moved",
  "task-released": "task.moved",
  "task-transferred": "task.moved",
  "task-delegated": "task.moved",
  "task-resolved": "task.moved",
  "task-decided": "task.decided",
  "vote-taken-back": "task.taken_back",
  "task-closed": "task.closed",
  "deadline-near": "task.deadline_near",
  "deadline-passed": "task.deadline_passed",
};

/** A list of what may leave, so that a field which history gains later does not leave by accident. */
const published = new Set([
  ...["sequence", "actor", "status", "task", "assignee", "from", "to", "decision", "for", "override", "state"],
  ...["people", "groups", "mentions", "comment", "automatic", "by"],
]);

export interface WebhookEvent {
  type: WebhookEventType;
  data: Record<string, unknown>;
}

export function webhookEventOf(event: HistoryEvent): WebhookEvent[] {
  const type = names[event.type];
  if (!type) return [];
  const fields = Object.fromEntries(Object.entries(event).filter(([name]) => published.has(name)));
  const step = "element" in event ? event.element : undefined;
  return [{ type, data: { ...fields, step } }];
}
