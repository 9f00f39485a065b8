import { isDeepStrictEqual } from "node:util";
import { sha256 } from "../base/hashes.ts";
import { isRefusal } from "../base/refusal.ts";
import { decode, type StoredValue } from "../base/stored-value.ts";
import { runScript, ScriptError } from "../connectors/sandbox/run-script.ts";
import { Expression } from "../expressions/expression.ts";
import { Host } from "../expressions/operand.ts";
import { workOut } from "../logic/work-out.ts";
import { expressionsOf, listenersOf } from "../model/expressions-of.ts";
import { componentOf } from "../model/graph.ts";
import { scriptLimits } from "../model/scripts.ts";
import type { Edit } from "../runtime/edits.ts";
import { placeOfKey } from "../runtime/readings.ts";
import { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { scriptView } from "../runtime/scripts.ts";
import { flowsOutOf } from "../runtime/sequence-flows.ts";
import { initialState } from "../runtime/state.ts";
import type { Reading } from "../runtime/waypoints.ts";

// Whether something that has read a value would come out differently now. It is asked on a scratch copy of the variables.

const failed = Symbol("failed");

export async function comesOutDifferently(run: Run, reading: Reading, edits: Edit[]): Promise<boolean> {
  if (reading.kind === "step" || reading.kind === "value") return true;
  const nameOf = ({ key }: Edit) => placeOfKey(run, key).name;
  const now = await answerOf(run, reading, new Map(edits.map((edit) => [nameOf(edit), edit.after])));
  const unseen = edits.filter((edit) => !reading.seen || reading.long?.includes(nameOf(edit))).reverse();
  const then =
    reading.flows ?? (await answerOf(run, reading, new Map(unseen.map((edit) => [nameOf(edit), edit.before]))));
  return now === failed || !isDeepStrictEqual(now, then);
}

export const canBeAsked = async (run: Run, reading: Reading) => (await answerOf(run, reading, new Map())) !== failed;

/** Values that take the place of those that were seen. */
type Replacing = Map<string, StoredValue | undefined>;

async function answerOf(run: Run, reading: Reading, replacing: Replacing): Promise<unknown> {
  const scope = await scratchScope(run, reading, replacing);
  const loaded = scope.run.variables.changed;
  try {
    const answer = await ask(scope, reading);
    const set = scope.run.variables.changed.filter((row) => !loaded.includes(row));
    return reading.flows ? answer : [answer, set.map(({ name, text, deleted }) => [name, text, deleted])];
  } catch (error) {
    if (isRefusal(error) || error instanceof ScriptError) return failed;
    throw error;
  }
}

async function ask(scope: Scope, { kind, element, source = "" }: Reading): Promise<unknown> {
  const { run, token } = scope;
  const { model } = run;
  const at = model.nodes.get(element) ?? model;
  if (kind === "flows") {
    const from = run.addToken(token, { elementId: element });
    return flowsOutOf(new Scope(run, from), run.nodeOf(from)).map(({ id }) => id);
  }
  if (kind === "expression") {
    // A binding may have replaced a part of what is written.
    const bound = expressionsOf(model).find(({ expression }) => expression.source === source);
    const answer = scope.evaluate(bound?.expression ?? new Expression(source), at);
    return answer instanceof Host ? null : answer;
  }
  const node = model.nodes.get(element);
  const component = kind === "component" && node && componentOf(node);
  if (component) return (await workOut(scope, node, component)) ?? failed;
  const script = listenersOf(model).find((each) => each.kind === "script" && sha256(each.source) === source);
  if (script?.kind !== "script") return failed;
  const { storesGlobals } = script;
  const limits = { timeoutMs: scriptLimits.listenerTimeoutMs, lane: "brief" } as const;
  const wantsResult = Boolean(("result" in script && script.result) || script.resultVariable);
  return runScript({ ...scriptView(scope, at), source: script.source, storesGlobals, wantsResult, ...limits });
}

async function scratchScope(run: Run, reading: Reading, replacing: Replacing): Promise<Scope> {
  const { definitionId = run.instance.definitionId, instanceId = run.instance.id, seen, long } = reading;
  const { id, state } = run.instance;
  const instance = { ...run.instance, definitionId, state: { ...initialState(), steps: state.steps } };
  const scratch = await Run.over(instance, [], run.ports);
  const put = (name: string, value: StoredValue | undefined) =>
    value
      ? scratch.variables.set({ instanceId: id, scopeId: id, name, createdAt: run.ports.now }, decode(value))
      : scratch.variables.delete(id, name);
  const current = seen ? (long ?? []) : run.variables.namesIn(instanceId);
  for (const value of [...run.variables.rowsIn(instanceId, current), ...(seen ?? [])]) put(value.name, value);
  for (const [name, value] of replacing) put(name, value);
  return new Scope(scratch);
}
