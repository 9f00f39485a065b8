import { Refusal } from "../base/refusal.ts";
import type { ValueMap } from "../base/value.ts";
import { reservedNames } from "../compile/infer/writes.ts";
import type { Field } from "../forms/field.ts";
import { withRelated } from "../forms/formulas.ts";
import { readSubmission } from "../forms/submission.ts";
import { answersAt } from "../model/answers.ts";
import { isApproval, userTasksOf } from "../model/graph.ts";
import type { Run } from "../runtime/run.ts";
import { checkRunning } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { recordCorrection, submit } from "../runtime/submit.ts";

export interface Correction {
  form: ValueMap;
  comment: string;
  /** The revision of the data that the corrector saw. */
  revision?: number;
}

/**
 * The request's own data: its start form, and what has been entered at steps that are no approval. Nothing that says
 * how someone decided, or who asked, is among it.
 */
export function correctableFields(run: Run): Field[] {
  const { model, instance } = run;
  const event = model.nodes.get(instance.state.startEvent ?? "") ?? model.start;
  const steps = userTasksOf(model);
  const scope = new Scope(run);
  const entered = steps
    .filter((step) => !isApproval(step))
    .map(({ form }) => form)
    .filter((form) => form.some(({ name }) => scope.get(name)));
  const fields = [event?.type === "startEvent" ? event.form : [], ...entered].flat();
  const barred = new Set([
    ...reservedNames(model),
    ...steps.flatMap(({ outcome, countersign }) => [outcome?.variable, ...(countersign?.supersedes ?? [])]),
    ...steps.flatMap((step) => answersAt(model, step).map(({ name }) => name)),
    event?.type === "startEvent" && event.initiator,
  ]);
  return fields
    .filter((field) => !barred.has(field.name) && field === fields.find(({ name }) => name === field.name))
    .map((field) => ({ ...field, initial: undefined }));
}

/** It works on a suspended request too. Settling afterwards makes the route, and each open round, follow the change. */
export function correct(run: Run, { form, comment, revision }: Correction): void {
  checkRunning(run);
  const { state } = run.instance;
  const scope = new Scope(run);
  const fields = correctableFields(run);
  // An integration may have left required fields empty, which must not stand in the way of correcting another.
  const related = withRelated(fields, Object.keys(form));
  const changed = state.replaced
    .filter((each) => each.revision > (revision ?? state.revision) && related.has(each.name))
    .map(({ name }) => name);
  if (changed.length) {
    const details = { changed, names: changed.join(", "), revision: state.revision };
    throw new Refusal("stale-revision", `Since you looked, this changed: ${details.names}.`, details);
  }

  const stored = (name: string) => scope.get(name)?.value ?? null;
  const asked = fields.filter(({ name }) => related.has(name));
  const before = state.revision;
  const entered = readSubmission(asked, form, (name) => stored(name) !== null, stored);
  submit(scope, entered, { entered: new Set(entered.keys()) });
  if (state.revision === before) throw new Refusal("unchanged", "It has these values already.");
  recordCorrection(run, comment);
}
