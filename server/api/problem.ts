import { STATUS_CODES } from "node:http";
import { isRefusal, type RefusalKind, refusalKinds } from "../../engine/base/refusal.ts";
import { isOutage } from "../../engine/host.ts";
import { log } from "../platform/log.ts";
import { noteOutage, outageDetail, retryAfterSeconds } from "../platform/outage.ts";

const statuses: Record<RefusalKind, number> = {
  "bad-input": 400,
  unauthenticated: 401,
  forbidden: 403,
  "not-found": 404,
  "wrong-state": 409,
  "too-large": 413,
  "cannot-continue": 422,
  busy: 503,
};

/** An RFC 9457 answer. */
export function problem(status: number, code: string, detail: string, details: object = {}): Response {
  const headers = new Headers({ "content-type": "application/problem+json" });
  if (status === 401) headers.set("www-authenticate", 'Basic realm="Countersign", charset="UTF-8"');
  if (status === 503) headers.set("retry-after", `${retryAfterSeconds}`);
  return new Response(JSON.stringify({ ...details, title: STATUS_CODES[status], status, code, detail }), {
    status,
    headers,
  });
}

export function problemOf(error: unknown): Response {
  if (isRefusal(error)) return problem(statuses[refusalKinds[error.code]], error.code, error.message, error.details);
  if (isOutage(error)) {
    noteOutage(error);
    return problem(503, "database-unavailable", outageDetail);
  }
  log.error({ err: error }, "An API call failed");
  return problem(500, "internal", "Something went wrong on the server. Its log has the cause.");
}
