/** What an endpoint can subscribe to. Receivers rely on these names, so none is ever changed. */
export const webhookEventTypes = [
  "request.started",
  "request.ended",
  "request.returned",
  "request.copied",
  "request.commented",
  "request.reminded",
  "task.opened",
  "task.moved",
  "task.decided",
  "task.taken_back",
  "task.closed",
  "task.deadline_near",
  "task.deadline_passed",
] as const;

export type WebhookEventType = (typeof webhookEventTypes)[number];
