import { isDeepStrictEqual } from "node:util";
import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { encode, type StoredValue } from "../base/stored-value.ts";
import type { TypedValue } from "../base/value.ts";
import { userTasksOf } from "../model/graph.ts";
import { withDay } from "./days.ts";
import { isMarkedUnread } from "./doubts.ts";
import { carryEditsOut, noteReplaced, noteSent, type Sender, type Sent } from "./edits.ts";
import { checkMayReplace, repeatsVerdict } from "./overruling.ts";
import { addRevision } from "./revisions.ts";
import type { Run } from "./run.ts";
import type { Scope } from "./scope.ts";

/** `undefined` deletes a variable. */
export type Submitted = Map<string, TypedValue | undefined>;

interface Submitting extends Sender {
  local?: boolean;
  /** Set where the call does nothing else, so that whatever it replaces is a correction. */
  corrects?: boolean;
}

/** Sets the values that a caller sent, and keeps those that are new as the request's next revision. */
export function submit(scope: Scope, values: Submitted, { local = false, corrects, ...sender }: Submitting = {}): void {
  if (!values.size) return;
  checkVariableCount(values.size);
  const { run } = scope;
  const { state } = run.instance;
  // These come from the caller, and not from what the model worked out last.
  run.working = undefined;
  const held = { count: run.variables.count, growth: run.variables.growth };
  const number = state.revision + 1;
  const fields = new Map<string, StoredValue | undefined>();
  const sent: Sent[] = [];
  for (const [name, given] of values) {
    const value = withDay(scope, name, given);
    const before = local ? scope.getLocal(name) : scope.get(name);
    const wasShared = scope.isShared(name);
    const stored = value && encode(value);

    const { token } = scope;
    const { verdicts, innerVerdicts } = token;
    const isRepeated = repeatsVerdict(token, name, value);
    // An imported model's own variable may be set again by its next step, so only a policy's is guarded here.
    if (name === "nextSeqId" && !isRepeated) checkMayReplace(run, token, name);
    const wasUnread = isMarkedUnread(run, name);
    if (run.waypoints.first) sent.push({ name, before: before && encode(before), after: stored, wasUnread });
    if (!value) scope.delete(name, { local });
    else if (local) scope.setLocal(name, value);
    else scope.set(name, value);
    if (isRepeated) Object.assign(token, { verdicts, innerVerdicts });
    if (value?.transient || (!before?.transient && isDeepStrictEqual(before && encode(before), stored))) continue;
    const isFilled = !before && value?.value != null && scope.isShared(name) && wasLeftOut(scope, name);
    if ((before && wasShared) || isFilled) noteReplaced(run, { name, revision: number, instanceId: token.instanceId });
    fields.set(name, stored);
  }
  const replacesData = noteSent(scope, sent, sender);
  if (!fields.size) return;
  const { count, growth } = run.variables;
  if (count > held.count) checkVariableCount(count);
  if (growth > held.growth && run.variables.exceeds(limits.variableSize))
    throw new Refusal(
      "invalid-input",
      `A request's variables can have at most ${limits.variableSize} characters in all.`,
    );
  addRevision(scope, fields);
  carryEditsOut(scope);
  if (corrects ? run.revised.length : replacesData && asksPeople(run)) recordCorrection(run);
}

const asksPeople = ({ models }: Run) => models.some((model) => userTasksOf(model).length > 0);

/** Marks the revision that was just made as a correction, which reports list as a control exception. */
export function recordCorrection(run: Run, comment?: string): void {
  const fields = run.revisions.at(-1)?.fields.map(({ name }) => name) ?? [];
  run.record({ type: "data-corrected", fields, comment });
}

export function checkVariableCount(count: number): void {
  if (count > limits.variables)
    throw new Refusal("invalid-input", `A request can have at most ${limits.variables} variables.`);
}

/** Whether people may have voted on its absence. Any other new variable is a later step's own work. */
export function wasLeftOut({ run, token }: Scope, name: string): boolean {
  const { facts } = run.instance.state;
  const model = run.modelOf(token);
  if (!facts) return false;
  return (
    facts.includes(name) ||
    Boolean(model.start?.form.some((field) => field.name === name)) ||
    userTasksOf(model).some(({ settings }) => settings.guards?.includes(name))
  );
}
