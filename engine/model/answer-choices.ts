import type { Syntax } from "../expressions/syntax.ts";
import { withPlainReads } from "../expressions/variable-reads.ts";
import type { Field } from "../forms/field.ts";
import { Problem } from "../forms/problem.ts";
import { typeOf } from "../forms/types/index.ts";
import { ownFields, routingFieldsAt, saidOf } from "./answers.ts";
import type { FlowNode, ProcessModel, UserTask } from "./graph.ts";
import { reachable } from "./paths.ts";
import { namesInConditions } from "./steering.ts";

// What an admin chooses from, when they say which of a step's answers is a yes.

export interface AnswerValue {
  value: string;
  /** Absent where the form has no word for it but the value. */
  label?: string;
  /** It stands for every value that the model does not test for. */
  isOther?: boolean;
  /** The name of the flow that it takes, or of where that leads. */
  leadsTo?: string;
}

export interface AnswerChoice {
  name: string;
  label: string;
  isYesOrNo: boolean;
  values: AnswerValue[];
}

/** The fields that a step's `answers` may name. */
const askedAt = (step: UserTask): Field[] => [...ownFields(step), ...(step.outcomeField ? [step.outcomeField] : [])];

/** The fields that the step's settings should speak of, or already do. */
export function answerChoicesAt(model: ProcessModel, step: UserTask): AnswerChoice[] {
  const unread = routingFieldsAt(model, step).filter(({ name }) => !saidOf(step, name));
  const isListed = ({ name }: Field) => step.settings.answers.some((said) => said.name === name);
  const fields = askedAt(step).filter((field) => unread.includes(field) || isListed(field));
  return fields.map((field) => {
    const { name, label } = field;
    const fork = [...reachable(model, step, () => true)].find((node) =>
      namesInConditions(node.outgoing)?.includes(name),
    );
    const values = valuesOf(field, saidOf(step, name)?.yes).map((each) => {
      const leadsTo = fork && wayOf(fork, name, each.value);
      return { ...each, leadsTo: leadsTo === each.label ? undefined : leadsTo };
    });
    return { name, label, isYesOrNo: Boolean(typeOf(field).isYesOrNo), values };
  });
}

function valuesOf(field: Field, yes: string[] = []): AnswerValue[] {
  const { isYesOrNo, isNumber, hasOnlyOptions } = typeOf(field);
  const { options = [] } = field;
  const worded = (value: string) => ({
    value,
    label: options.find((option) => option.value === value && option.label !== value)?.label,
  });
  if (isYesOrNo) return ["true", "false"].map(worded);
  const tested = options.map(({ value }) => value);
  const untested = yes.filter((value) => !tested.includes(value));
  const [only, second] = tested;
  if (hasOnlyOptions || only === undefined || second !== undefined || untested.length > 1)
    return [...tested, ...untested].map(worded);
  const other = isNumber ? String(Number(only === "0")) : only === "yes" ? "other" : "yes";
  return [worded(only), { value: untested[0] ?? other, isOther: true }];
}

function wayOf(fork: FlowNode, name: string, value: string): string | undefined {
  const conditional = fork.outgoing.flatMap((flow) =>
    flow.condition ? { flow, holds: holdsFor(withPlainReads(flow.condition.syntax), name, value) } : [],
  );
  const first = conditional.find(({ holds }) => holds !== false);
  if (first && !first.holds) return undefined;
  const flow = first?.flow ?? fork.outgoing.find(({ condition }) => !condition);
  return flow && (captionOf(flow) ?? captionOf(flow.target));
}

/** Undefined where it takes more than this value to tell. */
function holdsFor(syntax: Syntax, name: string, value: string): boolean | undefined {
  if (syntax.kind === "name") return syntax.name === name ? value === "true" : undefined;
  if (syntax.kind === "unary" && syntax.operator === "not") {
    const inner = holdsFor(syntax.operand, name, value);
    return inner === undefined ? undefined : !inner;
  }
  if (syntax.kind !== "binary" || (syntax.operator !== "eq" && syntax.operator !== "ne")) return undefined;
  const sides = [syntax.left, syntax.right];
  const literal = sides.find((side) => side.kind === "literal");
  if (!literal || !sides.some((side) => side.kind === "name" && side.name === name)) return undefined;
  return (String(literal.value) === value) === (syntax.operator === "eq");
}

/** Editors fill in names of their own, and some people paste the condition. */
export function captionOf({ id, name = "" }: { id: string; name?: string }): string | undefined {
  const caption = name.replace(/\s+/g, " ").trim();
  return caption && caption !== id && !/[$#]\{|^(ex|in)clusive ?gateway/i.test(caption) ? caption : undefined;
}

/** Why an entry of a step's `answers` can never apply, if so. */
export function faultOfAnswer(
  step: UserTask,
  { name, yes = [] }: { name: string; yes?: string[] },
): string | undefined {
  const field = askedAt(step).find((each) => each.name === name);
  if (!field) return `the step does not ask for "${name}"`;
  const impossible = yes.find((value) => typeOf(field).read(value, field) instanceof Problem);
  return impossible && `"${name}" cannot be "${impossible}"`;
}
