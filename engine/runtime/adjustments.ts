import { decode, type StoredValue } from "../base/stored-value.ts";
import type { TypedValue } from "../base/value.ts";
import { areUnchanged, type Carrier, carriersAfter, hashesOf } from "./carriers.ts";
import { type Formula, isSameFormula, pickersAfter } from "./origins.ts";
import type { Run } from "./run.ts";
import type { Scope } from "./scope.ts";
import type { Token } from "./state.ts";
import type { Waypoint } from "./waypoints.ts";

// A field that the model works out from its own old value, as in `amount = amount + extra`. If a person entered `extra`, the
// sum is their change, so it stays when the request goes back. The formula is then run again, and must not add twice. So it
// is given the value that it started from the first time, and its result counts only if that has changed.

/** One such write. A field's are listed oldest first, each starting from the result of the one before. */
export interface Adjustment {
  element: string;
  token: string;
  /** The number of the last event before it. */
  at: number;
  actor: string | null;
  /** What read the old value. */
  formulas: Formula[];
  carriers: Carrier[];
  before: StoredValue;
  /** The other fields that went into it, each with the hash of its value. */
  inputs: Record<string, string>;
  isEdit?: true;
  /** Set while it lies ahead of the request again. */
  isUndone?: true;
}

/** A loop that no person has a part in can count a field up thousands of times. Going back restores that by itself. */
const mostWithoutEdit = 20;

const nameOn = (key: string, element: string) => `${element} ${key}`;

/** Where several people do one step, each has an adjustment of their own. */
function undoneAmong(run: Run, list: Adjustment[], isWanted: (each: Adjustment) => boolean, token: Token) {
  const undone = list.filter((each) => each.isUndone && isWanted(each));
  const node = token.process ? undefined : run.nodeOf(token);
  const isShared = node?.type === "userTask" && Boolean(node.multiInstance ?? node.countersign);
  return undone.find(({ actor }) => !isShared || actor === run.ports.actor);
}

/**
 * Whether later adjustments have overtaken one whose formula also picks a route or people. That choice must follow the
 * field's present value, like any other.
 */
function isOvertaken(run: Run, key: string, adjustment: Adjustment): boolean {
  if (adjustment === run.instance.state.adjustments?.[key]?.at(-1)) return false;
  const calls = ({ element }: Formula) => run.models.some(({ nodes }) => nodes.get(element)?.type === "callActivity");
  return adjustment.formulas.some((formula) => calls(formula) || pickersAfter(run, key, formula).length > 0);
}

/** Such a formula is run on the present value, and what it makes of the field is passed over, unless its inputs have changed. */
const isTakenAsMade = (run: Run, key: string, adjustment: Adjustment) =>
  isOvertaken(run, key, adjustment) && areUnchanged(run, adjustment.inputs);

/** What the formula that is running must see in place of a variable's value, if it is making an adjustment again. */
export function valueBeforeAdjusting(scope: Scope, name: string): TypedValue | undefined {
  const { run, token } = scope;
  const { working } = run;
  if (working?.token !== token) return undefined;
  const { adjustments = {}, origins } = run.instance.state;
  const key = scope.keyOf(name);
  const list = adjustments[key] ?? [];
  const isRunning = (formula: Formula) => isSameFormula(formula, working.formula);
  const again = undoneAmong(run, list, ({ formulas }) => formulas.some(isRunning), token);
  if (again) return isTakenAsMade(run, key, again) ? undefined : decode(again.before);

  const isRemade = ({ madeBy, isStale }: Carrier) => isStale && isRunning(madeBy);
  const remaking = undoneAmong(run, list, ({ carriers }) => carriers.some(isRemade), token);
  if (remaking) return decode(remaking.before);

  const from = origins?.[key] ?? [];
  const isRead = ({ name: own, madeBy, readBy, isStale }: Carrier) =>
    own === name && !isStale && isRunning(readBy) && from.some(({ by }) => isSameFormula(by, madeBy));
  const sums = from.flatMap((origin) => adjustments[origin.key] ?? []);
  const carrier = undoneAmong(run, sums, ({ carriers }) => carriers.some(isRead), token)?.carriers.find(isRead);
  return carrier && decode(carrier.value);
}

interface Adjusting {
  key: string;
  formulas: Formula[];
  carriers: Carrier[];
  /** The other fields that went into it. */
  others: string[];
  current: StoredValue;
  result: StoredValue;
  /** Whether a person's entry went into it. */
  isEntered: boolean;
}

/** Says whether it only repeats an adjustment that the field still has, and if not, whether it is a person's change. */
export function adjust({ run, token }: Scope, adjusting: Adjusting): "repeat" | "edit" | "plain" {
  const { key, formulas, others, current, result, isEntered } = adjusting;
  const { state } = run.instance;
  state.adjustments ??= {};
  let list = state.adjustments[key] ?? [];
  const now = { element: token.elementId, token: token.id, at: state.sequence, actor: run.ports.actor };
  const waypoint = run.waypoints.lastOf(token);
  if (waypoint) waypoint.adjusted = { [nameOn(key, now.element)]: now.at, ...waypoint.adjusted };

  const again = undoneAmong(run, list, ({ element }) => element === now.element, token);
  const index = again ? list.indexOf(again) : list.length;
  if (!again && result.text === current.text) return "plain";
  const inputs = hashesOf(run, others);
  const carriers = carriersAfter(run, key, again?.carriers, adjusting.carriers);
  if (again && (isTakenAsMade(run, key, again) || result.text === (list[index + 1]?.before ?? current).text)) {
    Object.assign(again, now, { inputs, isUndone: undefined }, again.carriers.length && { formulas, carriers });
    return "repeat";
  }
  // The later ones started from a value that is no more.
  const dropped = list.splice(index);
  const isEdit = isEntered || dropped.some((each) => each.isEdit);
  if (!isEdit && list.length >= mostWithoutEdit && !list.some((each) => each.isEdit)) list = [];
  list.push({ ...now, formulas, carriers, inputs, before: again?.before ?? current, isEdit: isEdit || undefined });
  state.adjustments[key] = list;
  return isEdit ? "edit" : "plain";
}

/** Those that have made a field what it is. Its new value is no news to them. */
export const formulasBehind = (run: Run, key: string) =>
  run.instance.state.adjustments?.[key]?.flatMap((each) => (isOvertaken(run, key, each) ? [] : each.formulas)) ?? [];

/** For a field that gets a value in another way. If that is one which it has had, the adjustments up to there stay. */
export function forgetAdjustments({ instance: { state } }: Run, key: string, restored?: StoredValue): void {
  const list = state.adjustments?.[key];
  list?.splice(Math.max(0, restored ? list.findLastIndex(({ before }) => before.text === restored.text) : 0));
  if (list?.length === 0) delete state.adjustments?.[key];
}

function undo({ instance: { state } }: Run, isUndone: (each: Adjustment, key: string) => boolean): void {
  for (const [key, list] of Object.entries(state.adjustments ?? {}))
    for (const each of list) if (isUndone(each, key)) each.isUndone = true;
}

/** For the points that the request goes back past. */
export function undoAdjustmentsAt(run: Run, waypoints: Waypoint[]): void {
  const firsts = waypoints.map(({ adjusted = {} }) => adjusted);
  undo(run, ({ element, at }, key) => firsts.some((first) => (first[nameOn(key, element)] ?? at + 1) <= at));
}

/** For a step whose votes start again. */
export const undoAdjustmentsBy = (run: Run, { id }: Token) => undo(run, ({ token }) => token === id);
