import type { WebhookEventType } from "../../common/webhook-events.ts";
import type { HistoryEvent } from "../../engine/host.ts";
import { eventForWebhooks } from "../requests/projection.ts";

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

export interface WebhookEvent {
  type: WebhookEventType;
  data: Record<string, unknown>;
}

export function webhookEventOf(event: HistoryEvent): WebhookEvent[] {
  const type = names[event.type];
  if (!type) return [];
  const step = "element" in event ? event.element : undefined;
  return [{ type, data: { ...eventForWebhooks(event), step } }];
}
