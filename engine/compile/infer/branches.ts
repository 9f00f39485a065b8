import { grouped } from "../../base/grouped.ts";
import type { Syntax } from "../../expressions/syntax.ts";
import { withPlainReads } from "../../expressions/variable-reads.ts";
import type { Field } from "../../forms/field.ts";
import { outcomeOf } from "../../forms/outcome.ts";
import { spendEffort } from "../../model/analysis.ts";
import { captionOf } from "../../model/answer-choices.ts";
import type { FlowNode, ProcessModel, SequenceFlow, UserTask } from "../../model/graph.ts";
import { flowsToNextStep } from "../../model/paths.ts";
import { readsIn } from "../../model/reads.ts";

/** The nodes at which a request chooses its way from this step to the next, by the variables that they choose by. */
export function forksAfter(model: ProcessModel, task: UserTask): (name: string) => FlowNode[] {
  const tests = flowsToNextStep(model, task).flatMap(({ condition: expression, source }) =>
    expression ? readsIn({ expression, role: "condition" }).map(({ name }) => ({ name, source })) : [],
  );
  const byName = grouped(tests, ({ name }) => name);
  return (name) => [...new Set(byName.get(name)?.map(({ source }) => source))];
}

/** Words an inferred field as the diagram does: the gateway's name asks, and its flows' names answer. */
export function wordedByBranches(field: Field, [fork, another]: FlowNode[]): Field {
  const branches = fork && !another ? branchesOf(fork, field) : undefined;
  if (!fork || !branches) return field;
  const options = [...branches].map(([value, flow]) => ({ value, label: captionOf(flow) ?? value }));
  const question = fork.type.endsWith("Gateway") ? captionOf(fork) : undefined;
  const type = field.type === "text" ? "choice" : field.type;
  const worded: Field = { ...field, label: question ?? field.label, type, options };
  // Where only the way for "yes" has a name, that name is the question.
  const [only, other] = options.filter(({ value, label }) => value !== label);
  const isLone = type === "boolean" && !question && !other && only?.value === "true" && !outcomeOf(worded);
  return isLone ? { ...field, label: only.label } : worded;
}

/** The flow that each value takes, if the fork looks at nothing else and allows no other value. */
function branchesOf(fork: FlowNode, { name, type }: Field): Map<string, SequenceFlow> | undefined {
  const testOf = ({ condition }: SequenceFlow) => condition && valueTested(withPlainReads(condition.syntax), name);
  if (fork.outgoing.length > 2 && !fork.outgoing.every((flow) => testOf(flow) !== undefined)) return undefined;
  spendEffort(10 * fork.outgoing.length);
  const tested = fork.outgoing.map(testOf);
  const [first, second] = tested;
  // A boolean has only one value left for the default flow.
  if (type === "boolean" && tested.length === 2 && fork.outgoing.some(({ condition }) => !condition))
    [tested[0], tested[1]] = [first ?? opposite(second), second ?? opposite(first)];
  const branches = new Map(
    fork.outgoing.flatMap((flow, index) => (tested[index] === undefined ? [] : [[tested[index], flow] as const])),
  );
  return branches.size === fork.outgoing.length && branches.size > 1 ? branches : undefined;
}

const opposite = (value: string | undefined) =>
  value === "true" || value === "false" ? String(value === "false") : undefined;

function valueTested(syntax: Syntax, name: string): string | undefined {
  if (syntax.kind === "name") return syntax.name === name ? "true" : undefined;
  if (syntax.kind === "unary" && syntax.operator === "not") return opposite(valueTested(syntax.operand, name));
  if (syntax.kind !== "binary" || syntax.operator !== "eq") return undefined;
  const sides = [syntax.left, syntax.right];
  const value = sides.find((side) => side.kind === "literal")?.value ?? "";
  return value !== "" && sides.some((side) => side.kind === "name" && side.name === name) ? String(value) : undefined;
}
