import { encode, type StoredValue } from "../base/stored-value.ts";
import type { TypedValue } from "../base/value.ts";
import { answersAt, namesSetAfreshAt, nextPeopleAt, routingNames, saysYes } from "../model/answers.ts";
import type { ProcessModel, UserTask } from "../model/graph.ts";
import type { Passing } from "../model/mappings.ts";
import { formNames, isVerdictName, namesReadAt } from "../model/steering.ts";
import { markUnread } from "./doubts.ts";
import { keepOnReturn, keyOf, placeOfKey } from "./readings.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { State } from "./state.ts";
import { union } from "./waypoints.ts";

// What a value that a caller sends to a running request means for its route and for its verdict.

/** A person's change to a form's value, which what has read it has not yet been asked about. */
export interface Edit {
  key: string;
  before: StoredValue | undefined;
  after: StoredValue | undefined;
  /** Set where it names the next step's people, and so says nothing about whom earlier steps should have asked. */
  isForNextStep?: boolean;
}

export interface Sender {
  /** The names that a person has entered in a form. An integration has set the others. */
  entered?: Set<string>;
  /** The step that they came with. */
  step?: UserTask;
}

export interface Sent {
  name: string;
  before: StoredValue | undefined;
  after: StoredValue | undefined;
  /** Whether it held something that cannot be read. */
  wasUnread: boolean;
}

/** For values that have just been set. Returns whether an integration has replaced any of the request's data. */
export function noteSent(scope: Scope, values: Sent[], { entered, step }: Sender): boolean {
  const { run, token } = scope;
  const model = run.modelOf(token);
  const answers = step ? answersAt(model, step).map(({ name }) => name) : [];
  const afresh = step ? namesSetAfreshAt(model, step) : [];
  let nextPeople: string[] | undefined;
  let replacesData = false;
  for (const { name, before, after, wasUnread } of values) {
    const key = scope.keyOf(name);
    // A form sends every field back, with the field's own type, and nulls for those that were never set.
    const isChanged = (before?.text ?? "") !== (after?.text ?? "");
    const isRequests = entered?.has(name) && model.start?.form.some((field) => field.name === name);
    const isRead = isVerdictName(model, name) || (step && saysYes(step, name, after?.text ?? ""));
    markUnread(run, name, !isRead && (answers.includes(name) || (isChanged ? !isRequests : wasUnread)));
    keepOnReturn(run, key);
    if (!isChanged || afresh.includes(name) || isVerdictName(model, name)) continue;
    if (entered?.has(name)) {
      nextPeople ??= step && nextPeopleAt(model, step);
      addEdit(scope, { key, before, after, isForNextStep: nextPeople?.includes(name) });
    } else if (before)
      replacesData ||= formNames(model).has(name) || (isFact(scope, name) && routingNames(model).has(name));
  }
  return replacesData;
}

const isFact = ({ run }: Scope, name: string) => Boolean(run.instance.state.facts?.includes(name));

function addEdit({ run, token }: Scope, edit: Edit): void {
  run.edits.push(edit);
  for (const each of run.tokens.lineOf(token).slice(0, -1)) each.edited = union(each.edited, [edit.key]);
}

/**
 * A mapping, a listener or an assignment can copy what a person has entered into another field, or work that field out
 * from it. That is the person's change too.
 */
export function noteCopiedEdit(scope: Scope, scopeId: string, name: string, value: TypedValue): void {
  const { run, token } = scope;
  const model = run.modelOf(token);
  if (!run.waypoints.first || token.process || value.transient || !isEditable(model, name)) return;
  const read = namesReadAt(model, run.nodeOf(token));
  const earlier = run.tokens
    .lineOf(token)
    .flatMap(({ editedBefore = [] }) => editedBefore)
    .filter((key) => read?.includes(placeOfKey(run, key).name) ?? true);
  const sources = [...(token.edited ?? []), ...earlier];
  if (!sources.length) return;
  const [before, after] = [run.variables.stored(scopeId, name), encode(value)];
  const { text } = after;
  const isCopy = sources.some((key) => {
    const source = placeOfKey(run, key);
    return run.variables.stored(source.scopeId, source.name)?.text === text;
  });
  // A value that is worked out from its own old one would be worked out twice if the request went back.
  const isWorkedOut = read && !read.includes(name) && sources.some((key) => read.includes(placeOfKey(run, key).name));
  if (!before || before.text === text || !(isCopy || isWorkedOut)) return;
  const key = keyOf(run, scopeId, name);
  addEdit(scope, { key, before, after });
  keepOnReturn(run, key);
  noteReplaced(run, { name, revision: run.instance.state.revision, instanceId: token.instanceId });
}

/** Votes that were cast or begun on the value before are now out of date. */
export function noteReplaced(run: Run, change: State["replaced"][number]): void {
  const { state } = run.instance;
  const others = state.replaced.filter((each) => each.name !== change.name || each.instanceId !== change.instanceId);
  state.replaced = [...others, change];
  run.revised.push(change);
}

/**
 * An edit that a call will copy back into its caller's form is the caller's at once. By the time that the called process
 * ends, it may have paid the new amount, and it is too late to refuse the person who entered it.
 */
export function carryEditsOut({ run, token }: Scope): void {
  const { tokens, variables } = run;
  for (const process of tokens.lineOf(token).filter((each) => each.process && each !== tokens.root)) {
    const caller = new Scope(run, tokens.parentOf(process));
    const call = run.nodeOf(caller.token);
    const outs = call.type === "callActivity" ? call.outs.filter(({ local }) => !local) : [];
    for (const { scopeId, name } of run.edits.map(({ key }) => placeOfKey(run, key))) {
      const value = scopeId === process.id ? variables.get(scopeId, name) : undefined;
      for (const target of outs.flatMap((out) => targetOf(out, name) ?? []))
        if (value && caller.has(target) && isEditable(run.modelOf(caller.token), target)) caller.set(target, value);
    }
  }
}

const isEditable = (model: ProcessModel, name: string) => formNames(model).has(name) && !isVerdictName(model, name);

/** The variable that a mapping copies this one to as it is. */
function targetOf(out: Passing, name: string): string | undefined {
  if (out.kind === "all") return name;
  const source = out.kind === "variable" ? out.source : out.source.syntax.kind === "name" && out.source.syntax.name;
  return source === name ? out.target.source : undefined;
}
