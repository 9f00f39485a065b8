import { isRefusal, type RefusalCode, type RefusalKind, refusalKinds } from "../../../engine/base/refusal.ts";
import { isOutage } from "../../../engine/host.ts";
import type { Finding } from "../../../engine/model/finding.ts";
import { log } from "../../platform/log.ts";
import { noteOutage, retryAfterSeconds } from "../../platform/outage.ts";

/** Where one call's status differs from the usual one. */
export type Statuses = Partial<Record<RefusalCode | RefusalKind, number>>;

// Camunda answers 500 to whatever its engine turns down, and its clients go by that.
const statusOfKind: Record<RefusalKind, number> = {
  "bad-input": 400,
  unauthenticated: 401,
  forbidden: 403,
  "not-found": 404,
  "wrong-state": 500,
  "too-large": 413,
  "cannot-continue": 500,
  busy: 503,
};

const typeOfStatus: Record<number, string> = {
  401: "AuthenticationException",
  403: "AuthorizationException",
  500: "ProcessEngineException",
  501: "RestException",
  503: "RestException",
};

const typeOfCode: Partial<Record<RefusalCode, string>> = {
  "task-claimed": "TaskAlreadyClaimedException",
  "lock-not-held": "RestException",
  suspended: "SuspendedEntityInteractionException",
};

export function errorAnswer(status: number, message: string, fields: object = {}): Response {
  const headers = new Headers({ "content-type": "application/json" });
  if (status === 401) headers.set("www-authenticate", 'Basic realm="Countersign", charset="UTF-8"');
  if (status === 503) headers.set("retry-after", `${retryAfterSeconds}`);
  const type = typeOfStatus[status] ?? "InvalidRequestException";
  const body = { type, message, code: status === 500 ? 0 : null, ...fields };
  return new Response(JSON.stringify(body), { status, headers });
}

export function answerTo(error: unknown, statuses: Statuses = {}): Response {
  if (isOutage(error)) {
    noteOutage(error);
    return errorAnswer(503, "The database does not answer. The call may or may not have been carried out.");
  }
  if (!isRefusal(error)) {
    log.error({ err: error }, "An API call failed");
    return errorAnswer(500, "Something went wrong on the server. Its log has the cause.");
  }
  const kind = refusalKinds[error.code];
  const type = typeOfCode[error.code];
  return errorAnswer(statuses[error.code] ?? statuses[kind] ?? statusOfKind[kind], error.message, type ? { type } : {});
}

/** The Modeler knows a faulty model by the start of this message. */
export function parseErrorAnswer(files: { name: string; findings: Finding[] }[]): Response {
  const reported = (findings: Finding[], wanted: Finding["severity"]) =>
    findings
      .filter(({ severity }) => severity === wanted)
      .map(({ message, line, elementId }) => ({ message, line, column: 0, mainElementId: elementId }));
  const reports = files.map(({ name, findings }) => ({
    name,
    errors: reported(findings, "error"),
    warnings: reported(findings, "warning"),
  }));
  const lines = reports.flatMap(({ name, errors }) => errors.map(({ message }) => `* ${message} | ${name}`));
  return errorAnswer(400, `ENGINE-09005 Could not parse BPMN process. Errors:\n${lines.join("\n")}`, {
    type: "ParseException",
    code: 0,
    details: Object.fromEntries(reports.map(({ name, ...report }) => [name, report])),
  });
}
