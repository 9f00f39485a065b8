import type { Field, Outcome } from "./field.ts";
import { typeOf } from "./types/index.ts";

const yesInName = /approv(ed|al|e)?|pass(ed)?|agreed?|accept(ed)?|同意|通过|批准/i;
/** `needsApproval`, `preApproved` and `notPassed` are facts about a request, not an approver's answer. */
const notAnAnswer = /need|requir|skip|bypass|auto|^pre|^(is_?)?(not|dis|un)|passport|password|不|未|需/i;

const yesWords = /^(true|approved?|accept(ed)?|agreed?|pass(ed)?|同意|通过|批准)$/i;
const noWords = /^(false|reject(ed)?|refused?|deny|denied|declined?|disagreed?|不同意|不通过|驳回|拒绝|否决)$/i;

export const isNamedAsAnswer = (variable: string) => yesInName.test(variable) && !notAnAnswer.test(variable);

/** Reads a field as an approver's yes or no, when its name, its two values or their labels plainly say so. */
export function outcomeOf(field: Field): Outcome | undefined {
  return byValues(field) ?? byLabels(field);
}

/** The same where an admin has said which value is the yes. A field with a third value stays a field. */
export function outcomeBy(
  { name: variable, type, options = [] }: Field,
  [yes, another]: string[],
): Outcome | undefined {
  const { isYesOrNo, isNumber, isAmount } = typeOf({ type });
  const values = isYesOrNo ? ["true", "false"] : options.map(({ value }) => value);
  const [no, third] = values.filter((value) => value !== yes);
  if (yes === undefined || another !== undefined || third !== undefined || (isAmount && !values.length))
    return undefined;
  // A model that tests for one answer sends any other down its default flow.
  const other = isNumber ? String(Number(yes === "0")) : yes === "reject" ? "no" : "reject";
  return { variable, approved: answerOf(type, yes), rejected: answerOf(type, no ?? other) };
}

function answerOf(type: Field["type"], value: string): Outcome["approved"] {
  const { isYesOrNo, isNumber, isMoney } = typeOf({ type });
  if (isYesOrNo) return value === "true";
  return isNumber && !isMoney && /^-?\d{1,9}$/.test(value) ? Number(value) : value;
}

/** A 1 is yes in one file and no in the next, so only the words beside the values can tell. */
function byLabels({ name: variable, type, options = [] }: Field): Outcome | undefined {
  if (options.length !== 2 || notAnAnswer.test(variable)) return undefined;
  const says = (label: string, words: RegExp, plain: RegExp) =>
    (words.test(label) && !/^(true|false)$/i.test(label)) || (isNamedAsAnswer(variable) && plain.test(label));
  const [first = 0, second = 0] = options.map(
    ({ label }) => Number(says(label, yesWords, /^(yes|是)$/i)) - Number(says(label, noWords, /^(no|否)$/i)),
  );
  // The opposite of "reject" is an approval only where there can be no third answer, such as "escalate".
  const isBoolean = options.every(({ value }) => value === "true" || value === "false");
  if (Math.abs(first - second) < (isBoolean ? 1 : 2)) return undefined;
  const values = options.map(({ value }) => answerOf(type, value));
  const [approved, rejected] = first > second ? values : values.toReversed();
  return approved === undefined || rejected === undefined ? undefined : { variable, approved, rejected };
}

function byValues({ name: variable, type, options = [] }: Field): Outcome | undefined {
  const namedAsAnswer = isNamedAsAnswer(variable);
  const { isYesOrNo, hasOnlyOptions } = typeOf({ type });
  if (isYesOrNo) return namedAsAnswer ? { variable, approved: true, rejected: false } : undefined;
  const values = options.map(({ value }) => value);
  const yes = values.filter((value) => yesWords.test(value));
  const no = values.filter((value) => noWords.test(value));
  if (!values.length || yes.length > 1 || no.length > 1 || yes.length + no.length < values.length) return undefined;
  if (values.some((value) => /^(true|false)$/i.test(value)) && !namedAsAnswer) return undefined;
  if (hasOnlyOptions && values.length < 2) return undefined;
  // A model that tests for one answer sends any other down its default flow.
  return { variable, approved: yes[0] ?? "approve", rejected: no[0] ?? "reject" };
}

/** Whether `legalApproved` is named after a step such as `legalReview`. */
export function isNamedAfter(variable: string, stepId: string): boolean {
  const stem = variable.replace(yesInName, "").replace(/_/g, "").toLowerCase();
  return stem.length > 1 && stepId.replace(/[_-]/g, "").toLowerCase().includes(stem);
}

const rejectionInName = /reject|declined|denied|refused|(not[ _]?|dis)approved|不同意|[不未]通过|驳回|拒绝|否决/i;

/** Whether an end event's name plainly says that the request was turned down. */
export const saysRejected = (name: string) =>
  rejectionInName.test(name) && !yesInName.test(name.replace(new RegExp(rejectionInName, "gi"), ""));
