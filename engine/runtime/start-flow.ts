import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { sizeOf, typedEntries, type ValueMap } from "../base/value.ts";
import { type Element, label } from "../model/graph.ts";
import { mayWrite } from "../model/outside-writes.ts";
import { toNamed } from "./parameters.ts";
import type { Scope } from "./scope.ts";
import { markSetOff } from "./written.ts";

export const visibleValues = (scope: Scope): ValueMap =>
  Object.fromEntries([...scope.all()].map(([name, { value }]) => [name, value]));

/** It travels as a signal does: the caller's commit is the promise to start it, and its failure undoes nothing here. */
export async function startFlow(scope: Scope, at: Element, key: string, variables: ValueMap): Promise<void> {
  const { run } = scope;
  const element = label(at);
  const callee = await run.ports.findCallee({ called: key, by: "latest", value: "", mayFallBack: false });
  if (!callee)
    throw new Refusal("call-failed", `${element} starts the flow "${key}", which is not deployed.`, {
      element,
      process: key,
    });
  if (run.hops >= limits.signalHops) {
    const message = `${limits.signalHops} flows in a row have each started another, the last from ${element}. They form a loop.`;
    throw new Refusal("limit-reached", message, { element, limit: limits.signalHops });
  }
  const { nodes } = await run.ports.modelOf(callee.definitionId);
  if ([...nodes.values()].some(mayWrite)) markSetOff(run, scope.token);
  run.allowance.spend(sizeOf(variables));
  run.broadcasts.push({
    name: key,
    starts: callee.definitionId,
    values: toNamed(typedEntries(variables)),
    businessKey: run.tokens.processOf(scope.token).process?.businessKey,
    hops: run.hops + 1,
    isAsync: false,
  });
}
