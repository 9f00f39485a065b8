import { grouped } from "../../base/grouped.ts";
import { variablesRead } from "../../expressions/variable-reads.ts";
import type { Field } from "../../forms/field.ts";
import { isComputed, sourcesOf } from "../../forms/formulas.ts";
import { sharedInAnalysis, spendEffort } from "../../model/analysis.ts";
import { derivationsIn } from "../../model/derived.ts";
import { fieldsIn, type ProcessModel, type UserTask, userTasksOf } from "../../model/graph.ts";
import type { Reader } from "../read/reader.ts";
import { reservedNames } from "./writes.ts";

/** Turns each step's `settings.fields` into what it hides and what its form asks. */
export function applyStepAccess(reader: Reader, model: ProcessModel): void {
  for (const step of userTasksOf(model).filter(({ settings, hidden }) => settings.fields.length || hidden.size)) {
    checkNames(reader.for(step.id), model, step);
    step.hidden = hiddenAt(model, step);
    const joined = joinedAt(model, step);
    step.form = [...joined, ...step.form.filter(({ name }) => !joined.some((field) => field.name === name))];
  }
}

const listed = ({ settings }: UserTask, wanted: string) =>
  settings.fields.filter(({ access }) => access === wanted).map(({ name }) => name);

const isListed = ({ settings, form }: UserTask, name: string) =>
  [...settings.fields, ...form].some((each) => each.name === name);

/** What would give a hidden value away is hidden with it, unless the step names it as shown. */
function hiddenAt(model: ProcessModel, step: UserTask): Set<string> {
  const hidden = new Set([...listed(step, "hidden"), ...[...step.hidden].filter((name) => !isListed(step, name))]);
  const named = new Set([...step.settings.fields, ...step.form].map(({ name }) => name));
  const hide = (name: string) => named.has(name) || hidden.add(name);
  const { computed, dependents } = namesIn(model);
  // Anyone can add up the lines, or multiply the factors.
  if ([...hidden].some((name) => computed.has(name))) {
    spendEffort(model.nodes.size);
    for (const { name, total, product = [] } of fieldsIn(model))
      if (hidden.has(name)) [total?.of ?? [], product].flat().forEach(hide);
  }
  const hideDependents = (source: string | undefined) => {
    const found = dependents.get(source) ?? [];
    spendEffort(4 * found.length);
    for (const { name } of found) hide(name);
  };
  if (hidden.size) hideDependents(undefined);
  // A set's loop also visits what is added during it.
  for (const name of hidden) hideDependents(name);
  return hidden;
}

/** Steps only get copies of the start form's fields here, so this holds for all. An undefined source is any variable. */
const namesIn = sharedInAnalysis((model: ProcessModel) => {
  const [fields, derivations] = [fieldsIn(model), derivationsIn(model)];
  const links = [
    ...fields.flatMap((field) => sourcesOf(field).map((source) => ({ name: field.name, source }))),
    ...derivations.flatMap(({ name, syntax }) =>
      (variablesRead(syntax) ?? [undefined]).map((source) => ({ name, source })),
    ),
  ];
  return {
    known: new Set([...fields, ...model.shown, ...derivations].map(({ name }) => name)),
    computed: new Set(fields.filter(({ total, product }) => total ?? product).map(({ name }) => name)),
    dependents: grouped(links, ({ source }) => source),
  };
});

/** The start form's fields that the step may edit, with those that must follow them: totals, and conditional fields. */
function joinedAt(model: ProcessModel, step: UserTask): Field[] {
  const editable = listed(step, "editable");
  const joined: Field[] = [];
  spendEffort(4 * (model.start?.form.length ?? 0));
  for (const field of model.start?.form ?? []) {
    const follows = sourcesOf(field).some((source) => joined.some(({ name }) => name === source));
    const isEditable = editable.includes(field.name) && canBeEdited(model, field);
    // The requester's blank must not turn into the default because someone approved.
    if (isEditable || follows) joined.push({ ...field, editable: isEditable, initial: undefined });
  }
  return joined;
}

const canBeEdited = (model: ProcessModel, field: Field) => !isComputed(field) && !reservedNames(model).has(field.name);

function checkNames(reader: Reader, model: ProcessModel, step: UserTask): void {
  const seen = new Set<string>();
  const { known } = namesIn(model);
  for (const { name, access } of step.settings.fields) {
    const refuse = (reason: string) => reader.error("invalid-attribute", step, name, `The field "${name}" ${reason}.`);
    const field = model.start?.form.find((each) => each.name === name);
    if (seen.has(name)) refuse("is listed twice in the step's settings");
    else if (access === "editable" && !(field && canBeEdited(model, field)))
      refuse("is not one that the start form asks for, so this step cannot edit it");
    else if (access !== "editable" && step.form.some((own) => own.name === name && own.editable))
      refuse(`is ${access} at this step, whose own form asks for it`);
    // A misspelt name would leave the real field in plain view.
    else if (!known.has(name))
      reader.warn("invalid-attribute", step, name, `The step's settings name "${name}", which no form has.`);
    seen.add(name);
  }
}
