import { remembered } from "../base/remembered.ts";
import { variablesRead } from "../expressions/variable-reads.ts";
import type { Field } from "../forms/field.ts";
import { labelFor } from "../forms/label.ts";
import { type Derivation, derivationsBy, derivationsIn, mayRead } from "./derived.ts";
import { expressionsOf } from "./expressions-of.ts";
import type { ShownVariable } from "./extensions/show.ts";
import { type CallActivity, componentOf, type ProcessModel, startsOf, type UserTask, userTasksOf } from "./graph.ts";

// What a model shows to members. A variable that nothing here lists is internal, and only those who oversee a request see it.

const plainField = (name: string): Field => ({
  name,
  label: labelFor(name),
  type: "any",
  required: false,
  editable: false,
});

const asField = ({ name, label, currency }: ShownVariable): Field => ({
  ...plainField(name),
  label,
  ...(currency && { type: "money", currency }),
});

/** The first field of each name. */
function distinct(fields: Field[]): Field[] {
  const names = new Set<string>();
  return fields.filter(({ name }) => !names.has(name) && names.add(name));
}

/** The variables that it reads for more than a header of a call or a mail, which is where credentials go. */
const readByModel = remembered((model: ProcessModel) => {
  const headers = [...model.nodes.values()].flatMap((node) => {
    const component = componentOf(node);
    return component && "headers" in component ? component.headers.flatMap(({ value }) => value) : [];
  });
  const inHeaders = new Set(headers);
  const others = expressionsOf(model).filter(({ expression }) => !inHeaders.has(expression));
  const read = new Set(others.flatMap(({ expression }) => variablesRead(expression.syntax) ?? []));
  const sent = headers.flatMap(
    (part) => (typeof part === "object" && "syntax" in part && variablesRead(part.syntax)) || [],
  );
  return { read, onlyInHeaders: new Set(sent.filter((name) => !read.has(name))) };
});

const isChosen = ({ shown }: ProcessModel, variable: string) => shown.some(({ name }) => name === variable);

/** The inferred fields that an admin has given a value, such as a limit. They are internal, unless the model shows them. */
const givenIn = remembered((model: ProcessModel) =>
  model.routeFields.flatMap(({ field: { name }, binding }) =>
    binding?.kind === "value" && !isChosen(model, name) ? name : [],
  ),
);

/** The fields of all its forms, then the variables that it chooses to show. */
export const fieldsShownBy = remembered((model: ProcessModel) => {
  const { start, shown } = model;
  const chosen = shown.map(asField);
  const inferred = start?.declaresForm ? undefined : start;
  // An inferred field has only its name to go by, so the model's own label for it is the better one.
  const relabelled = (field: Field): Field => {
    const own = chosen.find(({ name }) => name === field.name);
    return own?.currency ? own : { ...field, label: (own ?? field).label };
  };
  const first = (inferred?.form ?? []).filter(({ name }) => !readByModel(model).onlyInHeaders.has(name));
  const owners = [start ?? [], startsOf(model), userTasksOf(model)].flat().filter((owner) => owner !== inferred);
  return distinct([...first.map(relabelled), ...owners.flatMap(({ form }) => form), ...chosen]);
});

/**
 * The fields of a request that was started with these variables. Without a declared start form, those that the model
 * reads are its fields too: inference leaves out one that a worker might have set, though a program has sent it.
 */
export function fieldsOfRequest(model: ProcessModel, startedWith: string[]): Field[] {
  if (model.start?.declaresForm) return fieldsShownBy(model);
  const sent = startedWith.filter((name) => readByModel(model).read.has(name) && !givenIn(model).includes(name));
  return distinct([...fieldsShownBy(model), ...sent.map(plainField)]);
}

/**
 * The fields of a called process: its own, and what the call passed to it by name. Passing all variables shows only
 * the `open` fields, which nobody hides.
 */
