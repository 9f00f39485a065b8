import type { Field, Outcome } from "./field.ts";

const yesInName = /approv(ed|al|e)?|pass(ed)?|agreed?|accept(ed)?|同意|通过|批准/i;
/** `needsApproval`, `preApproved` and `notPassed` are facts about a request, not an approver's answer. */
const notAnAnswer = /need|requir|skip|bypass|auto|^pre|^(is_?)?(not|dis|un)|passport|password|不|未|需/i;

const yesWords = /^(true|approved?|accept(ed)?|agreed?|pass(ed)?|同意|通过|批准)$/i;
const noWords = /^(false|reject(ed)?|refused?|deny|denied|declined?|disagreed?|不同意|不通过|驳回|拒绝|否决)$/i;

/** Reads a field as an approver's yes or no, when its name or its two values plainly say so. */
export function outcomeOf({ name: variable, type, options = [] }: Field): Outcome | undefined {
  const namedAsAnswer = yesInName.test(variable) && !notAnAnswer.test(variable);
  if (type === "boolean") return namedAsAnswer ? { variable, approved: true, rejected: false } : undefined;
  const values = options.map(({ value }) => value);
  const yes = values.filter((value) => yesWords.test(value));
  const no = values.filter((value) => noWords.test(value));
  if (!values.length || yes.length > 1 || no.length > 1 || yes.length + no.length < values.length) return undefined;
  if (values.some((value) => /^(true|false)$/i.test(value)) && !namedAsAnswer) return undefined;
  if (type === "choice" && values.length < 2) return undefined;
  // A model that tests for one answer sends any other down its default flow.
  return { variable, approved: yes[0] ?? "approve", rejected: no[0] ?? "reject" };
}

/** Whether `legalApproved` is named after a step such as `legalReview`. */
export function isNamedAfter(variable: string, stepId: string): boolean {
  const stem = variable.replace(yesInName, "").replace(/_/g, "").toLowerCase();
  return stem.length > 1 && stepId.replace(/[_-]/g, "").toLowerCase().includes(stem);
}
