export type FindingRule =
  | "malformed-xml"
  | "truncated-xml"
  | "not-xml"
  | "wrong-encoding"
  | "not-bpmn"
  | "no-process"
  | "not-executable"
  | "missing-id"
  | "duplicate-id"
  | "unsupported"
  | "broken-reference"
  | "start-event"
  | "invalid-structure"
  | "last-vote-decides"
  | "impossible-verdict"
  | "invalid-expression"
  | "invalid-condition"
  | "invalid-attribute"
  | "invalid-policy"
  | "ignored"
  | "rounded-share"
  | "rejection-continues"
  | "unset-variable";

/** An error means that the model cannot run. A warning does not stop it. */
export interface Finding {
  rule: FindingRule;
  severity: "error" | "warning";
  elementId: string | null;
  line: number;
  message: string;
  /** The name or text that is at fault, for translated messages. */
  subject: string;
}

export function findingAt(
  element: { id?: string; line: number },
  { rule, severity, message, subject = "" }: Pick<Finding, "rule" | "severity" | "message"> & { subject?: string },
): Finding {
  const { id = null, line } = element;
  return { rule, severity, elementId: id, line, subject, message: `Line ${line}${id ? `, "${id}"` : ""}: ${message}` };
}

/** Why a model cannot run as it is drawn. */
export function flaw(
  element: { id?: string; line: number },
  message: string,
  rule: FindingRule = "invalid-structure",
): Finding {
  return findingAt(element, { rule, severity: "error", subject: message, message });
}
