import { isRefusal } from "../base/refusal.ts";
import type { Expression } from "../expressions/expression.ts";
import { type FlowNode, triggerOf } from "../model/graph.ts";
import { fire } from "./catching.ts";
import { noteCondition } from "./readings.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { Token } from "./state.ts";
import { addEventJob, isArmed } from "./waits.ts";

// A conditional event is looked at when it starts to listen, and again for each change of a variable that it can see.

export function variableChanged(run: Run, scopeId: string, name: string, change: "create" | "update" | "delete"): void {
  const scope = run.tokens.find(scopeId);
  if (!scope || !run.modelOf(scope).hasConditionalEvents) return;
  for (const holder of run.tokens.within(scope)) {
    for (const wait of holder.waits ?? []) {
      const trigger = wait.kind === "condition" ? triggerOf(run.nodeOf(holder, wait.elementId)) : undefined;
      if (trigger?.kind !== "conditional") continue;
      const { variableName = name, variableEvents } = trigger;
      if (variableName === name && (!variableEvents.length || variableEvents.includes(change))) {
        run.conditionsDue.push({ holder, wait });
      }
    }
  }
}

export async function fireConditions(run: Run): Promise<void> {
  for (const { holder, wait } of run.conditionsDue) {
    if (!isArmed(run, holder, wait)) continue;
    const event = run.nodeOf(holder, wait.elementId);
    const trigger = triggerOf(event);
    // Jobs wait for the request to be resumed.
    if (run.instance.suspended) addEventJob(run, holder, wait, []);
    else if (trigger?.kind === "conditional" && isMet(new Scope(run, holder), trigger.condition, event)) {
      if (event.type === "intermediateCatchEvent") noteCondition(new Scope(run, holder), trigger.condition, event);
      await fire(run, holder, event);
    }
  }
  run.conditionsDue.length = 0;
}

/** For a token whose work is done. Its boundary events and event subprocesses listen no more, but have read the values. */
export function noteConditionsPassed(run: Run, token: Token): void {
  for (const { kind, elementId } of token.waits ?? []) {
    const event = kind === "condition" ? run.nodeOf(token, elementId) : undefined;
    const trigger = event && event.type !== "intermediateCatchEvent" ? triggerOf(event) : undefined;
    if (event && trigger?.kind === "conditional") noteCondition(new Scope(run, token), trigger.condition, event);
  }
}

/** A variable that is not set yet is what such an event waits for, so that is no error here. */
function isMet(scope: Scope, condition: Expression, at: FlowNode): boolean {
  try {
    return scope.holds(condition, at);
  } catch (error) {
    if (isRefusal(error) && error.code === "unknown-variable") return false;
    throw error;
  }
}
