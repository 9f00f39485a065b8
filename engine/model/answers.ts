import { remembered } from "../base/remembered.ts";
import type { Expression } from "../expressions/expression.ts";
import type { Field } from "../forms/field.ts";
import { typeOf } from "../forms/types/index.ts";
import { spendEffort } from "./analysis.ts";
import { expressionsOf, type Placed } from "./expressions-of.ts";
import { isApproval, type ProcessModel, type UserTask, userTasksOf } from "./graph.ts";
import { conditionsAfter, reachable } from "./paths.ts";
import { readsIn } from "./reads.ts";

// What a step's holder says about the request, as opposed to the request's own data.

const namesReadIn = (placed: Placed[]) => new Set(placed.flatMap(readsIn).map(({ name }) => name));

/** The variables that any flow's condition reads. */
export const routingNames = remembered((model: ProcessModel) =>
  namesReadIn(model.flows.flatMap(({ condition }) => (condition ? { expression: condition, role: "condition" } : []))),
);

function isOnStartForm(model: ProcessModel, name: string): boolean {
  const form = model.start?.form ?? [];
  spendEffort(form.length / 10);
  return form.some((field) => field.name === name);
}

/** The fields that the step asks for itself, and not because its settings let it edit the start form's. */
export const ownFields = ({ form, settings }: UserTask) =>
  form.filter(({ name, editable }) => editable && !settings.fields.some((listed) => listed.name === name));

/** A step's own question that picks the way on is a verdict, though nothing marks it as one. An amount is not. */
export function answersAt(model: ProcessModel, step: UserTask): Field[] {
  const fields = ownFields(step).filter(({ type, isAnswer }) => isAnswer || !typeOf({ type }).isAmount);
  if (!fields.length) return [];
  const next = namesReadIn(conditionsAfter(model, step).map((expression) => ({ expression, role: "condition" })));
  return fields.filter(
    ({ name, isAnswer }) =>
      isAnswer || next.has(name) || (routingNames(model).has(name) && !isOnStartForm(model, name)),
  );
}

/** Its answers, and the figures that it adds to the request, such as a score, as far as they pick the route. */
export function routingFieldsAt(model: ProcessModel, step: UserTask): Field[] {
  const answers = new Set(answersAt(model, step));
  const isAdded = ({ name }: Field) => routingNames(model).has(name) && !isOnStartForm(model, name);
  return ownFields(step).filter((field) => answers.has(field) || isAdded(field));
}

/** The variables that a step sets afresh for what follows it. A new value there changes nothing that came before. */
export function namesSetAfreshAt(model: ProcessModel, step: UserTask): string[] {
  const answers = answersAt(model, step).filter(({ name, isAnswer }) => isAnswer || !isOnStartForm(model, name));
  return [...answers.map(({ name }) => name), step.outcome?.variable ?? []].flat();
}

/** The fields in which a step names the next step's people. Some files use one variable for every step. */
export function nextPeopleAt(model: ProcessModel, step: UserTask): string[] {
  const next = reachable(model, step, (node) => node === step || node.type !== "userTask");
  const asking = expressionsOf(model).filter(
    ({ node, role }) =>
      node && node !== step && next.has(node) && ["assignee", "candidates", "collection"].includes(role),
  );
  const people = asking.flatMap(readsIn).filter(({ use }) => use === "person" || use === "people");
  return ownFields(step).flatMap(({ name }) => (people.some((read) => read.name === name) ? name : []));
}

/** What the model says of a field that picks the route. The builder's cards say for each outcome whether it ends the request. */
export function saidOf({ id, settings, form, outgoing }: UserTask, name: string): { yes?: string[] } | undefined {
  const isCardOutcome =
    form[0]?.name === name && name === outcomeNameOf({ id }) && outgoing[0]?.target.id.startsWith(`${id}-outcome`);
  return settings.answers.find((said) => said.name === name) ?? (isCardOutcome ? {} : undefined);
}

/** The field in which a card of the builder keeps which of its outcomes was chosen. */
export const outcomeNameOf = ({ id }: { id: string }) => `${id.replace(/[^\p{L}\p{N}_]/gu, "_")}_outcome`;

export function saysYes(step: UserTask, name: string, value: string): boolean {
  const said = saidOf(step, name);
  return Boolean(said && (said.yes?.includes(value) ?? true));
}

function namesRequester(model: ProcessModel, { syntax }: Expression): boolean {
  if (syntax.kind === "name") return syntax.name === model.start?.initiator;
  return syntax.kind === "function" && syntax.name === "countersign:requester";
}

/** Whether the model gives the step to whoever made the request, and to nobody else. */
export function isRequesters(model: ProcessModel, step: UserTask): boolean {
  const { countersign, assignee, candidateUsers, candidateGroups } = step;
  const isOffered = candidateUsers.length + candidateGroups.length > 0;
  return Boolean(!countersign && !isOffered && assignee && namesRequester(model, assignee));
}

/** Whether the model names the requester for the step, alone or among others. */
export const asksRequester = (model: ProcessModel, { assignee, candidateUsers }: UserTask) =>
  [assignee ?? [], candidateUsers].flat().some((each) => namesRequester(model, each));

const stepsWithSay = remembered(
  (model: ProcessModel) => new Set(userTasksOf(model).filter((step) => picksForOthers(model, step))),
);

/** Whether its holder has a say in the request, which a recused requester must not have. */
export const givesSay = (model: ProcessModel, step: UserTask) => stepsWithSay(model).has(step);

function picksForOthers(model: ProcessModel, step: UserTask): boolean {
  if (isApproval(step)) return !isRequesters(model, step);
  if (asksRequester(model, step)) return false;
  const saysNothing = ({ name }: Field) => step.settings.answers.some((said) => said.name === name && !said.yes);
  return !routingFieldsAt(model, step).every(saysNothing);
}
