import { Refusal } from "../base/refusal.ts";
import { type TypedValue, typed, typedEntries } from "../base/value.ts";
import { type FlowNode, handlersOf, label, triggerOf } from "../model/graph.ts";
import type { Fault } from "../model/triggers.ts";
import { behaviourOf } from "./behaviour.ts";
import { cancelTokens } from "./cancel.ts";
import { fire } from "./catching.ts";
import { containerOf } from "./containers.ts";
import { takenFrom } from "./parameters.ts";
import { mergeVerdicts, verdictsOnPath } from "./path-verdicts.ts";
import { pathEnded } from "./paths.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { Token } from "./state.ts";
import { type Submitted, submit } from "./submit.ts";
import { markCaught } from "./written.ts";

// Errors and escalations, which travel outwards through subprocesses and calls to the nearest event that takes them.

export interface Thrown {
  code: string;
  message?: string | null;
  /** Variables to set in the scope of the catching event. */
  values?: Submitted;
  /** The error's own data, of which the catching event's `in` mappings take what they ask for. */
  data?: Map<string, TypedValue>;
}

/** Throws a BPMN error from the element that `token` is in. */
export async function throwError(run: Run, token: Token, thrown: Thrown): Promise<void> {
  if (await throwFault(run, token, "error", thrown)) return;
  const element = label(run.nodeOf(token));
  // A transaction must not commit the half that came before the error.
  if (!run.modelOf(token).dialect.uncaughtErrorEndsPath || run.calls?.hasOpenTransaction) {
    const message = `Nothing catches the error "${thrown.code}" from ${element}.`;
    throw new Refusal("uncaught-error", message, { errorCode: thrown.code, element });
  }
  // Whatever its approvers said, a request that broke off was not carried through.
  run.instance.state.brokenOff = true;
  await cancelTokens(run, [token], "cancelled");
  await pathEnded(run, token);
}

/** Returns whether anything caught it. */
export async function throwFault(run: Run, token: Token, kind: Fault["kind"], thrown: Thrown): Promise<boolean> {
  const { code, message = null, values = new Map(), data = [] } = thrown;
  const line = run.tokens.lineOf(token);
  const found = findCatch(run, line, kind, code);
  const element = token.process ? run.modelOf(token).id : token.elementId;
  run.record({ type: `${kind}-thrown`, element, code, caughtBy: found?.event.id ?? null }, token);
  for (const left of found ? line.slice(0, line.indexOf(found.holder)) : line.slice(0, -1))
    behaviourOf(run, left).thrownOut?.(run, left, token);
  if (!found) return false;

  markCaught(run, token, found.holder, found.event);
  const next = await fire(run, found.holder, found.event);
  if (next.instanceId === token.instanceId) next.verdicts = mergeVerdicts(next.verdicts, verdictsOnPath(token));
  const scope = new Scope(run, next);
  const { codeVariable, messageVariable, payload } = triggerOf(found.event) as Fault;
  submit(scope, values);
  const known = new Map([...data, ...typedEntries({ errorCode: code, errorMessage: message })]);
  for (const [name, value] of takenFrom(known, scope, found.event, payload)) scope.set(name, value);
  if (codeVariable) scope.set(codeVariable, typed(codeVariable, code));
  if (messageVariable) scope.set(messageVariable, typed(messageVariable, message));
  return true;
}

/** In each scope an event subprocess goes before a boundary event, and the code before an event that takes any. */
function findCatch(run: Run, line: Token[], kind: Fault["kind"], code: string) {
  const best = (events: FlowNode[]) => {
    const taking = (wanted: string | undefined) =>
      events.find((event) => {
        const trigger = triggerOf(event);
        return trigger?.kind === kind && trigger.code === wanted;
      });
    return taking(code) ?? taking(undefined);
  };
  for (const [depth, holder] of line.entries()) {
    if (holder.undoing) continue;
    // A process's own timeout can be caught inside it, as it has no boundary.
    const container = depth || holder.process ? containerOf(run, holder) : undefined;
    // An event subprocess never catches its own throw.
    const handlers = container
      ? handlersOf(container).filter(({ parent }) => parent?.id !== line[depth - 1]?.elementId)
      : [];
    const boundaries = holder.process || holder.index !== undefined ? [] : run.nodeOf(holder).boundaries;
    const event = best(handlers) ?? best(boundaries);
    if (event) return { holder, event };
  }
  return undefined;
}
