import { canHold, type Range } from "../../expressions/can-hold.ts";
import type { Syntax } from "../../expressions/syntax.ts";
import { typeOf } from "../../forms/types/index.ts";
import { choicesAt } from "../../model/choices.ts";
import { type Finding, warning } from "../../model/finding.ts";
import { type FlowNode, fieldsIn, type ProcessModel, type SequenceFlow } from "../../model/graph.ts";

/** Such as "at least 100,000" after "at least 15,000": an exclusive gateway takes the first flow that fits. */
export function flowNeverTaken(model: ProcessModel): Finding[] {
  const trying = { rangeOf: rangesIn(model), budget: { left: mostComparisons } };
  return [...model.nodes.values()].filter(isChoice).flatMap((gateway) => {
    const taken = new Set(choicesAt(model, gateway)?.flat() ?? gateway.outgoing);
    const earlier = flowsInto(gateway);
    const canBeTaken = (flows: SequenceFlow[]) =>
      trying.budget.left <= 0 ||
      canHold(
        flows.flatMap((flow) => (flow === flow.source.defaultFlow ? [] : conditionOf(flow))),
        flows.flatMap(rivalsOf).map(conditionOf),
        trying,
      );
    // What lies behind a flow that is never taken needs no finding of its own.
    const way = canBeTaken(earlier) ? earlier : [];
    const tried = new Set(gateway.outgoing.slice(0, mostFlows));
    const message = "It is never taken: whatever fits it goes an earlier way. Move it ahead, or change its condition.";
    // A default that is never needed is only caution.
    return gateway.outgoing
      .filter((flow) => flow !== gateway.defaultFlow)
      .filter((flow) => !taken.has(flow) || (tried.has(flow) && !canBeTaken([flow, ...way])))
      .map((flow) => warning(flow, "flow-never-taken", message));
  });
}

/** Each flow is compared with all that come before it, so these keep a huge model's check short. */
const mostComparisons = 1_000_000;
const mostFlows = 50;
const mostGateways = 20;

const isChoice = (node: FlowNode) => node.type === "exclusiveGateway" && !node.outgoing.some(({ skip }) => skip);

const conditionOf = ({ condition }: SequenceFlow): Syntax => condition?.syntax ?? { kind: "literal", value: true };

/** The flows that must not fit, for this one to be taken. */
function rivalsOf(flow: SequenceFlow): SequenceFlow[] {
  const { outgoing, defaultFlow } = flow.source;
  const first = outgoing.slice(0, mostFlows + 1).filter((each) => each !== defaultFlow);
  return first.slice(0, first.includes(flow) ? first.indexOf(flow) : mostFlows);
}

/** The only way to a gateway, back through those straight before it, between which no value can change. */
function flowsInto(gateway: FlowNode): SequenceFlow[] {
  const flows: SequenceFlow[] = [];
  for (let node = gateway; flows.length < mostGateways; ) {
    const [flow, other] = node.incoming;
    if (!flow || other || !isChoice(flow.source) || [flow, node, flow.source].some(hasListeners)) break;
    flows.push(flow);
    node = flow.source;
  }
  return flows;
}

const hasListeners = ({ executionListeners }: FlowNode | SequenceFlow) => executionListeners.length > 0;

function rangesIn(model: ProcessModel): (tested: Syntax) => Range {
  const fields = new Map(fieldsIn(model).map((field) => [field.name, field]));
  return (tested) => {
    const isDays = tested.kind === "member" && tested.key.kind === "literal" && tested.key.value === "days";
    const named = isDays ? tested.target : tested;
    const field = named.kind === "name" ? fields.get(named.name) : undefined;
    if (!field) return {};
    const type = typeOf(field);
    return {
      isRequired: field.required && !field.when && model.start?.form.includes(field),
      isWhole: isDays ? type.hasDays : field.type === "integer",
      options: type.hasOnlyOptions ? field.options?.map(({ value }) => value) : undefined,
    };
  };
}
