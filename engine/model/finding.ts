export type FindingRule =
  | "malformed-xml"
  | "truncated-xml"
  | "not-xml"
  | "wrong-encoding"
  | "too-large"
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
  | "outdated-translation"
  | "rounded-share"
  | "rejection-continues"
  | "condition-before-join"
  | "edited-after-approval"
  | "unread-answer"
  | "stray-answer"
  | "unsettled-fields"
  | "unsettled-call"
  | "empty-condition"
  | "endless-join"
  | "event-gateway"
  | "flow-never-taken"
  | "impossible-rule"
  | "misspelt-counter"
  | "no-default-flow"
  | "unreachable-step"
  | "impossible-share"
  | "unknown-person"
  | "deactivated-person"
  | "empty-group"
  | "nobody-asked"
  | "not-configured"
  | "script-syntax"
  | "binding-ended"
  | "no-manager"
  | "no-department-head"
  | "unfinished-card"
  | "lost-field"
  | "lost-field-bound"
  | "renamed-for-caller"
  | "renamed-for-trigger"
  | "settings-lost"
  | "unset-variable";

/** An error means that the model cannot run. A warning does not stop it. */
export interface Finding {
  rule: FindingRule;
  severity: "error" | "warning";
  elementId: string | null;
  /** What people call the element. */
  elementName?: string;
  line: number;
  message: string;
  /** The name or text that is at fault, for translated messages. */
  subject: string;
}

type Place = { id?: string; name?: string; line: number };

export function findingAt(
  element: Place,
  { rule, severity, message, subject = "" }: Pick<Finding, "rule" | "severity" | "message"> & { subject?: string },
): Finding {
  const { id = null, line } = element;
  return { rule, severity, elementId: id, line, subject, message: `Line ${line}${id ? `, "${id}"` : ""}: ${message}` };
}

/** Why a model cannot run as it is drawn. */
export function flaw(element: Place, message: string, rule: FindingRule = "invalid-structure"): Finding {
  return findingAt(element, { rule, severity: "error", subject: message, message });
}

/** It runs, but hardly as its author meant. The message ends with the remedy. */
export function warning(element: Place, rule: FindingRule, message: string, subject?: string): Finding {
  return { ...findingAt(element, { rule, severity: "warning", message, subject }), elementName: element.name };
}
