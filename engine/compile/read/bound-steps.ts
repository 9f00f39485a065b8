import { Expression } from "../../expressions/expression.ts";
import type { Syntax } from "../../expressions/syntax.ts";
import { type HostCode, type HostUse, kindsAt, type PolicyBinding } from "../../model/bindings.ts";
import { isPolicyListener } from "../../model/extensions/policy.ts";
import { type FlowNode, type ProcessModel, type SequenceFlow, type UserTask, userTasksOf } from "../../model/graph.ts";
import type { Registry } from "../../model/plugins.ts";
import { readsIn } from "../../model/reads.ts";
import { leadsOnRegardless } from "../../model/rejections.ts";
import { descendants, type XmlElement } from "../../xml/document.ts";
import { attribute, extensions } from "../../xml/namespaces.ts";
import { constantsOf } from "../infer/writes.ts";
import { boundCountersign } from "./policy.ts";
import type { Reader } from "./reader.ts";

// The bindings that change a step as a whole, and so wait until the graph is read.

export function applyStepBindings(reader: Reader, process: XmlElement, model: ProcessModel): void {
  const withOwnPolicy = new Set(
    descendants(process)
      .filter((element) => extensions(element, "taskListener").some(isPolicyListener))
      .map((element) => attribute(element, "id")),
  );
  for (const { binding, uses } of reader.hostCode.found) {
    for (const use of uses.filter((each) => kindsAt(each).includes("policy"))) {
      const step = model.nodes.get(use.elementId);
      if (step?.type !== "userTask") continue;
      const fork = forkAfter(step);
      use.hasOwnPolicy = withOwnPolicy.has(step.id);
      use.fork = fork?.map(({ id, target, condition }) => ({
        flowId: id,
        targetId: target.id,
        condition: condition?.source,
      }));
      if (binding?.kind !== "policy") continue;
      if (use.place === "completion") replaceCompletion(reader.for(step.id), process, step, binding);
      const accepted = fork?.find(({ id }) => binding.acceptedFlows?.includes(id));
      if (accepted) routeByVerdict(step, accepted);
    }
  }
  for (const step of userTasksOf(model)) bindHolder(reader, step);
}

/** The two flows between which every token from this step, and no other token, chooses next. */
function forkAfter(step: UserTask): SequenceFlow[] | undefined {
  let node: FlowNode = step;
  while (node.outgoing.length === 1) {
    const target: FlowNode | undefined = node.outgoing[0]?.target;
    if (target?.type !== "exclusiveGateway" || target.incoming.length > 1) return undefined;
    node = target;
  }
  return node.outgoing.length === 2 && node.outgoing.some(({ condition }) => condition) ? node.outgoing : undefined;
}

function replaceCompletion(reader: Reader, process: XmlElement, step: UserTask, binding: PolicyBinding): void {
  if (step.multiInstance) step.multiInstance.completionCondition = undefined;
  if (step.countersign) return;
  step.countersign = boundCountersign(reader, process, binding, step.settings);
  step.taskListeners.push({ event: "complete", kind: "policy" });
}

/** The file's conditions read what the replaced code kept, such as a count of approvals, which nothing sets now. */
function routeByVerdict(step: UserTask, accepted: SequenceFlow): void {
  const left: Syntax = { kind: "function", name: "countersign:verdict", args: [{ kind: "literal", value: step.id }] };
  const right: Syntax = { kind: "literal", value: "accepted" };
  if (step.countersign) step.countersign.supersedes = namesReadBy(accepted.source.outgoing);
  accepted.source.defaultFlow = undefined;
  for (const flow of accepted.source.outgoing) {
    const operator = flow === accepted ? "eq" : "ne";
    const source = `\${countersign:verdict('${step.id}') ${operator} 'accepted'}`;
    flow.condition = new Expression(source, { kind: "binary", operator, left, right });
  }
}

const namesReadBy = (flows: SequenceFlow[]) =>
  flows
    .flatMap(({ condition: expression }) => (expression ? readsIn({ expression, role: "condition" }) : []))
    .map(({ name }) => name);

/** A holder's binding is named after whom the file names, so that it lapses when a later file names someone else. */
function bindHolder({ hostCode }: Reader, step: UserTask): void {
  const isLeftToCode = hostCode
    .usesAt(step.id)
    .some(
      ({ code, use }) => code.binding?.kind !== "nothing" && kindsAt(use).includes("manager") && use.place !== "call",
    );
  if (step.multiInstance || step.countersign?.approvers || isLeftToCode) return;
  const source = [step.assignee ?? [], step.candidateUsers, step.candidateGroups]
    .flat()
    .map((expression) => expression.source)
    .join(", ");
  const holders = hostCode.holders(source ? `people:${source}` : `step:${step.id}`, { elementId: step.id, source });
  if (!holders) return;
  step.assignee = holders.length === 1 ? holders[0] : undefined;
  step.candidateUsers = holders.length === 1 ? [] : holders;
  step.candidateGroups = [];
}

/** A policy whose verdict would change nothing, as when a later file has lost its flow, does not count as bound. */
export function ignoresVerdict(model: ProcessModel, registry: Registry, { binding, uses }: HostCode): boolean {
  if (binding?.kind !== "policy") return false;
  const flows = uses.flatMap(({ fork = [] }) => fork.map(({ flowId }) => flowId));
  const constants = constantsOf(model, registry);
  // A count that is set to zero, and that nothing adds to any more, would send every acceptance the wrong way.
  const readsDeadCount = ({ elementId }: HostUse) => {
    const step = model.nodes.get(elementId);
    return step?.type === "userTask" && namesReadBy(forkAfter(step) ?? []).some((name) => constants.has(name));
  };
  return (
    uses.some(readsDeadCount) ||
    Boolean(binding.acceptedFlows?.some((id) => !flows.includes(id))) ||
    uses.some(({ elementId }) => {
      const step = model.nodes.get(elementId);
      return step?.type === "userTask" && step.countersign && leadsOnRegardless(model, step);
    })
  );
}
