import { remembered } from "../base/remembered.ts";
import type { Syntax } from "../expressions/syntax.ts";
import { withPlainReads } from "../expressions/variable-reads.ts";
import { typeOf } from "../forms/types/index.ts";
import { spendEffort } from "./analysis.ts";
import { type FlowNode, fieldsIn, type ProcessModel, type SequenceFlow, type UserTask, userTasksOf } from "./graph.ts";
import { flowsAfter } from "./paths.ts";

// Which flows a node can choose, by trying every way in which its tests could come out.

/** Values, as text, by what is tested: a variable's name, or `verdictKey`. */
type World = Map<string, string>;

interface Test {
  key: string;
  value: string;
  isNegated: boolean;
}

const mostWorlds = 512;
const somethingElse = "\0";
const yesOrNo = ["true", "false"];

const verdictKey = (step: string) => `verdict ${step}`;

function keyOf(syntax: Syntax): string {
  if (syntax.kind === "name") return syntax.name;
  const [step] = syntax.kind === "function" && syntax.name === "countersign:verdict" ? syntax.args : [];
  if (step?.kind === "literal") return verdictKey(String(step.value));
  return JSON.stringify(syntax, (_, value) => (typeof value === "bigint" ? `${value}` : value));
}

/** Anything but a comparison with a literal is a yes or no of its own. So `>` and `<=` can both fail, as they do on null. */
function testOf(syntax: Syntax): Test {
  if (syntax.kind === "binary" && (syntax.operator === "eq" || syntax.operator === "ne")) {
    const [tested, literal] =
      syntax.left.kind === "literal" ? [syntax.right, syntax.left] : [syntax.left, syntax.right];
    const isNegated = syntax.operator === "ne";
    if (literal.kind === "literal") return { key: keyOf(tested), value: String(literal.value), isNegated };
    return { key: keyOf({ ...syntax, operator: "eq" }), value: "true", isNegated };
  }
  return { key: keyOf(syntax), value: "true", isNegated: false };
}

function partsOf(syntax: Syntax): Syntax[] | undefined {
  if (syntax.kind === "unary" && syntax.operator === "not") return [syntax.operand];
  if (syntax.kind === "binary" && (syntax.operator === "and" || syntax.operator === "or"))
    return [syntax.left, syntax.right];
  return syntax.kind === "literal" && typeof syntax.value === "boolean" ? [] : undefined;
}

const testsIn = (syntax: Syntax): Test[] => partsOf(syntax)?.flatMap(testsIn) ?? [testOf(syntax)];

function holds(syntax: Syntax, world: World): boolean {
  if (syntax.kind === "literal" && typeof syntax.value === "boolean") return syntax.value;
  if (syntax.kind === "unary" && syntax.operator === "not") return !holds(syntax.operand, world);
  if (syntax.kind === "binary" && syntax.operator === "and")
    return holds(syntax.left, world) && holds(syntax.right, world);
  if (syntax.kind === "binary" && syntax.operator === "or")
    return holds(syntax.left, world) || holds(syntax.right, world);
  const { key, value, isNegated } = testOf(syntax);
  return (world.get(key) === value) !== isNegated;
}

/** What a step's verdict makes true. */
function worldAfter({ id, countersign, outcome }: UserTask, verdict: "accepted" | "rejected"): World {
  const world: World = new Map([[verdictKey(id), verdict]]);
  if (countersign) world.set("nextSeqId", verdict === "accepted" ? countersign.accept : countersign.reject);
  if (outcome) world.set(outcome.variable, String(verdict === "accepted" ? outcome.approved : outcome.rejected));
  return world;
}

/** Verdicts and choices have no values but these. A field that the model routes by is required wherever it is shown. */
const valuesIn = remembered((model: ProcessModel) => {
  const known = new Map<string, Set<string>>();
  const add = (key: string, value: string) => known.set(key, (known.get(key) ?? new Set<string>()).add(value));
  for (const task of userTasksOf(model)) {
    for (const [key, value] of [...worldAfter(task, "accepted"), ...worldAfter(task, "rejected")]) add(key, value);
  }
  for (const { name, type, when, options = [] } of fieldsIn(model)) {
    if (!typeOf({ type }).hasOnlyOptions) continue;
    for (const { value } of options) add(name, value);
    if (when) add(name, somethingElse);
  }
  return known;
});

function flowsTaken({ type, outgoing, defaultFlow }: FlowNode, world: World): SequenceFlow[] {
  const open = outgoing.filter(
    (flow) => flow !== defaultFlow && (!flow.condition || holds(withPlainReads(flow.condition.syntax), world)),
  );
  if (!open.length) return defaultFlow ? [defaultFlow] : [];
  return type === "exclusiveGateway" ? open.slice(0, 1) : open;
}

/** Each set of flows that can be taken together; an empty one means that none fits. Undefined if there are too many to try. */
export function choicesAt(model: ProcessModel, node: FlowNode, given: World = new Map()): SequenceFlow[][] | undefined {
  if (node.type === "parallelGateway") return [node.outgoing];
  if (node.type === "eventBasedGateway") return node.outgoing.map((flow) => [flow]);
  const tests = node.outgoing.flatMap(({ condition }) => (condition ? testsIn(withPlainReads(condition.syntax)) : []));
  spendEffort(20 * tests.length);
  let worlds = [given];
  for (const key of new Set(tests.map((test) => test.key).filter((each) => !given.has(each)))) {
    const tested = tests.filter((test) => test.key === key).map(({ value }) => value);
    const others =
      valuesIn(model).get(key) ?? (tested.every((each) => yesOrNo.includes(each)) ? yesOrNo : [somethingElse]);
    const values = [...new Set([...tested, ...others])];
    spendEffort(values.length);
    if (worlds.length * values.length > mostWorlds) return undefined;
    worlds = worlds.flatMap((world) => values.map((value) => new Map(world).set(key, value)));
  }
  spendEffort(5 * worlds.length * (tests.length + node.outgoing.length));
  const choices = worlds.map((world) => flowsTaken(node, world));
  return [...new Map(choices.map((flows) => [flows.map(({ id }) => id).join(" "), flows])).values()];
}

/** What can come first after a verdict, past any gateways. */
export function nextAfter(model: ProcessModel, task: UserTask, verdict: "accepted" | "rejected"): Set<FlowNode> {
  const world = worldAfter(task, verdict);
  const passes = (node: FlowNode) =>
    node === task || node.type.endsWith("Gateway") || (node.type === "endEvent" && !node.trigger && node.parent);
  const next = new Set<FlowNode>();
  const passed = new Set<FlowNode>([task]);
  for (const node of passed) {
    const flows = flowsAfter(model, node);
    const source = flows[0]?.source;
    for (const { target } of (source && choicesAt(model, source, world)?.flat()) ?? flows)
      (target !== task && passes(target) ? passed : next).add(target);
  }
  return next;
}
