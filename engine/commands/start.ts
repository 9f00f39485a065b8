import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { isStorableText, type TypedValue, typed, typedEntries, type ValueMap } from "../base/value.ts";
import { readSubmission } from "../forms/submission.ts";
import { begin, requireStartable } from "../runtime/containers.ts";
import { initialValue } from "../runtime/days.ts";
import { fireExecutionListeners } from "../runtime/listeners.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { settle } from "../runtime/settle.ts";
import { submit } from "../runtime/submit.ts";

export interface Values {
  /** What a person entered. It is checked against the form, and can set nothing else. */
  form?: ValueMap;
  /** Set as they are. For callers that are trusted with the whole process. */
  variables?: ValueMap;
}

/** Variables that come with their types, as the peers' clients send them. */
export interface TypedValues extends Values {
  typed?: Map<string, TypedValue>;
}

export interface Starting extends TypedValues {
  businessKey?: string | null;
  /** The start event whose trigger fired. */
  at?: string;
}

export const trustedValues = ({ variables = {}, typed = new Map() }: TypedValues): Map<string, TypedValue> =>
  new Map([...typedEntries(variables), ...typed]);

/** Runs from the start event until everything waits. A failure anywhere on the way means that nothing was started. */
export async function start(run: Run, starting: Starting): Promise<void> {
  const { model, instance } = run;
  const { root } = run.tokens;
  const { form, businessKey = null, at } = starting;
  const event = requireStartable(model, at);
  const trusted = trustedValues(starting);
  const entered = form
    ? readSubmission(
        event.form,
        form,
        (name) => trusted.has(name),
        (name) => trusted.get(name)?.value ?? null,
      )
    : [];
  if (businessKey !== null && (businessKey.length > limits.idLength || !isStorableText(businessKey))) {
    throw new Refusal("invalid-input", `A business key is text of at most ${limits.idLength} characters.`);
  }
  instance.businessKey = businessKey;
  root.process = { definitionId: instance.definitionId, businessKey };

  const scope = new Scope(run);
  run.ledger.admit("person", instance.requester);
  run.record({
    type: "request-started",
    definition: instance.definitionId,
    model: model.digest,
    recused: instance.recused,
  });
  const initiator = event.initiator ?? model.start?.initiator;
  if (initiator) scope.set(initiator, typed(initiator, instance.requester));
  const given = new Map([...entered, ...trusted]);
  for (const [name, value] of model.data) if (!given.has(name)) scope.set(name, initialValue(scope, value));
  submit(scope, given);
  Object.assign(instance.state, { facts: [...given.keys()], startEvent: event === model.start ? undefined : event.id });
  // Nothing has been voted on yet.
  run.revised.length = 0;
  run.waypoints.addFirst();
  await fireExecutionListeners(scope, model, "start");
  run.waypoints.addBegun();
  begin(run, root, model, event);
  await settle(run);
}
