/** What each refusal means to a caller. HTTP statuses and translations hang off these codes, so they never change. */
export const refusalKinds = {
  "invalid-input": "bad-input",
  "invalid-model": "bad-input",
  "invalid-policy": "bad-input",
  "invalid-binding": "bad-input",
  "invalid-form": "bad-input",
  "file-unavailable": "bad-input",
  "vote-missing": "bad-input",
  "reason-missing": "bad-input",
  "unknown-person": "bad-input",
  "host-not-allowed": "bad-input",
  "no-receiver": "bad-input",
  "several-receivers": "bad-input",
  unauthenticated: "unauthenticated",
  forbidden: "forbidden",
  "not-your-task": "forbidden",
  "not-offered": "forbidden",
  "override-forbidden": "forbidden",
  recused: "forbidden",
  "reaches-outside": "forbidden",
  "not-found": "not-found",
  "already-exists": "wrong-state",
  overlapping: "wrong-state",
  "task-closed": "wrong-state",
  "task-claimed": "wrong-state",
  "request-ended": "wrong-state",
  "cannot-reject": "wrong-state",
  "cannot-release": "wrong-state",
  "already-seated": "wrong-state",
  "removed-from-step": "wrong-state",
  "transfer-to-requester": "wrong-state",
  "stale-revision": "wrong-state",
  "stale-version": "wrong-state",
  "settings-lost": "wrong-state",
  "changed-meanwhile": "wrong-state",
  "draft-changed": "wrong-state",
  "process-exists": "wrong-state",
  "process-renamed": "wrong-state",
  "not-executable": "wrong-state",
  "fields-unsettled": "wrong-state",
  suspended: "wrong-state",
  "lock-not-held": "wrong-state",
  "in-use": "wrong-state",
  "still-called": "wrong-state",
  "task-waiting": "wrong-state",
  "task-delegated": "wrong-state",
  "not-delegated": "wrong-state",
  "not-a-deputy": "wrong-state",
  "cannot-remove": "wrong-state",
  "cannot-take-back": "wrong-state",
  "cannot-return": "wrong-state",
  "already-decided": "wrong-state",
  "too-soon": "wrong-state",
  unchanged: "wrong-state",

  "not-waiting": "wrong-state",
  "already-approved": "wrong-state",
  "would-write-again": "wrong-state",
  "mail-off": "wrong-state",
  "last-admin": "wrong-state",
  "too-many-webhooks": "wrong-state",
  "idempotency-key-reused": "wrong-state",
  "too-large": "too-large",
  "workbook-too-large": "too-large",
  "too-many-uploads": "too-large",
  "too-many-drafts": "wrong-state",
  unbound: "cannot-continue",
  "unknown-variable": "cannot-continue",
  "expression-failed": "cannot-continue",
  "cause-withheld": "cannot-continue",
  "listener-failed": "cannot-continue",
  "policy-failed": "cannot-continue",
  "no-route": "cannot-continue",
  "call-failed": "cannot-continue",
  "component-failed": "cannot-continue",
  "timed-out": "cannot-continue",
  "uncaught-error": "cannot-continue",
  "limit-reached": "cannot-continue",
  busy: "busy",
} as const;

export type RefusalCode = keyof typeof refusalKinds;
export type RefusalKind = (typeof refusalKinds)[RefusalCode];

/** A call that was turned down. Nothing was changed. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly code: RefusalCode;
  /** The names and values behind the message, for programs and translations. */
  readonly details: Record<string, unknown>;

  constructor(code: RefusalCode, message: string, details: Record<string, unknown> = {}, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.details = details;
  }
}

/** Goes by name, because Next bundles its own copy of this class and `instanceof` would miss. */
export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && error.name === "Refusal";
}

export function messageOf(error: unknown): string {
  // Node's has no message of its own when every address of a host refuses, as both of localhost's may.
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join("; ");
  return error instanceof Error ? error.message : String(error);
}
