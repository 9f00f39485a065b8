import { ComponentFailure } from "../connectors/failure.ts";
import type { Component } from "../model/component.ts";
import type { FlowNode } from "../model/graph.ts";
import type { Scope } from "../runtime/scope.ts";
import { Attempt } from "./attempt.ts";
import { runScriptComponent } from "./script-component.ts";

/** What an assignment or a script would set, without setting it. Undefined if it fails. */
export async function workOut(scope: Scope, node: FlowNode, component: Component): Promise<object | undefined> {
  const attempt = new Attempt(scope, node, component, { idempotencyKey: "", signal: new AbortController().signal });
  try {
    attempt.readInputs();
    attempt.writeOutputs(component.type === "script" ? await runScriptComponent(attempt, component) : undefined);
  } catch (error) {
    if (!(error instanceof ComponentFailure)) throw error;
    if (error.failure.kind !== "thrown") return undefined;
    return { ...attempt.outcome.script, thrown: error.failure.code };
  }
  return { ...attempt.outcome.script, variables: attempt.outcome.variables };
}