export function fieldsOfCalled(called: ProcessModel, call: CallActivity, caller: ProcessModel, open: Field[]): Field[] {
  const passed = derivationsBy(call.ins).filter(({ name }) => !readByModel(called).onlyInHeaders.has(name));
  const copies = passed.flatMap(({ name, syntax }) => {
    const source = syntax.kind === "name" && fieldsShownBy(caller).find((field) => field.name === syntax.name);
    return source ? { ...source, name } : [];
  });
  const callers = [...copies, ...(call.ins.some(({ kind }) => kind === "all") ? open : [])];
  // The caller's field has a label and a currency, which one that is only inferred lacks.
  const own = fieldsShownBy(called);
  const labelled = called.start?.declaresForm ? [...own, ...callers] : [...callers, ...own];
  return distinct([...labelled, ...passed.map(({ name }) => plainField(name))]);
}

/** A called process's fields, without those that a call has filled from a given value of any of these models. */
export function withoutGiven(fields: Field[], called: ProcessModel, models: ProcessModel[]): Field[] {
  const passed = models.flatMap(callsIn).flatMap(({ ins }) => derivationsBy(ins));
  const given = withAllMadeFrom(models.flatMap(givenIn), passed);
  const isAsked = (name: string) => userTasksOf(called).some(({ form }) => form.some((field) => field.name === name));
  return fields.filter(({ name }) => !given.has(name) || isChosen(called, name) || isAsked(name));
}

const callsIn = ({ nodes }: ProcessModel) => [...nodes.values()].filter((node) => node.type === "callActivity");

/** These variables, and all that the derivations set from them. */
function withAllMadeFrom(variables: string[], derivations: Derivation[]): Set<string> {
  const names = new Set(variables);
  for (let size = 0; size < names.size; ) {
    size = names.size;
    for (const { name, syntax } of derivations) if (mayRead(syntax, names)) names.add(name);
  }
  return names;
}

const forHoldersOnly = (model: ProcessModel) => model.shown.flatMap(({ name, to }) => (to === "holders" ? name : []));

const hiddenByModel = remembered((model: ProcessModel) => [
  ...new Set([...userTasksOf(model).flatMap(({ hidden }) => [...hidden]), ...forHoldersOnly(model)]),
]);

const derivationsAcross = remembered((model: ProcessModel): Derivation[] => [
  ...derivationsIn(model),
  ...callsIn(model).flatMap(({ ins, outs }) => derivationsBy([...ins, ...outs])),
]);

/** What some member may not see in a request with these models, by name. It follows a value into and out of calls. */
export function hiddenIn(models: ProcessModel[]): Set<string> {
  const hidden = models.flatMap(hiddenByModel);
  return withAllMadeFrom(hidden, hidden.length ? models.flatMap(derivationsAcross) : []);
}

/** Someone's part in one process instance. With neither, they were copied or mentioned. */
export interface Part {
  isRequester: boolean;
  steps: UserTask[];
}

/** The variables that a step's settings name as read-only, or as what its votes are about. */
const namedBy = ({ settings, hidden }: UserTask) =>
  [...settings.fields.map(({ name }) => name), ...(settings.guards ?? [])].filter((name) => !hidden.has(name));

/** Those of an instance's fields that someone sees, and what their own steps show besides. */
export function fieldsSeen(
  model: ProcessModel,
  fields: Field[],
  hidden: Set<string>,
  { isRequester, steps }: Part,
): Field[] {
  const named = steps.flatMap(namedBy).filter((name) => !givenIn(model).includes(name));
  const notForRequester = forHoldersOnly(model);
  const isSeen = ({ name }: Field) => {
    if (named.includes(name)) return true;
    if (isRequester) return !notForRequester.includes(name);
    return !hidden.has(name) || steps.some((step) => !step.hidden.has(name));
  };
  return distinct([...fields.filter(isSeen), ...named.map(plainField)]);
}

/** They repeat who asked and how the steps decided, which the timeline tells everyone. Only a program needs them. */
export const steeringFields = remembered((model: ProcessModel) =>
  ["nextSeqId", model.start?.initiator, ...userTasksOf(model).map(({ outcome }) => outcome?.variable)]
    .filter((name) => name !== undefined)
    .map(plainField),
);
