import { decode, encode } from "../base/stored-value.ts";
import { typed, typedEntries, type Value } from "../base/value.ts";
import { ComponentFailure } from "../connectors/failure.ts";
import { runScript, ScriptError } from "../connectors/sandbox/run-script.ts";
import { descendantsOf } from "../expressions/syntax.ts";
import type { ScriptComponent } from "../model/component.ts";
import type { FlowNode } from "../model/graph.ts";
import { variablesReadByScript } from "../model/scripts.ts";
import { fromNamed, toNamed } from "../runtime/parameters.ts";
import type { StoredScript } from "../runtime/records.ts";
import type { Scope } from "../runtime/scope.ts";
import { applyScript, scriptView } from "../runtime/scripts.ts";
import type { NamedValue } from "../runtime/state.ts";
import type { Attempt } from "./attempt.ts";

export async function runScriptComponent(
  attempt: Attempt,
  { source, inputs, outputs, keeps, storesGlobals }: ScriptComponent,
): Promise<Value> {
  const { scope, node, signal } = attempt;
  const view = scriptView(scope, node);
  const wantsResult =
    Boolean(keeps) ||
    outputs.some(({ value }) =>
      descendantsOf(value.syntax).some((part) => part.kind === "name" && part.name === "result"),
    );
  const variables = { ...view.variables, ...attempt.locals() };
  // Its own inputs are in the report already. A script that works out names could read any variable.
  for (const name of variablesReadByScript(source) ?? Object.keys(view.variables)) {
    const value = Object.hasOwn(view.variables, name) ? view.variables[name] : undefined;
    if (value !== undefined && !inputs.some((input) => input.name === name)) attempt.show("inputs", name, value);
  }
  const {
    writes: all,
    starts,
    result,
    thrown,
  } = await runScript({
    ...view,
    variables,
    source,
    wantsResult,
    storesGlobals,
    signal,
    timeoutMs: node.timeoutMs,
  }).catch((error) => {
    if (!(error instanceof ScriptError)) throw error;
    throw new ComponentFailure(error.kind === "timeout" ? "timeout" : "script-failed", error.message);
  });

  for (const { name, value = null } of all) attempt.assume(name, typed(name, value));
  // An input is the component's own, and only its outputs see a change inside it.
  const writes = all.filter(({ name, scope }) => scope !== "in-place" || !inputs.some((input) => input.name === name));
  if (keeps) {
    attempt.assume(keeps.name, typed(keeps.name, result));
    writes.push({
      name: keeps.name,
      value: result,
      scope: keeps.local ? "local" : keeps.transient ? "transient" : "nearest",
    });
  }
  attempt.outcome.script = {
    writes: writes.map(({ value, ...write }) => ({
      ...write,
      value: value === undefined ? undefined : encode(typed(write.name, value)),
    })),
    starts: starts.map((start) => ({ flow: start.flow, variables: toNamed(typedEntries(start.variables)) })),
  };
  if (thrown) throw new ComponentFailure(thrown.code, thrown.message ?? "", "thrown");
  return result;
}

export function applyStoredScript(scope: Scope, node: FlowNode, { writes, starts }: StoredScript): Promise<void> {
  const plain = (variables: NamedValue[]) =>
    Object.fromEntries([...fromNamed(variables)].map(([name, { value }]) => [name, value]));
  return applyScript(scope, node, {
    writes: writes.map(({ value, ...write }) => ({ ...write, value: value && decode(value).value })),
    starts: starts.map(({ flow, variables }) => ({ flow, variables: plain(variables) })),
    result: null,
    taskCalls: [],
  });
}
