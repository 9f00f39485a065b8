import { grouped } from "../../base/grouped.ts";
import { isRefusal } from "../../base/refusal.ts";
import type { TypedValue, Value } from "../../base/value.ts";
import { variablesRead } from "../../expressions/variable-reads.ts";
import type { Field } from "../../forms/field.ts";
import { readSubmission } from "../../forms/submission.ts";
import { typeOf } from "../../forms/types/index.ts";
import { spendEffort } from "../../model/analysis.ts";
import { routingNames } from "../../model/answers.ts";
import { type Bindings, type HostCode, routeFieldName } from "../../model/bindings.ts";
import { derivationsIn } from "../../model/derived.ts";
import { expressionsOf } from "../../model/expressions-of.ts";
import {
  type FlowNode,
  type ProcessModel,
  type StartEvent,
  triggerOf,
  type UserTask,
  userTasksOf,
} from "../../model/graph.ts";
import { allOf, type Names, namesInConditions, namesReadAt, runsUnseen } from "../../model/steering.ts";

// Inference cannot tell an amount from the limit that it is held against, so it asks the requester for both. An admin
// settles each field that picks the route: the requester fills it in, or it has a given value.

/** A field that no form declares, and that the requester would be asked for. */
export interface Inferred {
  field: Field;
  at: StartEvent | UserTask;
}

/** Lists the fields that pick the route, takes those with a given value off every form, and returns their bindings. */
export function settleRouteFields(model: ProcessModel, inferred: Inferred[], bindings: Bindings): HostCode[] {
  const picking = inferred.length ? namesThatPickRoute(model) : undefined;
  const picksRoute = ({ name, type }: Field) =>
    typeOf({ type }).holdsPeople ? routingNames(model).has(name) : (picking?.has(name) ?? true);
  const fields = new Map(inferred.map(({ field }) => [field.name, field]));
  const byName = grouped(inferred, ({ field }) => field.name);
  const answering = grouped(
    userTasksOf(model).flatMap((step) => namesAnswered(step).map((variable) => ({ step, variable }))),
    ({ variable }) => variable,
  );
  return [...fields].flatMap(([variable, field]): HostCode | [] => {
    const name = routeFieldName(variable);
    const stored = bindings.get(name);
    // A given value stays given where a later version only prints it.
    if (!picksRoute(field) && stored?.kind !== "value") return [];
    const owners = byName.get(variable)?.map(({ at }) => at) ?? [];
    const owning = new Set(owners);
    const canBeGiven = answering.get(variable)?.every(({ step }) => owning.has(step)) ?? true;
    const value = stored?.kind === "value" && canBeGiven ? givenOrNothing(field, stored.value) : undefined;
    if (value) give(model, variable, value);
    const binding = value || stored?.kind === "requester" ? stored : undefined;
    const steps = owners.filter((owner) => owner.type === "userTask");
    model.routeFields.push({ name, field, steps, canBeGiven, binding });
    const uses = owners.map(({ id }) => ({ place: "field" as const, elementId: id }));
    return { name, listedAs: name, uses, binding, isBound: true };
  });
}

const namesAnswered = ({ form, outcome }: UserTask) =>
  [outcome?.variable ?? [], form.flatMap(({ name, isAnswer }) => (isAnswer ? name : []))].flat();

/** The value with its field's type. It is refused as it would be from the requester. */
export function givenValue(field: Field, value: unknown): TypedValue | undefined {
  return readSubmission([field], { [field.name]: value as Value }, () => false).get(field.name);
}

/** A value from an earlier version may not suit what this one takes the variable for. */
function givenOrNothing(field: Field, value: unknown): TypedValue | undefined {
  try {
    return givenValue(field, value);
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

/** It is then set at the start, as a data object is. */
function give(model: ProcessModel, variable: string, value: TypedValue): void {
  spendEffort(model.nodes.size + (model.start?.form.length ?? 0));
  model.data.set(variable, value);
  for (const node of model.nodes.values()) {
    if ("form" in node) node.form = node.form.filter(({ name }) => name !== variable);
    if (node.type === "userTask" && node.outcome?.variable === variable)
      Object.assign(node, { outcome: undefined, outcomeField: undefined });
  }
}

/** Those that a choice of route reads, and all that they are worked out from. Undefined where that may be any. */
function namesThatPickRoute(model: ProcessModel): Set<string> | undefined {
  const conditions = expressionsOf(model).filter(({ role }) => role === "condition");
  const direct = allOf([
    ...conditions.map(({ expression }) => variablesRead(expression.syntax)),
    ...[...model.nodes.values()].map((node) => namesThatPickAt(model, node)),
  ]);
  if (!direct) return undefined;
  const names = new Set(direct);
  const derivations = grouped(derivationsIn(model), ({ name }) => name);
  for (const name of names) {
    const sources = allOf(derivations.get(name)?.map(({ syntax }) => variablesRead(syntax)) ?? []);
    if (!sources) return undefined;
    for (const source of sources) names.add(source);
  }
  return names;
}

/** Besides a condition, a step can be skipped, run no times or be cut short, and other code can choose for the model. */
function namesThatPickAt(model: ProcessModel, node: FlowNode): Names {
  if (node.type === "callActivity" && node.ins.some(({ kind }) => kind === "all")) return undefined;
  const mayThrow = node.boundaries.some(({ trigger }) => trigger.kind === "error");
  const isWork = node.type !== "userTask" && (mayThrow || runsUnseen(node));
  if (node.type === "callActivity" || isWork) return namesReadAt(model, node);
  const trigger = triggerOf(node);
  const isRace = "interrupting" in node || node.incoming.some(({ source }) => source.type === "eventBasedGateway");
  const loop = node.multiInstance;
  const expressions = [
    ...[node.skip, node.skipsIf, loop?.cardinality, loop?.collection],
    trigger?.kind === "conditional" ? trigger.condition : undefined,
    trigger?.kind === "timer" && isRace ? trigger.when : undefined,
  ];
  const bareCollection = loop?.collection?.fixedText;
  return allOf([
    namesInConditions(node.outgoing),
    bareCollection ? [bareCollection] : [],
    ...expressions.map((expression) => (expression ? variablesRead(expression.syntax) : [])),
  ]);
}
