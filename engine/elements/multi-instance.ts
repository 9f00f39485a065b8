import type { MultiInstance } from "../model/graph.ts";
import { cancelChildren } from "../runtime/cancel.ts";
import { planEnter, planLeave } from "../runtime/lifecycle.ts";
import { fireExecutionListeners } from "../runtime/listeners.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { decode, encode } from "../variables/stored.ts";
import type { TypedValue } from "../variables/value.ts";
import { instanceLocals, loopCounters, loopItems } from "./loop-items.ts";

type Progress = NonNullable<Token["loop"]>;

/** Plain BPMN multi-instance: a token for the whole, and one under it for each instance. */
export function enterLoop(run: Run, body: Token, loop: MultiInstance): void {
  const items = loopItems(new Scope(run, body), run.nodeOf(body), loop);
  // A sequential loop keeps its items, so that a change to the list cannot skip or repeat anyone.
  const progress = {
    total: items.length,
    started: 0,
    completed: 0,
    items: loop.sequential ? items.map(encode) : undefined,
  };
  body.loop = progress;
  for (const item of loop.sequential ? items.slice(0, 1) : items) startInstance(run, body, loop, progress, item);
  writeCounters(run, body, loop, progress);
  if (!items.length) planLeave(run, body);
}

export async function completeInstance(run: Run, token: Token): Promise<void> {
  const body = run.tokens.get(token.parentId ?? "");
  await instanceEnded(run, body, async () => {
    const node = run.nodeOf(token);
    await fireExecutionListeners(new Scope(run, token), node, "end");
    run.record({ type: "element-left", element: node.id, token: token.id });
    run.removeToken(token);
  });
}

/** Counts one instance as done, and goes on from there. `ending` sees the new counters. */
export async function instanceEnded(run: Run, body: Token, ending?: () => Promise<void>): Promise<void> {
  const node = run.nodeOf(body);
  const loop = node.multiInstance;
  const progress = body.loop;
  if (!loop || !progress) throw new Error(`The token ${body.id} is not a multi-instance activity.`);
  progress.completed++;
  writeCounters(run, body, loop, progress);
  await ending?.();

  const isEnough = loop.completionCondition && new Scope(run, body).holds(loop.completionCondition, node);
  if (isEnough) await cancelChildren(run, body.id, "not-needed");
  const next = progress.items?.[progress.started];
  if (isEnough || progress.completed === progress.total) planLeave(run, body);
  else if (next) startInstance(run, body, loop, progress, decode(next));
}

function startInstance(run: Run, body: Token, loop: MultiInstance, progress: Progress, item: TypedValue): void {
  const index = progress.started++;
  const token = run.addToken({ parentId: body.id, elementId: body.elementId, index });
  const scope = new Scope(run, token);
  for (const [name, value] of instanceLocals(loop, index, loop.collection && item)) scope.setLocal(name, value);
  planEnter(run, token);
}

function writeCounters(run: Run, body: Token, loop: MultiInstance, { total, completed }: Progress): void {
  const active = loop.sequential ? Math.min(total, 1) : total - completed;
  const scope = new Scope(run, body);
  for (const [name, value] of loopCounters(total, completed, active)) scope.setLocal(name, value);
}
