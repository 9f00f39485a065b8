import { encode, type StoredValue } from "../base/stored-value.ts";
import type { TypedValue } from "../base/value.ts";
import { answersAt, namesSetAfreshAt, nextPeopleAt, ownFields, routingNames, saysYes } from "../model/answers.ts";
import type { ProcessModel, UserTask } from "../model/graph.ts";
import type { Passing } from "../model/mappings.ts";
import { formNames, isVerdictName, namesReadAt } from "../model/steering.ts";
import { adjust, forgetAdjustments } from "./adjustments.ts";
import { waysOf } from "./carriers.ts";
import { markUnread } from "./doubts.ts";
import { keepOrigins, originsOf } from "./origins.ts";
import { keepOnReturn, keyOf, placeOfKey } from "./readings.ts";
import { addRevision } from "./revisions.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { State, Token } from "./state.ts";
import { union } from "./waypoints.ts";

// What a value that a caller sends to a running request means for its route and for its verdict.

/** A person's change to a form's value, which what has read it has not yet been asked about. */
export interface Edit {
  key: string;
  before: StoredValue | undefined;
  after: StoredValue | undefined;
  /** Set where it names the next step's people, and so says nothing about whom earlier steps should have asked. */
  isForNextStep?: boolean;
  /** The step, where it is what each of its several people enters for themselves. */
  ownAt?: string;
  /** Set where the model has worked it out from its own old value. */
  adjustedAt?: Token;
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
      const isOwn = step?.multiInstance && !isRequests && ownFields(step).some((field) => field.name === name);
      addEdit(scope, {
        key,
        before,
        after,
        isForNextStep: nextPeople?.includes(name),
        ownAt: isOwn ? step.id : undefined,
      });
    } else if (before)
      replacesData ||= formNames(model).has(name) || (isFact(scope, name) && routingNames(model).has(name));
  }
  return replacesData;
}

const isFact = ({ run }: Scope, name: string) => Boolean(run.instance.state.facts?.includes(name));

function addEdit({ run, token }: Scope, edit: Edit): void {
  const { state } = run.instance;
  run.edits.push(edit);
  // A resubmission begins the route, as a start does.
  if (state.returned?.token !== token.id || state.returned.to !== "requester")
    state.edited = union(state.edited, [edit.key]);
  for (const each of run.tokens.lineOf(token).slice(0, -1)) each.edited = union(each.edited, [edit.key]);
}

/**
 * A mapping, a listener or an assignment can copy what a person has entered into another field, or work that field out
 * from it. That is the person's change too. Answers false if the value is not to be set, because the field has it in it.
 */
export function noteSetting(scope: Scope, scopeId: string, name: string, value: TypedValue): boolean {
  const { run, token } = scope;
  const model = run.modelOf(token);
  if (!run.waypoints.first || isVerdictName(model, name)) return true;
  const key = keyOf(run, scopeId, name);
  const origins = originsOf(scope, value);
  keepOrigins(run, key, origins);
  const before = formNames(model).has(name) && !value.transient ? run.variables.stored(scopeId, name) : undefined;
  if (!before) return true;

  const after = encode(value);
  const onPath = [
    ...(token.edited ?? []),
    ...run.tokens.lineOf(token).flatMap(({ editedBefore = [] }) => editedBefore),
  ];
  const edited = new Set([...onPath, ...(run.instance.state.edited ?? [])]);
  const others = origins.flatMap((each) => (each.key === key ? [] : each.key));
  const isEntered = others.some((other) => edited.has(other));
  const ways = waysOf(run, key, origins);
  const adjusting = { key, ...ways, others, current: before, result: after, isEntered };
  const adjusted = ways.formulas.length || ways.carriers.length ? adjust(scope, adjusting) : undefined;
  if (adjusted === "repeat") return false;
  if (before.text === after.text) return true;
  if (!adjusted) forgetAdjustments(run, key);

  const isEdit = adjusted ? adjusted === "edit" : isEntered || isCopy(scope, onPath, after);
  if (token.process || !isEdit) return true;
  addEdit(scope, { key, before, after, adjustedAt: adjusted && token });
  keepOnReturn(run, key);
  // Votes are told apart by revision. What no formula has made is being sent by a caller, in a revision of its own.
  if (origins.length) addRevision(scope, new Map([[name, after]]));
  noteReplaced(run, { name, revision: run.instance.state.revision, instanceId: token.instanceId });
  return true;
}

/** What sets a value may not say what it read, so one that equals an entry on its own path is taken for a copy. */
function isCopy({ run, token }: Scope, entered: string[], { text }: StoredValue): boolean {
  const read = token.process ? [] : namesReadAt(run.modelOf(token), run.nodeOf(token));
  return entered.some((key) => {
    const { scopeId, name } = placeOfKey(run, key);
    const mayBeRead = token.edited?.includes(key) || (read?.includes(name) ?? true);
    return mayBeRead && run.variables.stored(scopeId, name)?.text === text;
  });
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
