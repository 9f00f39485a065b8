import { readSubmission } from "../forms/submission.ts";
import { Refusal } from "../refusal.ts";
import { planEnter, settle } from "../runtime/lifecycle.ts";
import { fireExecutionListeners, unbound } from "../runtime/listeners.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { submit } from "../runtime/submit.ts";
import { typed, typedEntries, type ValueMap } from "../variables/value.ts";

export interface Values {
  /** What a person entered. It is checked against the form, and can set nothing else. */
  form?: ValueMap;
  /** Set as they are. For callers that are trusted with the whole process. */
  variables?: ValueMap;
}

/** Runs from the start event until everything waits. A failure anywhere on the way means that nothing was started. */
export async function start(run: Run, { form, variables = {} }: Values): Promise<void> {
  const { model, instance } = run;
  if (!model.executable || !model.start) {
    throw new Refusal("not-executable", `The process "${model.id}" is marked as not executable.`, {
      process: model.id,
    });
  }
  if (model.unbound.length) throw unbound(model.unbound);
  const entered = form ? readSubmission(model.start.form, form, (name) => Object.hasOwn(variables, name)) : [];

  const scope = new Scope(run);
  run.ledger.admit("person", instance.requester);
  run.record({ type: "request-started", definition: instance.definitionId, recused: instance.recused });
  const { initiator } = model.start;
  if (initiator) scope.set(initiator, typed(initiator, instance.requester));
  submit(scope, new Map([...entered, ...typedEntries(variables)]));
  await fireExecutionListeners(scope, model, "start");
  planEnter(run, run.addToken({ parentId: null, elementId: model.start.id }));
  await settle(run);
}
